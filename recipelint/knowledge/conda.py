"""rules/ecosystems/conda.toml: platforms, and what builders and packages export."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from functools import cached_property

from msgspec import Struct

from recipelint.knowledge.builders import Builders
from recipelint.knowledge.features import variant_features
from recipelint.knowledge.tables import Table
from recipelint.knowledge.windows import Cmd
from recipelint.model.chain import Feature


class System(Struct, frozen=True):
    uname: str
    ostype: str
    library_suffix: str


class Platform(Struct, frozen=True):
    name: str
    selectors: tuple[str, ...]
    machine: str
    triplet: str
    system: System


class Export(Struct, frozen=True):
    dependency: re.Pattern[str] | None
    settings: Mapping[str, re.Pattern[str]]
    symbols: tuple[str, ...]
    maybe: re.Pattern[str]

    def applies(self, dependencies: Collection[str], settings: Mapping[str, str]) -> bool:
        if self.dependency and not any(map(self.dependency.fullmatch, dependencies)):
            return False
        return all(want.fullmatch(settings.get(key, "")) for key, want in self.settings.items())


class CudaPackages(Struct, frozen=True):
    names: frozenset[str]
    judged: re.Pattern[str]
    others: re.Pattern[str]


class Conda(Struct, frozen=True, dict=True):
    platforms: Mapping[str, Platform]
    defaults: Table
    exports: tuple[Export, ...]
    #: Every variable that a builder or a compiler is known to give a script.
    variable_names: tuple[str, ...]
    toolchain_variables: tuple[str, ...]
    read_by_tools: re.Pattern[str]
    common_programs: tuple[str, ...]
    other_systems: tuple[str, ...]
    other_machines: tuple[str, ...]
    features: tuple[Feature, ...]
    provided_by: Table
    mistaken_for: Table
    cuda_packages: CudaPackages
    builders: Builders
    _windows: Table

    @classmethod
    def load(cls, table: Table, builders: Table, windows: Table) -> Conda:
        cuda = table.table("cuda_packages")
        names = (stem + end for stem in cuda.texts("stems") for end in cuda.texts("suffixes"))
        exports = tuple(map(_export, table.tables("exports")))
        return cls(
            {name: _platform(name, table) for name in table.table("platforms")},
            table.table("defaults"),
            exports,
            (*table.texts("builder_variables"), *(name for e in exports for name in e.symbols)),
            table.texts("toolchain_variables"),
            table.pattern("read_by_tools"),
            table.texts("common_programs"),
            table.texts("other_systems"),
            table.texts("other_machines"),
            variant_features(table),
            table.table("provided_by"),
            table.table("mistaken_for"),
            CudaPackages(frozenset(names), cuda.pattern("judged"), cuda.pattern("others")),
            Builders.load(builders),
            windows,
        )

    @cached_property
    def cmd(self) -> Cmd:
        return Cmd.load(self._windows.table("cmd"))

    @cached_property
    def windows_exports(self) -> tuple[Export, ...]:
        shared = (e for e in self.exports if not e.dependency or "CFLAGS" not in e.symbols)
        return (*shared, *map(_export, self._windows.tables("exports")))

    def platform(self, name: str) -> Platform:
        """A platform that is new to us is known by the two halves of its name."""
        system, _, machine = name.partition("-")
        guess = Platform(name, (system, machine, "unix"), machine, name, System("", "", ".so"))
        return self.platforms.get(name, guess)

    def selectors(self, platform: str) -> dict[str, bool]:
        """The value of every platform selector."""
        return self._no_platform | dict.fromkeys(self.platform(platform).selectors, True)

    def rattler_selectors(self, platform: str) -> dict[str, bool]:
        """rattler-build also has a name for each whole platform, such as `osxarm64`."""
        names = self.selectors(platform) | self._no_whole_platform
        return names | dict.fromkeys((platform.replace("-", ""), *platform.split("-")), True)

    @cached_property
    def _no_whole_platform(self) -> dict[str, bool]:
        platforms = (*self.platforms, *self.builders.habits["rattler-build"].more_platforms)
        names = (name for each in platforms for name in (each.replace("-", ""), *each.split("-")))
        return dict.fromkeys(names, False)

    @cached_property
    def _no_platform(self) -> dict[str, bool]:
        return {name: False for known in self.platforms.values() for name in known.selectors}


def _platform(name: str, table: Table) -> Platform:
    own = table.table("platforms").table(name)
    system = table.table("systems").table(name.partition("-")[0])
    facts = System(*(system.text(key, "") for key in System.__struct_fields__))
    return Platform(name, own.texts("selectors"), own.text("machine"), own.text("triplet"), facts)


def _export(table: Table) -> Export:
    settings = table.allow("dependency", "settings", "symbols", "maybe").table("settings")
    return Export(
        table.pattern("dependency") if "dependency" in table else None,
        {key: settings.pattern(key) for key in settings},
        table.texts("symbols"),
        table.pattern("maybe", ""),
    )
