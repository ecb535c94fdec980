"""All the packages of one run: who depends on whom, and what each would be installed with."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

from recipelint.knowledge import Knowledge
from recipelint.knowledge.systems import Systems
from recipelint.loader.layout import Layout, folder_of
from recipelint.loader.loads import Load, Loader, Reach
from recipelint.loader.symbols import Symbols
from recipelint.model.binaries import Binary, Format
from recipelint.model.constraints import allows
from recipelint.model.packages import Origin, Package, Requirement, Tree
from recipelint.model.subdirs import format_for, runs_on


class Closure(NamedTuple):
    """A package's run dependencies, direct or not: those that were given, and the rest."""

    given: tuple[Package, ...]
    absent: tuple[Requirement, ...]


class Site:
    def __init__(
        self, checked: Sequence[Package], others: Sequence[Package], knowledge: Knowledge
    ) -> None:
        self.checked = checked
        self.knowledge = knowledge
        self.systems = Systems(knowledge.files("systems", "toml"))
        self.libraries = libraries = knowledge.libraries
        self._binaries: dict[Package, list[Binary]] = {}
        self.everyone = everyone = [*checked, *others]
        self._by_name: dict[str, list[Package]] = defaultdict(list)
        self._by_tree: dict[Tree, list[Package]] = defaultdict(list)
        for package in everyone:
            self._by_name[package.name].append(package)
            self._by_tree[package.tree].append(package)
        self._by_hash = {p.build_id: p for p in everyone if p.origin is Origin.SPACK}
        self._hashed_trees = {name: p.tree for name, p in self._by_hash.items() if name}
        self._by_root = {root: p.tree for p in reversed(everyone) for root in p.tree.roots}
        self._prefixes = _trees(others)
        self._shared_prefixes = _trees(p for p in others if p.origin is not Origin.SPACK)
        self._plain = _trees(p for p in checked if p.origin is Origin.PLAIN and not p.installed)
        self._loose = _trees(p for p in checked if p.origin is Origin.LOOSE)
        self._owners: dict[Tree, dict[str, Package]] = {}
        self._links: dict[Tree, dict[str, list[str]]] = {}
        self._closures: dict[Package, Closure] = {}
        #: Kept for `Supplies`, since many packages ask what one dependency ships.
        self.linkable: dict[Package, dict[str, str]] = {}
        self._loaders: dict[object, Loader] = {}
        self.symbols = Symbols((b for p in checked for b in self.binaries_of(p)), libraries)

    def subdirs(self, package: Package) -> tuple[str, ...]:
        """Where it is to run. What names no platform itself has that of its environment."""
        if package.subdirs or not package.installed:
            return package.subdirs
        return next((p.subdirs for p in self._by_tree[package.tree] if p.subdirs), ())

    def binaries_of(self, package: Package) -> list[Binary]:
        """Test data and the like are passed over, and so is what is for another system."""
        if package not in self._binaries:
            passed_over = self.libraries.paths.passed_over
            found = (entry for _, entry in package.entries() if isinstance(entry, Binary))
            subdirs = self.subdirs(package)
            self._binaries[package] = [
                part
                for binary in found
                if not passed_over.search(binary.path)
                for part in _parts_to_run(binary, subdirs)
            ]
        return self._binaries[package]

    def closure(self, package: Package) -> Closure:
        if package not in self._closures:
            given = [package]
            absent: list[Requirement] = []
            seen = {package.name}
            # Spack's list is complete as it stands, and conda's grows as it is walked.
            for member in [package] if package.origin is Origin.SPACK else given:
                for requirement in member.requires:
                    if requirement.name not in seen:
                        seen.add(requirement.name)
                        if found := self.find(requirement, package):
                            given.append(found)
                        elif not requirement.name.startswith("__"):
                            absent.append(requirement)
            self._closures[package] = Closure(tuple(given[1:]), tuple(absent))
        return self._closures[package]

    def find(self, requirement: Requirement, user: Package) -> Package | None:
        """Of several with the name, the one that was built or installed with the user."""
        if requirement.hash:
            return self._by_hash.get(requirement.hash)
        return max(
            (
                package
                for package in self._by_name.get(requirement.name, ())
                if package.origin is Origin.CONDA
                and (package.tree is user.tree or not user.installed)
                and (
                    package.installed
                    or allows(requirement.constraint, package.version, package.build_id)
                )
                and len({package.platform, user.platform} - {"", "noarch"}) < 2
            ),
            key=lambda package: (
                -sum(user.settings.get(k, v) != v for k, v in package.settings.items())
            ),
            default=None,
        )

    def owner(self, binary: Binary, loader: Loader) -> Package | None:
        for tree in chain(loader.trees, self._by_tree):
            entry = tree.entries.get(binary.path)
            if isinstance(entry, Binary) and entry.for_target(binary.target) is binary:
                if tree not in self._owners:
                    self._owners[tree] = {f: p for p in self._by_tree[tree] for f in p.files}
                return self._owners[tree].get(binary.path)
        return None

    def loader(self, package: Package) -> Loader:
        if package.installed:
            layers = trees = [package.tree, *self._shared_prefixes]
        elif package.origin is Origin.CONDA:
            layers = trees = [
                *_trees([package, *self.closure(package).given]),
                *self._shared_prefixes,
            ]
        elif package.origin is Origin.SPACK:
            layers = [package.tree]
            trees = [*_trees([package, *self.closure(package).given]), *self._shared_prefixes]
        else:
            together = self._plain if package.origin is Origin.PLAIN else []
            layers = [package.tree, *together, *self._shared_prefixes]
            trees = [*layers, *self._loose, *self._prefixes]
        layers, trees = list(dict.fromkeys(layers)), list(dict.fromkeys(trees))
        own_toolchain = package.origin is Origin.CONDA
        kinds = frozenset(tag.kind for tag in package.wheel_tags)
        key = (*layers, own_toolchain, kinds)
        if key not in self._loaders:
            layout = Layout(layers, self._by_root, self._hashed_trees, self.libraries.paths)
            is_granted = partial(self._is_granted_to_wheel, kinds)
            self._loaders[key] = Loader(
                layout, trees, self.libraries, self.systems, own_toolchain, is_granted
            )
        return self._loaders[key]

    def _is_granted_to_wheel(self, kinds: frozenset[str], name: str) -> bool:
        if not kinds:
            return False
        wheels = self.systems.wheels
        is_allowed = any(name in wheels.allowed.get(kind, ()) for kind in kinds)
        return is_allowed or bool(wheels.interpreter.fullmatch(name))

    def load(self, binary: Binary, package: Package, loader: Loader) -> Load:
        """A library may be opened through any link to it, so the one that works best counts."""
        own = loader.layout.location(package.tree, binary.path)
        best = loader.load(binary, own)
        if binary.format is Format.ELF and not binary.is_program and _failures(best):
            for link in self._links_to(own, package.tree, loader.layout):
                best = min(best, loader.load(binary, link), key=_failures)
        return best

    def _links_to(self, location: str, tree: Tree, layout: Layout) -> list[str]:
        """One link from each other folder that has any."""
        if tree not in self._links:
            self._links[tree] = defaultdict(list)
            for path in tree.links:
                if ".so" in path:
                    target = layout.resolve(layout.location(tree, path)) or ""
                    self._links[tree][target.removeprefix(layout.root)].append(path)
        paths = self._links[tree].get(location.removeprefix(layout.root), ())
        links = {folder_of(link): link for link in (layout.location(tree, p) for p in paths)}
        return [link for folder, link in links.items() if folder != folder_of(location)]


def _parts_to_run(binary: Binary, subdirs: tuple[str, ...]) -> list[Binary]:
    """Of a universal file, the code for the package's own machines."""
    if subdirs and binary.format not in map(format_for, subdirs):
        return []
    parts = [binary, *binary.slices]
    native = [p for p in parts if any(runs_on(p.target, subdir) for subdir in subdirs)]
    # Windows packages carry launchers for other machines, to be copied there.
    return native if subdirs and binary.format is Format.PE else native or parts


def _trees(packages: Iterable[Package]) -> list[Tree]:
    return list(dict.fromkeys(package.tree for package in packages))


def _failures(load: Load) -> int:
    return sum(member.reach in (Reach.STRAY, Reach.ABSENT) for member in load.members)
