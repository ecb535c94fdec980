"""Which programs and libraries load a plugin, and so supply its symbols."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from recipelint.knowledge.libraries import Host, Libraries, Library
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Reach
from recipelint.loader.symbols import not_matched
from recipelint.model.binaries import Binary, file_name, library_key
from recipelint.model.packages import Package

_SHORTEST_TELLING_NAME = 3

#: What some hosts load: the given files' symbols, and the known libraries that are not given.
_Supply = tuple[set[str], set[Library]]


def host_of(binary: Binary, libraries: Libraries) -> Host | None:
    """The kind of program that it is a plugin for, going by its entry point."""
    names = list(binary.exported())
    return next((host for host in libraries.hosts if any(map(host.entry.fullmatch, names))), None)


def is_extension(binary: Binary, libraries: Libraries) -> bool:
    """Whether it is for a host whose symbols are all known, such as an interpreter."""
    host = None if binary.is_program else host_of(binary, libraries)
    return host is not None and host.symbols is not None


class Hosts:
    def __init__(self, built: Built) -> None:
        self._built = built
        self._symbols = built.site.symbols
        self._supplies: dict[Package, _Supply] = {}
        self._folders: dict[Package, set[str]] = {}

    def not_from_own(self, missing: set[str]) -> set[str]:
        """Those that the package's own hosts do not supply."""
        return _left(missing, self._own)

    @cached_property
    def _own(self) -> _Supply:
        """One that opens plugins itself supplies all that it loads. A plugin may be one too.

        One that could only do so through a dependency is taken to supply its own package's symbols.
        """
        built = self._built
        loads = [x for b, x in built.loads.items() if not built.is_plugin(b) or b.opens_plugins]
        openers = {binary for binary in built.loads if binary.opens_plugins}
        served, unseen = self._supply(x for x in loads if not openers.isdisjoint(x.binaries))
        helped = {b for x in loads if self._may_open(x) for b in x.binaries if b in built.loads}
        return served.union(*map(self._symbols.served_by, helped)), unseen

    def not_from_other_plugins(self, missing: set[str]) -> set[str]:
        """A host that opens plugins with RTLD_GLOBAL lets each see what the others have loaded."""
        built = self._built
        if not any(binary.opens_plugins for binary in built.loads):
            return missing
        return _left(missing, self._supply(x for b, x in built.loads.items() if built.is_plugin(b)))

    def not_from_others(self, plugin: Binary, missing: set[str]) -> set[str]:
        """Those that no other package supplies of which something shows that it opens the file."""
        for package in self._beside:
            if missing and self._is_shown_to_open(package, plugin):
                if package not in self._supplies:
                    loads = filter(self._may_open, self._loads_of(package))
                    self._supplies[package] = self._supply(loads)
                missing = _left(missing, self._supplies[package])
        return missing

    @cached_property
    def from_programs_beside(self) -> set[str]:
        """A program exports symbols only for its plugins."""
        files = (b for package in self._beside for b in self._built.site.binaries_of(package))
        return set[str]().union(*(self._symbols.served_by(b) for b in files if b.is_program))

    @cached_property
    def _beside(self) -> list[Package]:
        built = self._built
        trees = built.loader.trees
        return [p for p in built.site.everyone if p.tree in trees and p is not built.package]

    def _is_shown_to_open(self, package: Package, plugin: Binary) -> bool:
        """The plugin lies in the package's folder or in one named for it, or it names the file."""
        folders = list(self._private_folders(plugin.path))
        if package not in self._folders:
            own = {folder_of(path) for path in package.files}
            self._folders[package] = {f for each in own for f in self._private_folders(f"{each}/")}
        if not self._folders[package].isdisjoint(folders):
            return True
        if package.has_metadata and package not in self._built.closure.given:
            return False
        openers = [b for b in self._built.site.binaries_of(package) if b.opens_plugins]
        keys = {library_key(name) for name in (package.name, *(b.name for b in openers))}
        starts = tuple(key for key in keys if len(key) >= _SHORTEST_TELLING_NAME)
        return any(library_key(file_name(folder)).startswith(starts) for folder in folders) or any(
            plugin.name in (opener.mentioned or ()) for opener in openers
        )

    def _private_folders(self, path: str) -> Iterator[str]:
        """From a file's own, up to one that many packages share."""
        shared = self._built.site.systems.contents.shared
        while (path := folder_of(path)) and not shared.search(path):
            yield path

    def _loads_of(self, package: Package) -> Iterator[Load]:
        site, loader = self._built.site, self._built.loader
        theirs = Built(package, site)
        for binary in theirs.binaries:
            if not theirs.is_plugin(binary) or binary.opens_plugins:
                yield site.load(binary, package, loader)

    def _may_open(self, load: Load) -> bool:
        return any(
            member.reach is Reach.ABSENT or (member.binary and member.binary.opens_plugins)
            for member in load.members
        )

    def _supply(self, loads: Iterable[Load]) -> _Supply:
        loads = list(loads)
        binaries = {binary for load in loads for binary in load.binaries}
        served = set[str]().union(*map(self._symbols.served_by, binaries))
        return served, {library for load in loads for library in self._symbols.unseen(load)}


def _left(missing: set[str], supply: _Supply) -> set[str]:
    return not_matched(missing.difference(supply[0]), supply[1])
