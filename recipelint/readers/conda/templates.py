"""What both recipe formats' templates share."""

from collections.abc import Mapping

from msgspec import Struct

from recipelint.model.conda import TEMPLATE_PATHS
from recipelint.model.text import symbol

NAMING_FUNCTIONS = ("pin_subpackage", "pin_compatible", "cdt")
#: The builder's variables that a template may write into a script.
PATHS = {name: symbol(f"${name}") for name in (*TEMPLATE_PATHS, "CPU_COUNT")}


class _Toolchain(Struct, frozen=True):
    """`compiler()` or `stdlib()`. It is data, so that equal ones can be told by their `repr`."""

    kind: str
    values: Mapping[str, str]

    def __call__(self, language: object, **_keywords: object) -> str:
        version = self.values.get(f"{language}_{self.kind}_version", "")
        if "None" in (version, self.values.get(f"{language}_{self.kind}")):
            return "None"
        return f"{self.kind}:{language} {version}".strip()


class _Naming(Struct, frozen=True):
    """`cdt()` or a pin, which names a package."""

    function: str

    def __call__(self, name: object, *_pins: object, **_keywords: object) -> str:
        return f"{self.function}:{name}"


def recipe_functions(values: Mapping[str, str]) -> dict[str, object]:
    """Requirements matter here by name, so pins are left out and compilers are not resolved.

    Each function writes its own name before its argument, as in `compiler:c`.
    """
    return {
        **{
            kind: _Toolchain(kind, {key: value for key, value in values.items() if kind in key})
            for kind in ("compiler", "stdlib")
        },
        **{name: _Naming(name) for name in NAMING_FUNCTIONS},
    }
