"""The variables that a build script starts with."""

import re
from collections.abc import Mapping

from recipelint.knowledge.conda import Conda
from recipelint.model.shell import Piece, Pieces
from recipelint.model.text import hole, symbol
from recipelint.readers.shell.state import NOWHERE

# The builders keep these keys from scripts, since the names are taken by the interpreters' paths.
_LANGUAGES = ("python", "perl", "lua", "r", "numpy")


def builder_variables(values: Mapping[str, str], conda: Conda) -> dict[str, str]:
    """What follows from the variant alone."""
    target, builder = (conda.platform(values[f"{key}_platform"]) for key in ("target", "build"))
    python = re.findall(r"\d+", values.get("python", ""))[:2]
    variables = {
        "CONDA_BUILD": "1",
        "SUBDIR": target.name,
        "host_platform": target.name,
        "ARCH": target.name.partition("-")[2],
        "SHLIB_EXT": target.system.library_suffix,
        "HOST": target.triplet,
        "BUILD": builder.triplet,
        "OSTYPE": builder.system.ostype,
        "uname": builder.system.uname,
        "uname -s": builder.system.uname,
        "uname -m": builder.machine,
        "PY_VER": ".".join(python),
        "CONDA_PY": "".join(python),
        "CONDA_BUILD_CROSS_COMPILATION": "1" if target != builder else "",
    }
    return {name: value for name, value in variables.items() if value}


class ScriptEnvironment:
    """Answers with a variable's starting value, or None if nothing sets it."""

    def __init__(
        self,
        values: Mapping[str, str],
        given: Mapping[str, Pieces],
        dependencies: frozenset[str],
        conda: Conda,
        variants_known: bool,
    ) -> None:
        self._given = given
        self._dependencies = dependencies
        self._variants_known = variants_known
        self._exports = [export for export in conda.exports if export.applies(dependencies, values)]
        self._values = {
            **{name: symbol(f"${name}") for export in self._exports for name in export.symbols},
            "PWD": symbol("$SRC_DIR"),
            **builder_variables(values, conda),
            **{key: value for key, value in values.items() if key not in _LANGUAGES},
        }

    def __call__(self, name: str) -> Pieces | None:
        if name in self._given:
            return self._given[name]
        if name in self._values:
            return (Piece(self._values[name], NOWHERE),)
        return (Piece(hole(f"${name}"), NOWHERE),) if self._may_be_set(name) else None

    def _may_be_set(self, name: str) -> bool:
        if name == "CONDA_BUILD_CROSS_COMPILATION":
            return False
        if name.islower() and not self._variants_known:
            # The channel's pinning, which is not at hand, may have such a key.
            return name.endswith(("_compiler", "_version", "_impl", "_stdlib", "_name", "_type"))
        # A package's activation script names its variables after the package.
        stem, _, rest = name.lower().partition("_")
        if (
            name.isupper()
            and rest
            and stem not in ("cuda", "cmake")
            and {stem, f"lib{stem}"} & self._dependencies
        ):
            return True
        return any(export.maybe.fullmatch(name) for export in self._exports)
