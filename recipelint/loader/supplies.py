"""From a switch's word, or a dependency's name, to the libraries that it stands for.

The packages that were given say what they ship. The data in `rules/packages/` speaks for the rest.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cached_property

from msgspec import Struct

from recipelint.knowledge.chain import Chain
from recipelint.knowledge.names import Virtual, plain, spellings
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, StaticLibrary, file_name, is_named_shared
from recipelint.model.builds import Role
from recipelint.model.chain import Ecosystem, Kind, KnownPackage
from recipelint.model.constraints import is_pinned_to
from recipelint.model.packages import Origin, Package


class Supply(Struct, frozen=True, eq=False):
    """What stands behind a word. Libraries are named by `Chain.key`."""

    word: str
    #: The requirement that asks for it, and whether the build could link that one.
    declared: str = ""
    is_in_host: bool = False
    libraries: frozenset[str] = frozenset()
    #: Its packages that were given, and those that the data describes.
    given: tuple[Package, ...] = ()
    known: tuple[KnownPackage, ...] = ()
    virtual: Virtual | None = None
    has_static: bool = False
    has_shared: bool = False
    _spellings: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        return self.virtual.title if self.virtual and self.virtual.title else self.word

    @property
    def is_described(self) -> bool:
        return bool(self.given or self.known or self.virtual)

    def has(self, key: str) -> bool:
        return key in self.libraries or self.is_namesake(key) or self._is_of_virtual(key)

    def is_namesake(self, key: str) -> bool:
        return spellings(f"lib{key}")[0] in self._spellings or (
            not self.libraries and self._spellings[0] in spellings(f"lib{key}")
        )

    def _is_of_virtual(self, key: str) -> bool:
        return any(fnmatchcase(key, p) for p in self.virtual.libraries) if self.virtual else False


class Supplies:
    def __init__(self, built: Built, chain: Chain) -> None:
        self._built = built
        self._chain = chain
        is_spack = built.package.origin is Origin.SPACK or (built.builds and not built.is_for_conda)
        self.ecosystem = Ecosystem.SPACK if is_spack else Ecosystem.CONDA

    def named(self, words: Sequence[str]) -> Supply | None:
        """For the likeliest of a switch's words that names anything but the package itself."""
        own = {spelling for name in self._own_names for spelling in spellings(name)}
        supplies = [self._named(word) for word in words if plain(word) not in own]
        telling = (each for each in supplies if each.declared or each.is_described)
        return next(telling, supplies[-1] if supplies else None)

    def of(self, name: str) -> Supply:
        """For one of the package's dependencies."""
        known = self._chain.package(name, self.ecosystem)
        return self._supply(name, [name], [known] if known else [], None)

    def is_of_this_project(self, supply: Supply) -> bool:
        """Whether another recipe packages the same source, as `x-base` does beside `x`."""
        return bool(supply.declared) and plain(supply.declared) in map(plain, self._own_names)

    def libraries_in(self, package: Package) -> dict[str, str]:
        """The path of each library that others can link, by key. No file is read for this."""
        known = self._built.site.linkable
        if package not in known:
            known[package] = self._libraries_in(package)
        return known[package]

    def _libraries_in(self, package: Package) -> dict[str, str]:
        public = self._built.site.libraries.paths.public
        passed_over = self._built.site.libraries.paths.passed_over
        is_conda = package.origin is Origin.CONDA
        found = {}
        for path in package.files:
            folder, _, name = path.rpartition("/")
            if is_named_shared(name) and not passed_over.search(path):
                is_public = public.search(folder) or (not is_conda and "python" not in folder)
                if (is_public and name.startswith("lib")) or name.lower().endswith(".dll"):
                    found[self._chain.key(name)] = path
        return found

    def binaries_in(self, supply: Supply) -> list[Binary]:
        """Those of its libraries that were given."""
        found = (
            entry
            for package in supply.given
            for path in package.files
            if is_named_shared(file_name(path)) and self._chain.key(path) in supply.libraries
            if isinstance(entry := package.tree.entries[path], Binary)
        )
        return list(found)

    def archives_in(self, supply: Supply) -> list[StaticLibrary]:
        """Those of its static libraries that were given, such as `libz.a` and `libz_pic.a`."""
        stems = tuple(supply.libraries)
        found = (
            package.tree.entries[path]
            for package in dict.fromkeys((*supply.given, *self._required(supply).given))
            for path in package.files
            if path.endswith((".a", ".lib"))
            if supply.has(key := self._chain.key(path)) or key.startswith(stems)
        )
        return [entry for entry in found if isinstance(entry, StaticLibrary)]

    def offers_archive(self, supply: Supply) -> bool:
        """Whether the build had a static library of it. The data speaks for what was not given."""
        required = self._required(supply)
        given = {package.name for package in required.given}
        absent = (each for each in required.known if each.name_in(self.ecosystem) not in given)
        return any(each.has_static for each in absent) or bool(self.archives_in(supply))

    def _required(self, supply: Supply) -> Supply:
        """Of a virtual's providers, only the one that the recipe names was there to be linked."""
        return self.of(supply.declared) if supply.virtual else supply

    def _named(self, word: str) -> Supply:
        chain, forms = self._chain, set(spellings(word))
        known, virtual = chain.named_by(word), chain.virtual_named(word)
        declared = [
            name
            for name in self._declared
            if plain(word) in spellings(name)
            or (plain(name) in forms and not known)
            or chain.is_met(known, [name], self.ecosystem)
            or (virtual and virtual.is_met_by(name, self.ecosystem))
        ]
        declared += [r.name for r in self._built.package.requires if word in r.virtuals]
        if not declared and not known and not virtual:
            declared = [name for name in self._declared if forms & self._shipped_by(name)]
        supply = self._supply(word, declared, known, virtual)
        # A word such as `quadmath` names one library of a package that has several.
        named = frozenset(filter(supply.is_namesake, supply.libraries))
        is_whole = chain.is_alias(word) or any(
            forms & set(spellings(name)) for name in (*declared, *(each.name for each in known))
        )
        return (
            supply if is_whole or not named else self._supply(word, declared, known, virtual, named)
        )

    def _shipped_by(self, name: str) -> set[str]:
        keys = (key for package in self._given([name]) for key in self.libraries_in(package))
        return {plain(f"lib{key}") for key in keys}

    def _supply(
        self,
        word: str,
        declared: Sequence[str],
        known: Iterable[KnownPackage],
        virtual: Virtual | None,
        only: frozenset[str] | None = None,
    ) -> Supply:
        known = tuple(known)
        described = (self._chain.package(name, self.ecosystem) for name in declared)
        # What provides a virtual may ship much else, as a compiler does beside its OpenMP.
        is_exact = virtual is None or not virtual.libraries
        known = tuple(dict.fromkeys((*known, *filter(None, described if is_exact else ()))))
        names = [name for each in known for name in (each.name_in(self.ecosystem), *each.runtime)]
        given = self._given([*declared, *names] if is_exact else names)
        shared = {key for package in given for key in self.libraries_in(package)}
        libraries = shared.union(*(each.libraries for each in known if each.kind in _LINKED))
        in_host = [name for name in declared if self._declared.get(name)]
        return Supply(
            word,
            next(iter(in_host or declared), ""),
            bool(in_host),
            only or frozenset(libraries),
            tuple(given),
            known,
            virtual,
            has_static=any(each.has_static for each in known)
            or any(path.endswith(".a") for package in given for path in package.files),
            has_shared=bool(shared or (virtual and virtual.libraries))
            or any(map(self._chain.has_shared, known)),
            _spellings=spellings(word),
        )

    def _given(self, names: Iterable[str]) -> list[Package]:
        """The packages with these names. One with no library stands for those it is split into."""
        found = [self._available[name] for name in dict.fromkeys(names) if name in self._available]
        for package in found:
            for each in () if self.libraries_in(package) else package.requires:
                part = self._available.get(each.name)
                if part and part not in found and is_pinned_to(each.constraint, package.version):
                    found.append(part)
        return found

    @cached_property
    def _available(self) -> dict[str, Package]:
        """By name. The package's own dependencies come before others that were given."""
        built = self._built
        beside = (p for p in built.site.everyone if p.tree in built.loader.trees or p.installed)
        return {p.name: p for p in (*beside, *built.closure.given) if p.name}

    @cached_property
    def _own_names(self) -> set[str]:
        builds = self._built.builds
        return {self._built.package.name, *(n for b in builds for n in (b.name, *b.outputs))} - {""}

    @cached_property
    def _declared(self) -> dict[str, bool]:
        """Each requirement, and whether it is there to be linked."""
        built, found = self._built, dict[str, bool]()
        for build in (*built.builds, *built.pairing.upstream):
            roles = {each.role for each in build.dependencies}
            # With no host section, conda-build has one environment for both.
            linked = Role.HOST if Role.HOST in roles or not build.variant else Role.BUILD
            for each in build.dependencies:
                if each.name not in self._own_names and build.space.possible(each.when):
                    is_linked = each.role is linked and build.space.certain(each.when)
                    found[each.name] = found.get(each.name, False) or is_linked
        is_spack = built.package.origin is Origin.SPACK
        for needed in built.package.requires:
            if needed.direct and not needed.name.startswith("__"):
                is_linked = needed.links and (is_spack or not any(found.values()))
                found[needed.name] = found.get(needed.name, False) or is_linked
        return found


_LINKED = (Kind.LIBRARY, Kind.RUNTIME)
