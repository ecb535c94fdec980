"""The variables that a build script starts with."""

import re
from collections.abc import Mapping

from recipelint.knowledge.conda import Conda, Export
from recipelint.model.shell import Piece, Pieces
from recipelint.model.text import hole, symbol
from recipelint.readers.shell.state import NOWHERE, Environment

# The builders keep these keys from scripts, since the names are taken by the interpreters' paths.
_LANGUAGES = ("python", "perl", "lua", "r", "numpy")
_LOCATIONS = ("dir", "home", "root", "path", "data", "prefix", "arch", "file")
_PINNED = ("_compiler", "_version", "_impl", "_stdlib", "_name", "_type")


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
        "PY3K": str(int(python[0] == "3")) if python else "",
    }
    crossing = {"CONDA_BUILD_CROSS_COMPILATION": "1" if target != builder else ""}
    return {name: value for name, value in variables.items() if value} | crossing


class _Exported:
    """What the builder and one set of dependencies export."""

    def __init__(self, exports: list[Export], dependencies: frozenset[str], is_open: bool) -> None:
        self._exports = exports
        self._dependencies = dependencies
        self._is_open = is_open
        self._symbols = {name for export in exports for name in export.symbols}
        self._answers: dict[str, Pieces | None] = {"PWD": _fixed(symbol("$SRC_DIR"))}

    def __getitem__(self, name: str) -> Pieces | None:
        if name not in self._answers:
            maybe = _fixed(hole(f"${name}")) if self._may_be_set(name) else None
            self._answers[name] = _fixed(symbol(f"${name}")) if name in self._symbols else maybe
        return self._answers[name]

    def _may_be_set(self, name: str) -> bool:
        # The channel's pinning, which is not at hand, may have such a key.
        if self._is_open and name.islower() and name.endswith(_PINNED):
            return True
        # A package's activation script names its variables after the package.
        stem, _, rest = name.lower().partition("_")
        named = name.isupper() and rest.endswith(_LOCATIONS) and stem not in ("cuda", "cmake")
        if named and not self._dependencies.isdisjoint((stem, f"lib{stem}")):
            return True
        return any(export.maybe.fullmatch(name) for export in self._exports)


class Environments:
    def __init__(self, conda: Conda, variants_known: bool) -> None:
        self._conda = conda
        self._variants_known = variants_known
        self._keys = sorted({key for export in conda.exports for key in export.settings})
        self._exported: dict[object, _Exported] = {}

    def of_variant(self, values: Mapping[str, str]) -> dict[str, Pieces]:
        variables = builder_variables(values, self._conda) | dict(values)
        return {name: _fixed(text) for name, text in variables.items() if name not in _LANGUAGES}

    def of_script(
        self, values: Mapping[str, str], variables: Mapping[str, Pieces], needs: frozenset[str]
    ) -> Environment:
        """`variables` are the variant's and the recipe's; `needs` are the dependencies."""
        key = (needs, *map(values.get, self._keys))
        if key not in self._exported:
            exports = [export for export in self._conda.exports if export.applies(needs, values)]
            self._exported[key] = _Exported(exports, needs, not self._variants_known)
        exported = self._exported[key]
        return lambda name: variables[name] if name in variables else exported[name]


def _fixed(text: str) -> Pieces:
    return (Piece(text, NOWHERE),)
