"""Which libraries a file loads, and from where."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from recipelint.knowledge.libraries import Libraries, Library, Supplier
from recipelint.loader.layout import Layout, folder_of
from recipelint.model.binaries import Binary, Corrupt, Target
from recipelint.model.packages import Tree

_ORIGIN = re.compile(r"\$(ORIGIN\b|\{ORIGIN\})")
_LIB = re.compile(r"\$(LIB\b|\{LIB\})")


class Reach(StrEnum):
    FOUND = "found"
    #: Not given, and the node's to supply.
    SYSTEM = "system"
    #: Given, but in no folder that the loader would search.
    STRAY = "stray"
    ABSENT = "absent"
    CORRUPT = "corrupt"


_Result = tuple[Reach, Binary | None, str]


@dataclass(eq=False, slots=True)
class Member:
    """One library in a load, or the file that the load starts from."""

    name: str
    reach: Reach
    binary: Binary | None = None
    #: The path that it was opened by, which is what `$ORIGIN` follows.
    location: str = ""
    #: The first file to ask for it.
    parent: Member | None = None
    known: Library | None = None
    #: Where the loader looks for what this file needs, and the part that it hands down.
    searched: tuple[str, ...] = ()
    inherited: tuple[str, ...] = ()

    @property
    def needer(self) -> Binary | None:
        return self.parent.binary if self.parent else None

    @property
    def chain(self) -> tuple[str, ...]:
        """The root's path, then each name that was asked for on the way here."""
        names = []
        member = self
        while member.parent:
            names.append(member.name)
            member = member.parent
        return (member.name, *reversed(names))


@dataclass(eq=False)
class Load:
    root: Binary
    #: In the loader's order, the root first.
    members: list[Member] = field(default_factory=list)
    by_name: dict[str, Member] = field(default_factory=dict)
    by_file: dict[object, Member] = field(default_factory=dict)

    @property
    def binaries(self) -> Iterator[Binary]:
        return (member.binary for member in self.members if member.binary)

    @property
    def steps(self) -> int:
        """What it took to work out, counting a library as ten look-ups."""
        return 10 * len(self.members) + sum(len(binary.needed) for binary in self.binaries)

    def holds(self, binary: Binary) -> bool:
        return _file(binary) in self.by_file

    def add(self, member: Member) -> None:
        """A file that is reached under a second name is not loaded again."""
        binary = member.binary
        first = self.by_file.setdefault(_file(binary), member) if binary else member
        if first is member:
            self.members.append(member)
        if member.parent:
            self.by_name[member.name] = first
        if binary and binary.soname:
            self.by_name.setdefault(binary.soname, first)


def _file(binary: Binary) -> object:
    return binary.identity or binary


class Loader:
    """`trees` are looked through for a library that the search misses, so that the load goes on."""

    def __init__(
        self, layout: Layout, trees: Sequence[Tree], libraries: Libraries, own_toolchain: bool
    ) -> None:
        self.layout = layout
        self.trees = trees
        self._libraries = libraries
        self._from_node = {Supplier.LIBC, Supplier.DRIVER, Supplier.SYSTEM}
        if not own_toolchain:
            self._from_node.add(Supplier.TOOLCHAIN)
        self._folders: dict[tuple[tuple[str, ...], str], tuple[str, ...]] = {}
        self._results: dict[object, dict[str, _Result]] = defaultdict(dict)

    def load(self, root: Binary, location: str) -> Load:
        load = Load(root)
        known = self._libraries.named(root.soname)
        load.add(Member(root.path, Reach.FOUND, root, location, known=known))
        for member in load.members:  # Grows as it goes: the loader works breadth first.
            if binary := member.binary:
                self._set_search_path(member, binary)
                key = (binary.target, member.searched, folder_of(member.location))
                results = self._results[key]
                for name in binary.needed:
                    if name not in load.by_name:
                        if name not in results:
                            results[name] = self._search(name, member, binary.target)
                        reach, found, where = results[name]
                        known = self._libraries.named(name)
                        load.add(Member(name, reach, found, where, member, known))
        return load

    def _set_search_path(self, member: Member, binary: Binary) -> None:
        """A RUNPATH serves only its own file, and shuts out the RPATHs of those that led to it."""
        key = (binary.search_path, folder_of(member.location))
        if key not in self._folders:
            folders = (self.expand(entry, member.location) for entry in binary.search_path)
            self._folders[key] = tuple(dict.fromkeys(f for f in folders if f is not None))
        own = self._folders[key]
        above = member.parent.inherited if member.parent else ()
        if binary.runpath is not None:
            member.searched, member.inherited = own, above
        else:
            both = own if own == above else tuple(dict.fromkeys(own + above))
            member.searched = member.inherited = both

    def expand(self, entry: str, location: str) -> str | None:
        """A search path's entry as a resolved folder; None if it depends on the working one."""
        path = _substituted(entry, location)
        if not path.startswith("/"):
            return None
        resolved = self.layout.resolve(path)
        return path if resolved is None else resolved

    def _search(self, name: str, needer: Member, target: Target) -> _Result:
        paths: Iterable[str] = self.layout.holding(name, needer.searched)
        if "/" in name:
            path = _substituted(name, needer.location)
            paths = [path] if path.startswith("/") else []
        for path in paths:
            entry = self.layout.entry(path)
            if isinstance(entry, Corrupt):
                return Reach.CORRUPT, None, path
            if isinstance(entry, Binary) and entry.target == target:
                return Reach.FOUND, entry, path
        known = self._libraries.named(name)
        if known and known.supplier in self._from_node:
            return Reach.SYSTEM, None, ""
        for path in self.layout.elsewhere(name.rpartition("/")[2], self.trees, needer.location):
            entry = self.layout.entry(path)
            if isinstance(entry, Binary) and entry.target == target:
                return Reach.FOUND if self._is_searched(path, entry) else Reach.STRAY, entry, path
        return Reach.ABSENT, None, ""

    def _is_searched(self, location: str, binary: Binary) -> bool:
        """In the system's own folders, or in a staged copy of /usr."""
        staged = f"/{binary.path}" if binary.path.startswith("usr/") else location
        return bool(self._libraries.paths.system.search(folder_of(staged)))


def _substituted(entry: str, location: str) -> str:
    if "$" not in entry:
        return entry
    return _LIB.sub("lib", _ORIGIN.sub(lambda _: folder_of(location), entry))
