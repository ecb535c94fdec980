"""Which libraries a file loads, and from where."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from recipelint.knowledge.libraries import Libraries
from recipelint.knowledge.systems import Systems
from recipelint.loader.layout import Layout, folder_of
from recipelint.loader.members import Load, Member, Reach
from recipelint.loader.searches import Dyld, Glibc, Search, Windows
from recipelint.model.binaries import Binary, Corrupt, Format, Target, file_name
from recipelint.model.packages import Tree

__all__ = ["Load", "Loader", "Member", "Reach"]

_SEARCHES: dict[Format, type[Search]] = {Format.ELF: Glibc, Format.MACHO: Dyld, Format.PE: Windows}
_Result = tuple[Reach, Binary | None, str]


class Loader:
    """`trees` are looked through for a library that the search misses, so that the load goes on.

    `is_granted` tells which further libraries the package may take from the machine.
    """

    def __init__(
        self,
        layout: Layout,
        trees: Sequence[Tree],
        libraries: Libraries,
        systems: Systems,
        own_toolchain: bool,
        is_granted: Callable[[str], bool],
    ) -> None:
        self.layout = layout
        self.trees = trees
        self._is_granted = is_granted
        self._searches = {
            kind: search(layout, trees, libraries, systems, own_toolchain)
            for kind, search in _SEARCHES.items()
        }
        self._folders: dict[object, tuple[str, ...]] = {}
        self._results: dict[object, dict[str, _Result]] = defaultdict(dict)

    def load(self, root: Binary, location: str) -> Load:
        search = self._searches[root.format]
        home = search.home(root, location)
        load = Load(root)
        load.add(Member(root.path, Reach.FOUND, root, location, known=search.known(root.soname)))
        for member in load.members:  # Grows as it goes: the loader works breadth first.
            if binary := member.binary:
                self._set_search_path(member, binary, home)
                key = (binary.target, member.searched, folder_of(member.location), home)
                results = self._results[key]
                for name in binary.needed:
                    if name not in load.by_name:
                        if name not in results:
                            results[name] = self._search(name, member, binary.target, home)
                        reach, found, where = results[name]
                        load.add(Member(name, reach, found, where, member, search.known(name)))
        return load

    def _set_search_path(self, member: Member, binary: Binary, home: str) -> None:
        """A RUNPATH serves only its own file, and shuts out the RPATHs of those that led to it."""
        key = (binary.format, binary.search_path, folder_of(member.location), home)
        if key not in self._folders:
            folders = self._searches[binary.format].own_folders(binary, member.location, home)
            self._folders[key] = tuple(dict.fromkeys(folders))
        own = self._folders[key]
        above = member.parent.inherited if member.parent else ()
        if binary.runpath is not None:
            member.searched, member.inherited = own, above
        else:
            both = own if own == above else tuple(dict.fromkeys(own + above))
            member.searched = member.inherited = both

    def expand(self, entry: str, binary: Binary, location: str) -> str | None:
        """A search path's entry as a resolved folder; None if it depends on the working one."""
        search = self._searches[binary.format]
        return next(search.folders(entry, location, search.home(binary, location)), None)

    def _search(self, name: str, needer: Member, target: Target, home: str) -> _Result:
        search = self._searches[target.format]
        for path in search.candidates(name, needer, home):
            entry = self.layout.entry(path)
            if isinstance(entry, Binary):
                if found := entry.for_target(target):
                    return Reach.FOUND, found, search.opened_as(path)
            elif isinstance(entry, Corrupt) or (entry is not None and search.stops_at_any_file):
                return Reach.CORRUPT, None, path
        if search.is_from_system(name, needer) or self._is_granted(name):
            return Reach.SYSTEM, None, ""
        for path in self.layout.elsewhere(file_name(name), self.trees, needer.location):
            entry = self.layout.entry(path)
            if isinstance(entry, Binary) and (found := entry.for_target(target)):
                is_found = search.also_looks_in(name, path, found, needer)
                return Reach.FOUND if is_found else Reach.STRAY, found, search.opened_as(path)
        return Reach.ABSENT, None, ""
