"""Answers questions along the chain, from `rules/chain/` and `rules/packages/`."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from recipelint.knowledge.names import Names, Virtual, plain, spellings
from recipelint.knowledge.packages import Catalog
from recipelint.knowledge.switches import read_switch, turns_on
from recipelint.knowledge.tables import Table
from recipelint.model.binaries import library_key
from recipelint.model.chain import (
    Ecosystem,
    Feature,
    Kind,
    KnownLibrary,
    KnownPackage,
    Need,
    Switch,
)
from recipelint.model.flags import Flag
from recipelint.model.meanings import Meaning

if TYPE_CHECKING:
    from recipelint.knowledge import Knowledge

Packages = tuple[KnownPackage, ...]
_LONGEST_NAME = 255
_LAST = {Kind.RUNTIME: 1, Kind.PYTHON: 2}


class Chain:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._named: dict[str, Packages] = {}
        self._turning_on: dict[tuple[Meaning, Feature], bool] = {}

    @cached_property
    def tables(self) -> list[Table]:
        return self._knowledge.tables("chain")

    @cached_property
    def names(self) -> Names:
        return Names.load(self.tables)

    @cached_property
    def _catalog(self) -> Catalog:
        return Catalog(self._knowledge.files("packages", "tsv"), self.names)

    @property
    def variant_features(self) -> tuple[Feature, ...]:
        """The features that a conda variant may have, by its requirements."""
        return self._knowledge.conda.features

    def turns_on(self, meaning: Meaning, feature: Feature) -> bool:
        """Whether a flag, or a variable as `NAME=value`, may well turn on a variant's feature."""
        key = (meaning, feature)
        if key not in self._turning_on:
            self._turning_on[key] = turns_on(meaning, feature, self.names.words)
        return self._turning_on[key]

    def switch(self, flag: Flag) -> Switch | None:
        """None for a flag that is no switch, such as a path or a build type."""
        return read_switch(flag, self._knowledge.libraries.features, self.names.words)

    def suppliers_for(self, option: str) -> re.Pattern[str] | None:
        """The conda packages that `--with-OPTION` cannot do without one of."""
        table = self._knowledge.conda.provided_by
        return table.pattern(option) if option in table else None

    def package(self, name: str, ecosystem: Ecosystem) -> KnownPackage | None:
        """What a requirement ships. Of a Spack package, that is what conda-forge's build does."""
        names = [name] if ecosystem is Ecosystem.CONDA else self._by_spack_name.get(name, [])
        packages = self._known(names)
        return max(packages, key=lambda package: bool(package.libraries), default=None)

    def supplying(self, need: Need, name: str) -> Packages:
        """The packages that have it, the one to suggest first. Empty if none is known to."""
        for word in self._forms(need, name[:_LONGEST_NAME]):
            if word in self.names.system[need]:
                break
            if names := self.names.supplied[need].get(word):
                return self._known(names)
            if holders := self._catalog.holding(need, word):
                is_whole = need is not Need.PYTHON
                return self._best(self._catalog.shipping(need, holders) if is_whole else holders)
        return ()

    def is_system(self, need: Need, name: str) -> bool:
        """Whether it comes with the compiler, the C library or the build tool."""
        for word in self._forms(need, name[:_LONGEST_NAME]):
            if word in self.names.system[need] or self._catalog.holding(need, word):
                return word in self.names.system[need]
        return False

    def named_by(self, word: str) -> Packages:
        """The packages that a person means by a word such as `jpeg`, `bzlib` or `blas`."""
        if word not in self._named:
            key = plain(word)
            if key in self.names.aliases:
                self._named[word] = self._known(self.names.aliases[key])
            else:
                found = (self._best(index[key]) for index in self._by_word if key in index)
                self._named[word] = min(found, key=lambda f: f[0].kind is Kind.PYTHON, default=())
        return self._named[word]

    def for_option(self, option: str) -> Packages:
        """The packages that an option such as `GDAL_USE_HDF5` or `ZLIB_ROOT` is about."""
        words = self.names.words.read(option).subjects
        return next(filter(None, map(self.named_by, words)), ())

    def is_alias(self, word: str) -> bool:
        return plain(word) in self.names.aliases

    def virtual_named(self, word: str) -> Virtual | None:
        return self._virtuals_by_word.get(plain(word))

    def has_shared(self, package: KnownPackage) -> bool:
        """Whether there is a shared library among what it has for others to link."""
        is_linked = package.kind in (Kind.LIBRARY, Kind.RUNTIME)
        holders = (package.name, *package.runtime)
        return is_linked and any(self._catalog.own(name, "libraries") for name in holders)

    def libraries_keyed(self, key: str) -> list[KnownLibrary]:
        return self._catalog.libraries(key)

    def key(self, file_name: str) -> str:
        """`library_key`, with the names that differ on Windows brought into line."""
        key = library_key(file_name)
        return self.names.windows.get(key, key)

    def is_met(
        self,
        packages: Iterable[KnownPackage],
        declared: Collection[str],
        ecosystem: Ecosystem,
        indirectly: bool = False,
    ) -> bool:
        """Whether a declared name stands for one of the packages.

        With `indirectly`, so does one that depends on it, as conda-forge's build does.
        """
        packages = tuple(packages)
        wanted = {name for package in packages for name in (package.name, *package.runtime)}
        virtuals = [each for each in self.names.virtuals if not wanted.isdisjoint(each.conda)]
        if any(each.is_met_by(name, ecosystem) for each in virtuals for name in declared):
            return True
        if ecosystem is Ecosystem.SPACK:
            if any(package.spack in declared for package in packages):
                return True
            declared = [name for each in declared for name in self._by_spack_name.get(each, ())]
        return not wanted.isdisjoint(self.installed_with(declared, indirectly))

    def installed_with(self, names: Iterable[str], indirectly: bool) -> set[str]:
        """conda packages, and the parts that they are split into; or all that they depend on."""
        found = set(names)
        pending = list(found)
        while pending:
            name = pending.pop()
            below = self._catalog.own(name, "parts") + list(self.names.renamed.get(name, ()))
            below += self._catalog.own(name, "requires") if indirectly else []
            pending += [each for each in below if each not in found]
            found.update(below)
        return found

    def _forms(self, need: Need, name: str) -> Iterator[str]:
        """The name as the data may have it, the most exact first."""
        if need is Need.LIBRARY:
            yield self.key(
                f"lib{name[2:]}" if re.match("-l[^:]", name) else name.removeprefix("-l:")
            )
        elif need is Need.PYTHON:
            yield name.partition(".")[0]
        elif need is Need.CMAKE:
            yield name.lower()
        else:
            yield name
            yield from (name[: end.end()] for end in reversed(list(re.finditer("/", name))))

    def _known(self, names: Iterable[str]) -> Packages:
        return tuple(self._catalog[name] for name in names if name in self._catalog)

    def _best(self, names: Iterable[str]) -> Packages:
        """Old names come last, and before them what cannot be built against."""
        packages, renamed = self._known(dict.fromkeys(names)), self.names.renamed
        return tuple(sorted(packages, key=lambda p: (p.name in renamed, _LAST.get(p.kind, 0))))

    @cached_property
    def _virtuals_by_word(self) -> Mapping[str, Virtual]:
        return {plain(w): each for each in self.names.virtuals for w in (each.name, *each.words)}

    @cached_property
    def _by_spack_name(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for name in self._catalog:
            found[self._catalog.spack_name(name)].append(name)
        for spack_name, names in self.names.from_spack.items():
            found[spack_name] = list(names)
        return {name: names for name, names in found.items() if name}

    @cached_property
    def _by_word(self) -> list[Mapping[str, list[str]]]:
        """By a package's name, by Spack's, by a library's, and by its name without a number."""
        catalog = self._catalog
        indexes: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(4)]
        for name in catalog:
            indexes[0][plain(name)].append(name)
            indexes[1][plain(catalog.spack_name(name))].append(name)
            for key in catalog.own(name, "libraries"):
                indexes[2][key.replace("-", "").replace("_", "")].append(name)
            indexes[3][spellings(name)[-1]].append(name)
        indexes[1].pop("", None)
        return list(indexes)
