"""The libraries that one file loads."""

from __future__ import annotations

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct, field

from recipelint.knowledge.libraries import Library
from recipelint.model.binaries import Binary, is_anchored


class Reach(StrEnum):
    FOUND = "found"
    #: Not given, and the node's to supply.
    SYSTEM = "system"
    #: Given, but in no folder that the loader would search.
    STRAY = "stray"
    ABSENT = "absent"
    #: The search ends at a file that cannot be loaded.
    CORRUPT = "corrupt"


class Member(Struct, eq=False):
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
    def is_path(self) -> bool:
        """Whether it is asked for by a fixed path, and not searched for."""
        return "/" in self.name and not is_anchored(self.name)

    @property
    def is_optional(self) -> bool:
        """Whether the load goes on without it, or without a library that led to it."""
        member = self
        while member.parent and member.needer:
            if member.name in member.needer.optional:
                return True
            member = member.parent
        return False

    @property
    def chain(self) -> tuple[str, ...]:
        """The root's path, then each name that was asked for on the way here."""
        names = []
        member = self
        while member.parent:
            names.append(member.name)
            member = member.parent
        return (member.name, *reversed(names))


class Load(Struct, eq=False):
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
