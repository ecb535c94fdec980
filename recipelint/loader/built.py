"""One package as the link checks see it: its files, what they load, and what it was built from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import islice

from recipelint.knowledge.libraries import Feature
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Loader, Member
from recipelint.loader.site import Closure, Site
from recipelint.model.binaries import Binary
from recipelint.model.builds import Build, Role
from recipelint.model.packages import Origin, Package, Requirement
from recipelint.model.places import InputError

MAX_LOADER_STEPS = 15_000_000


@dataclass(frozen=True)
class Pairing:
    #: The builds that a package may have come from; several if its variant is ambiguous.
    builds: tuple[Build, ...] = ()
    #: The text of their recipe's files.
    sources: Mapping[str, str] = field(default_factory=dict)
    #: The given packages that share the build's files, and the names of those not given.
    siblings: tuple[Package, ...] = ()
    absent_outputs: tuple[str, ...] = ()
    #: False if a conda recipe's variants were assumed.
    variants_known: bool = True


@dataclass(frozen=True, eq=False)
class Built:
    package: Package
    site: Site
    pairing: Pairing = field(default_factory=Pairing)

    @property
    def builds(self) -> tuple[Build, ...]:
        return self.pairing.builds

    @property
    def siblings(self) -> tuple[Package, ...]:
        return self.pairing.siblings

    @property
    def is_whole(self) -> bool:
        """Whether the siblings hold all that the build installed."""
        return bool(self.siblings) and not self.pairing.absent_outputs

    @property
    def is_for_conda(self) -> bool:
        """Whether it is a conda package, or the files that a conda recipe is to package."""
        return self.package.origin is Origin.CONDA or any(build.variant for build in self.builds)

    @cached_property
    def variants(self) -> tuple[str, ...]:
        labels = {build.variant for build in self.builds}
        return tuple(labels) if len(labels) == 1 and all(labels) else ()

    @cached_property
    def binaries(self) -> list[Binary]:
        return self.site.binaries_of(self.package)

    @cached_property
    def loader(self) -> Loader:
        return self.site.loader(self.package)

    @property
    def closure(self) -> Closure:
        return self.site.closure(self.package)

    @cached_property
    def loads(self) -> dict[Binary, Load]:
        """Of each of its files, taken as the start."""
        loads = {}
        steps = 0
        for binary in self.binaries:
            loads[binary] = self.site.load(binary, self.package, self.loader)
            steps += loads[binary].steps
            if steps > MAX_LOADER_STEPS:
                limit = f"the limit of {MAX_LOADER_STEPS:,} steps"
                raise InputError(self.package.at.path, f"following its libraries passes {limit}")
        return loads

    def users_of(self, binary: Binary) -> list[Load]:
        """The loads of its other files that hold this one."""
        return self._users.get(binary, [])

    @cached_property
    def _users(self) -> dict[Binary, list[Load]]:
        users = defaultdict(list)
        for load in self.loads.values():
            for binary in islice(load.binaries, 1, None):
                users[binary].append(load)
        return users

    def direct_needs(self) -> Iterator[tuple[Binary, Member]]:
        """Each NEEDED entry of its own files."""
        for binary, load in self.loads.items():
            yield from ((binary, m) for m in load.members if m.parent is load.members[0])

    def is_public(self, binary: Binary) -> bool:
        """A library that others link against, as opposed to a program or a plugin."""
        folder = folder_of(binary.path)
        if not self.package.has_metadata and not self.package.installed:
            folder = folder.rpartition("/")[2]
        return (
            not binary.is_program
            and binary.name.startswith("lib")
            and bool(self.site.libraries.paths.public.search(folder))
        )

    def is_plugin(self, binary: Binary) -> bool:
        return not binary.is_program and not self.is_public(binary)

    @cached_property
    def features_of_all(self) -> set[Feature]:
        """The features that every one of its programs and public libraries loads a library of."""
        features = set(self.site.libraries.features)
        for binary, load in self.loads.items():
            if not self.is_plugin(binary):
                features.intersection_update(m.known.feature for m in load.members if m.known)
        return features

    def is_supplied(self, binary: Binary) -> bool:
        """Whether installing the package brings this file, as far as metadata tells."""
        if binary in self.loads or self._supplying is None:
            return True
        owner = self.site.owner(binary, self.loader)
        origin = Origin.CONDA if self.is_for_conda else self.package.origin
        return owner is None or owner.origin is not origin or owner.name in self._supplying

    @cached_property
    def _supplying(self) -> set[str] | None:
        """The packages that installing it may bring; None if that could be any."""
        if not self.package.has_metadata:
            return self._supplying_by_recipe() if self.is_for_conda else None
        given, absent = self.closure
        return {self.package.name, *(p.name for p in given), *(r.name for r in absent)}

    def _supplying_by_recipe(self) -> set[str] | None:
        """Compilers and host dependencies add run dependencies of their own."""
        names = {
            needed.name
            for build in self.builds
            for needed in build.dependencies
            if needed.role in (Role.HOST, Role.RUN)
        }
        own = {name for build in self.builds for name in (build.name, *build.outputs)}
        requires = tuple(map(Requirement, sorted(names - own)))
        given, absent = self.site.closure(replace(self.package, requires=requires))
        described = self.site.libraries.described_packages
        if any(requirement.name not in described for requirement in absent):
            return None
        return {*own, *described, *(package.name for package in given)}

    def may_lack(self, name: str) -> bool:
        """Whether the recipe allows the library to be missing. Patterns may name any folder."""
        return any(
            fnmatchcase(name.rpartition("/")[2], pattern.rpartition("/")[2])
            for build in self.builds
            for pattern in build.allowed_missing
        )
