"""rules/ecosystems/programs.toml: which package supplies which program."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from functools import cached_property

from msgspec import Struct, field

from recipelint.knowledge.tables import Table

_KEYS = (
    "programs",
    "spack",
    "windows",
    "brings",
    "kind",
    "common",
    "language",
    "compiles",
    "links_with",
    "runs",
)


class Use(StrEnum):
    """How a build uses a package, which decides its section."""

    TOOL = "tool"
    PYTHON = "python"
    BACKEND = "backend"
    BOTH = "both"


class Supplier(Struct, frozen=True):
    """A package with programs, under conda-forge's name. The data file explains each field."""

    name: str
    programs: tuple[str, ...]
    spack: tuple[str, ...]
    windows: str
    brings: tuple[str, ...]
    use: Use
    is_common: bool
    language: str
    compiles: tuple[str, ...]
    links_with: str
    runs: tuple[str, ...]

    @property
    def conda_section(self) -> str:
        return "host" if self.use in (Use.PYTHON, Use.BACKEND) else "build"


class Program(Struct, frozen=True):
    name: str
    #: The one to suggest comes first.
    suppliers: tuple[Supplier, ...]
    #: The package to require. For a compiler it is the `compiler()` of its language.
    best: Supplier

    @property
    def conda(self) -> tuple[str, ...]:
        return tuple(supplier.name for supplier in self.suppliers)

    @property
    def spack(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in self.suppliers for name in each.spack))

    @property
    def language(self) -> str:
        return self.best.language

    @property
    def conda_section(self) -> str:
        return self.best.conda_section

    def conda_requirement(self, platform: str = "linux-64") -> str:
        return as_written(self.best.windows if platform.startswith("win") else self.best.name)


def as_written(name: str) -> str:
    """`compiler:c` as a meta.yaml has it."""
    function, colon, argument = name.partition(":")
    return f"{{{{ {function}('{argument}') }}}}" if colon else name


class Programs(Struct, frozen=True, dict=True):
    suppliers: Mapping[str, Supplier]
    generators: Table
    _prefixes: tuple[str, ...]
    _same_as: Table
    _found: dict[str, Supplier | None] = field(default_factory=dict)

    @classmethod
    def load(cls, table: Table) -> Programs:
        packages = table.allow("prefixes", "packages", "same_as", "generators").table("packages")
        return cls(
            {name: _supplier(name, packages) for name in packages},
            table.table("generators"),
            table.texts("prefixes"),
            table.table("same_as"),
        )

    def named(self, program: str) -> Program | None:
        """None if the program is not known, which does not mean that no package has it."""
        return self._by_name.get(program.rpartition("/")[2].removesuffix(".exe"))

    def supplier(self, requirement: str) -> Supplier | None:
        """What a conda requirement stands for, under any of its names."""
        if requirement not in self._found:
            prefix = next(filter(requirement.startswith, self._prefixes), "")
            name = requirement.removeprefix(prefix).lower()
            found = self.suppliers.get(name) or self.suppliers.get(name.replace("_", "-"))
            if not found and (
                alias := self._aliases.fullmatch(name) or self._aliases.fullmatch(requirement)
            ):
                found = self.suppliers.get(list(self._same_as)[int(str(alias.lastgroup)[1:])])
            self._found[requirement] = found
        return self._found[requirement]

    def compiler(self, language: str) -> Supplier:
        return next(each for each in self.suppliers.values() if each.language == language)

    def with_dependencies(self, suppliers: Iterable[Supplier]) -> dict[str, Supplier]:
        found: dict[str, Supplier] = {}
        waiting = list(suppliers)
        while waiting:
            if (supplier := waiting.pop()).name not in found:
                found[supplier.name] = supplier
                waiting += (self.suppliers[name] for name in supplier.brings)
        return found

    def of_conda_package(self, name: str) -> tuple[Program, ...]:
        supplier = self.supplier(name)
        return tuple(self._by_name[program] for program in supplier.programs) if supplier else ()

    def of_spack_package(self, name: str) -> tuple[Program, ...]:
        return self._by_spack_package.get(name, ())

    @cached_property
    def _by_spack_package(self) -> dict[str, tuple[Program, ...]]:
        found: dict[str, tuple[Program, ...]] = {}
        for program in self._by_name.values():
            for name in program.spack:
                found[name] = (*found.get(name, ()), program)
        return found

    @cached_property
    def _aliases(self) -> re.Pattern[str]:
        patterns = (self._same_as.text(name) for name in self._same_as)
        try:
            return re.compile("|".join(f"(?P<_{i}>{each})" for i, each in enumerate(patterns)))
        except re.error as error:
            raise self._same_as.error("*", f"is not a regular expression: {error}") from error

    @cached_property
    def _by_name(self) -> dict[str, Program]:
        found: dict[str, list[Supplier]] = {}
        for supplier in self.suppliers.values():
            for program in supplier.programs:
                found.setdefault(program, []).append(supplier)
        return {
            name: Program(name, (first, *rest), self._to_require(first))
            for name, (first, *rest) in found.items()
        }

    def _to_require(self, supplier: Supplier) -> Supplier:
        return self.compiler(supplier.language) if supplier.language else supplier


def _supplier(name: str, packages: Table) -> Supplier:
    table = packages.table(name).allow(*_KEYS)
    if (kind := table.text("kind", Use.TOOL)) not in list(Use):
        raise table.error("kind", f"must be one of {', '.join(Use)}")
    if unknown := [each for each in table.texts("brings") if each not in packages]:
        raise table.error("brings", f"names {unknown[0]}, which is not among the packages")
    return Supplier(
        name,
        table.texts("programs") if "programs" in table else (name,),
        table.texts("spack") if "spack" in table else (name,),
        table.text("windows", name),
        table.texts("brings"),
        Use(kind),
        table.get("common", bool, False),
        table.text("language", ""),
        table.texts("compiles"),
        table.text("links_with", ""),
        table.texts("runs"),
    )
