"""Which of a project's components its flags make plugins, and which they put into the core."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from typing import NamedTuple

from msgspec import Struct

from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, Condition, any_of, opaque
from recipelint.model.criteria import Criterion, Situation, any_holds, value_of
from recipelint.model.findings import Severity
from recipelint.model.flags import Call, Flag


class Fate(Enum):
    PLUGIN = auto()
    #: A flag turns plugins off altogether.
    NO_PLUGINS = auto()
    LISTED_STATIC = auto()
    LEFT_OUT = auto()
    NOT_BY_DEFAULT = auto()


class Placement(NamedTuple):
    """`cause` is the flag that decides it, or None if the project's default does."""

    fate: Fate
    cause: Flag | None
    when: Condition


class Components(Struct, frozen=True):
    """Components, each named `framework-component`, that are built together and need `library`."""

    names: tuple[str, ...]
    versions: str
    situation: Situation
    library: str
    #: They are plugins without being listed if any of these holds.
    by_default: tuple[Criterion, ...]
    #: How bad it is to have them in the core; None if that is a matter of taste.
    severity: Severity | None
    fix: str
    source: str


class Plugins(Struct, frozen=True):
    plugin_list: str
    static_list: str
    skip_list: str
    off_when: tuple[Criterion, ...]
    #: A plugin's path as a glob, and the symbol by which it shows inside a library.
    file: str
    symbol: str
    groups: tuple[Components, ...]

    def wanted(self, build: Build, call: Call) -> Iterator[tuple[Components, Flag, Condition]]:
        """Each group that the call may build, the flag that asks for it, and when."""
        for group in self.groups:
            for flag, passed, rest in group.situation.arises(build, call):
                yield group, flag, build.version_in(group.versions) & passed & rest

    def listed(self, call: Call) -> Iterator[tuple[Components, Flag, Condition]]:
        """Like `wanted`, for the components that the list of plugins names one by one."""
        for flag, items, when in _lists(call, self.plugin_list):
            if flag and items:
                names = tuple(item for item in items if "-" in item)
                yield Components(names, ":", Situation(()), "", (), None, "", ""), flag, when

    def skips(self, name: str, call: Call) -> Condition:
        """When the component is not built at all."""
        return any_of(
            when & opaque(f"{flag} lists {name}") if items is None else when
            for flag, items, when in _lists(call, self.skip_list)
            if items is None or covers(items, name)
        )

    def placements(
        self, name: str, group: Components, build: Build, call: Call
    ) -> Iterator[Placement]:
        """What becomes of one component. Where a list is unread, no placement is definite."""
        built = ~self.skips(name, call)
        for criterion in self.off_when:
            for switch, when in criterion.flags(call):
                yield Placement(Fate.NO_PLUGINS, switch, built & when)
        allowed = built & ~any_holds(self.off_when, build, call)
        by_default = any_holds(group.by_default, build, call)
        for flag, items, listed in _lists(call, self.plugin_list):
            if items is None:
                continue
            if flag is None:
                yield Placement(Fate.NOT_BY_DEFAULT, None, allowed & listed & ~by_default)
                items, listed = (name,), listed & by_default
            if not (rank := _rank(name, items)):
                yield Placement(Fate.LEFT_OUT, flag, allowed & listed)
                continue
            for rival, static, when in _lists(call, self.static_list):
                if static is None:
                    continue
                if _rank(name, static) >= rank:
                    yield Placement(Fate.LISTED_STATIC, rival, allowed & listed & when)
                else:
                    yield Placement(Fate.PLUGIN, flag, allowed & listed & when)


def items_of(flag: Flag) -> tuple[str, ...]:
    return tuple(item for item in re.split(r"[\s,:]+", value_of(flag)) if item not in ("", "no"))


def covers(items: Iterable[str], name: str) -> bool:
    return _rank(name, items) > 0


def identifier(name: str) -> str:
    return name.replace("-", "_")


def _lists(call: Call, key: str) -> Iterator[tuple[Flag | None, tuple[str, ...] | None, Condition]]:
    """Each list that an option may end up with: its flag, its items if they were read, and when."""
    if not key:
        yield None, (), ALWAYS
        return
    yield None, (), call.lacks(key)
    for flag, when in call.settings(key):
        if flag.is_blank:
            yield None, (), when
        else:
            yield flag, items_of(flag) if flag.text.literal else None, when
    for flag in call.unknown_flags:
        if flag.could_be(key):
            yield flag, None, flag.when & opaque(f"{flag} holds {key}")


def _rank(name: str, items: Iterable[str]) -> int:
    """A component outranks its framework, which outranks everything; 0 if it is not listed."""
    listed = {identifier(item) for item in items}
    if identifier(name) in listed:
        return 3
    if name.partition("-")[0] in listed:
        return 2
    return 1 if listed & {"yes", "all"} else 0
