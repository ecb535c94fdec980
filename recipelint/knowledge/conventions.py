"""rules/ecosystems/conda-forge.toml: what holds on that channel, and need not on another."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from recipelint.knowledge.tables import Table


class Crossing(Struct, frozen=True):
    """What an interpreter in `host` needs in `build`, in a variant that is cross-compiled."""

    needs: str
    written: str
    also: tuple[str, ...]
    imported: tuple[str, ...]


class OpenMP(Struct, frozen=True):
    flag: re.Pattern[str]
    switch: re.Pattern[str]
    runtime: str
    names: re.Pattern[str]
    elsewhere: str


class Conventions(Struct, frozen=True, dict=True):
    _table: Table

    def image_has(self, system: str, program: str) -> bool:
        """Whether the build machine may have the program. One that is new to us may have any."""
        images = self._table.table("images")
        return system not in images or program in images.texts(system)

    def older_image_has(self, system: str, program: str) -> bool:
        return program in self._table.table("older_images").texts(system)

    def short_compilers(self, system: str) -> tuple[str, ...]:
        return self._table.table("short_compilers").texts(system)

    def systems_with(self, package: str) -> tuple[str, ...]:
        """Empty unless the package is known to be limited to some."""
        return next((systems for names, systems in self._only_on if names.fullmatch(package)), ())

    def processors_with(self, package: str) -> tuple[str, ...]:
        return tuple([processor for names, processor in self._only_for if names.fullmatch(package)])

    def counterpart(self, package: str, system: str) -> str:
        return self._table.table("counterparts").table(system).text(package, "")

    def language_of_runtime(self, package: str) -> str:
        return self._table.table("runtimes").text(package, "")

    def own_name(self, name: str) -> str:
        """The channel's name for a package that goes by this one elsewhere."""
        return self._own_names.get(name, "")

    def usual_options(self, program: str) -> tuple[str, ...]:
        return self._table.table("usual_options").texts(program)

    def openmp(self, system: str) -> OpenMP | None:
        """None where the compiler brings the runtime."""
        table = self._table.table("openmp")
        if system not in table:
            return None
        own = table.table(system)
        patterns = table.pattern("flag"), table.pattern("switch")
        return OpenMP(
            *patterns, own.text("runtime"), own.pattern("names"), own.text("elsewhere", "")
        )

    @cached_property
    def unfound_dlls(self) -> Mapping[str, str]:
        table = self._table.table("unfound_dlls")
        return {package: table.text(package) for package in table}

    def successor(self, package: str) -> str:
        return self._table.table("retired").text(package, "")

    def cdt_successor(self, name: str) -> str:
        cdts, stem = self._table.table("retired_cdts"), name.lower().removesuffix("-devel")
        for pattern in cdts:
            try:
                if found := re.fullmatch(pattern, stem):
                    return found.expand(cdts.text(pattern))
            except re.error as error:
                raise cdts.error(pattern, f"is not a regular expression: {error}") from error
        return ""

    def in_c_library(self, system: str) -> tuple[str, ...]:
        return tuple(self._table.table("sections").texts("in_glibc")) if system == "linux" else ()

    @cached_property
    def also_in_build(self) -> re.Pattern[str]:
        return self._table.table("sections").pattern("also_in_build")

    @cached_property
    def used_without_headers(self) -> re.Pattern[str]:
        return self._table.table("sections").pattern("used_without_headers")

    @cached_property
    def listed_for_run_exports(self) -> re.Pattern[str]:
        return self._table.table("sections").pattern("listed_for_run_exports")

    @property
    def bare_pip_from(self) -> str:
        return self._table.table("sections").text("bare_pip_from")

    def split_at(self, package: str) -> str:
        return self._table.table("sections").table("split_at").text(package, "")

    @cached_property
    def crossings(self) -> Mapping[str, Crossing]:
        cross = self._table.table("cross")
        tables = {name: cross.table(name) for name in cross}
        return {
            name: Crossing(
                table.text("needs"),
                table.text("write"),
                table.texts("also"),
                table.texts("imported"),
            )
            for name, table in tables.items()
        }

    @cached_property
    def _only_on(self) -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
        tables = self._table.tables("only_on")
        return [(table.pattern("packages"), table.texts("systems")) for table in tables]

    @cached_property
    def _only_for(self) -> list[tuple[re.Pattern[str], str]]:
        limits = self._table.table("only_for")
        return [(limits.pattern(processor), processor) for processor in limits]

    @cached_property
    def _own_names(self) -> dict[str, str]:
        table = self._table.table("other_names")
        return {other: name for name in table for other in table.texts(name)}
