"""One package as the link checks see it: its files, what they load, and what it was built from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import islice

from msgspec import Struct, field, structs

from recipelint.loader.allow_lists import excuses
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Loader, Member
from recipelint.loader.site import Closure, Site
from recipelint.model.binaries import Binary, Format
from recipelint.model.builds import Build, Role
from recipelint.model.chain import Ecosystem, Feature
from recipelint.model.packages import Origin, Package, Requirement
from recipelint.model.places import InputError

MAX_LOADER_STEPS = 15_000_000


class Pairing(Struct, frozen=True):
    #: The builds that a package may have come from; several if its variant is ambiguous.
    builds: tuple[Build, ...] = ()
    #: The text of their recipe's files.
    sources: Mapping[str, str] = field(default_factory=dict)
    #: The given packages that share the build's files, and the names of those not given.
    siblings: tuple[Package, ...] = ()
    absent_outputs: tuple[str, ...] = ()
    #: The recipe's builds of its other outputs, in the same variants.
    others: tuple[Build, ...] = ()
    #: If its own script configures nothing, the builds whose results it installs.
    upstream: tuple[Build, ...] = ()


class Built(Struct, frozen=True, eq=False, dict=True):
    package: Package
    site: Site
    pairing: Pairing = field(default_factory=Pairing)

    @property
    def builds(self) -> tuple[Build, ...]:
        return self.pairing.builds

    @property
    def configuring(self) -> tuple[Build, ...]:
        """The builds whose flags made its files."""
        return self.pairing.upstream or self.builds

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
        if binary.is_program:
            return False
        systems = self.site.systems
        folder = folder_of(binary.path)
        if "/" in folder and binary.format is Format.ELF:
            folder = systems.linux.subfolders.sub("", folder)
        if not self.package.has_metadata and not self.package.installed:
            folder = folder.rpartition("/")[2]
        if binary.format is Format.PE:
            on_path = folder.lower() in map(str.lower, systems.windows.path)
            return on_path and binary.soname.endswith(".dll")
        is_named = binary.name.startswith("lib") or binary.name.endswith(".dylib")
        return is_named and bool(self.site.libraries.paths.public.search(folder))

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
        if self._absent_dependencies:
            return None
        given = (package.name for package in self._closure_by_recipe.given)
        return {*self._outputs, *self.site.libraries.described_packages, *given}

    @property
    def _outputs(self) -> set[str]:
        return {name for build in self.builds for name in (build.name, *build.outputs)}

    @cached_property
    def _closure_by_recipe(self) -> Closure:
        """Compilers and host dependencies add run dependencies of their own."""
        names = {
            needed.name
            for build in self.builds
            for needed in build.dependencies
            if needed.role in (Role.HOST, Role.RUN)
        }
        requires = tuple(map(Requirement, sorted(names - self._outputs)))
        return self.site.closure(structs.replace(self.package, requires=requires))

    def may_yet_be_found(self, member: Member) -> bool:
        """Whether a dependency that was not given may have the library where it is looked for."""
        layout, paths = self.loader.layout, self.site.libraries.paths
        if member.is_path or not member.parent:
            # Plain files do not say which prefix they are for, and the path may lead into that.
            is_plain = not (self.package.is_described or self.is_for_conda)
            fits = member.binary is not None and member.name.endswith(f"/{member.binary.path}")
            return is_plain and fits and not paths.is_of_the_build(member.name)
        searched = [f for f in member.parent.searched if not paths.build_tree.search(f)]
        if self.package.origin is not Origin.CONDA and not all(map(layout.is_given, searched)):
            return True
        is_windows = member.needer is not None and member.needer.format is Format.PE
        if not self.is_for_conda or not (is_windows or f"{layout.root}/lib" in searched):
            return False
        return self._awaited is None or self.site.knowledge.chain.key(member.name) in self._awaited

    @cached_property
    def _awaited(self) -> set[str] | None:
        """The libraries that the dependencies not given will bring; None if those could be any."""
        names, libraries = list(self._absent_dependencies), set[str]()
        described = self.site.libraries.described_packages
        for name in names:
            known = self.site.knowledge.chain.package(name, Ecosystem.CONDA)
            if known is None:
                return None
            libraries.update(known.libraries)
            names += [n for n in known.requires if n not in names and n not in described]
        return libraries

    @cached_property
    def _absent_dependencies(self) -> list[str]:
        """Those whose contents are not known either."""
        absent = (self.closure if self.package.has_metadata else self._closure_by_recipe).absent
        return [r.name for r in absent if r.name not in self.site.libraries.described_packages]

    def may_lack(self, name: str) -> bool:
        """Whether the recipe allows the library to be missing."""
        return any(excuses(glob, name) for build in self.builds for glob in build.allowed_missing)
