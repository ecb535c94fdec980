"""What `rules/ecosystems/options.toml` knows of options that no project has to declare."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import lru_cache

from msgspec import Struct

from recipelint.knowledge import Knowledge
from recipelint.model.flags import Tool


class CommonOptions(Struct, frozen=True):
    customary: tuple[str, ...]
    for_packages: tuple[str, ...]
    built_in: Mapping[str, tuple[str, ...]]
    macros: Mapping[str, tuple[str, ...]]
    modules: Mapping[str, tuple[str, ...]]

    @classmethod
    @lru_cache(maxsize=1)
    def load(cls, knowledge: Knowledge) -> CommonOptions:
        file = knowledge.ecosystem("options").allow(*cls.__annotations__)
        tables = (file.table(key) for key in ("built_in", "macros", "modules"))
        return cls(
            file.texts("customary"),
            file.texts("for_packages"),
            *({key: table.texts(key) for key in table} for table in tables),
        )

    def is_customary(self, key: str) -> bool:
        return matches_any(key, self.customary)

    def is_built_in(self, tool: Tool, key: str) -> bool:
        """Meson's own options can be set for one subproject: `-Dzlib:default_library`."""
        unscoped = f"-D{key.partition(':')[2]}" if ":" in key else key
        return matches_any(unscoped, self.built_in.get(tool, ()))

    def brought_by(self, tool: Tool, name: str) -> tuple[str, ...]:
        """The options of an autoconf macro, or of a CMake module or package."""
        if tool is Tool.CONFIGURE:
            return self.macros.get(name, ())
        names = (f"{name}_*", f"{name.upper()}_*", *self.modules.get(name, ()))
        return tuple(f"-D{glob}" for glob in names)


def matches_any(key: str, globs: Iterable[str]) -> bool:
    return any(fnmatchcase(key, glob) for glob in globs)
