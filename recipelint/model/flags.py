"""Arguments to configure, CMake and Meson, and the calls that pass them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct

from recipelint.model.conditions import ALWAYS, Condition, all_of, any_of, opaque
from recipelint.model.meanings import Meaning, State, Tool, meaning_of
from recipelint.model.places import Place
from recipelint.model.text import Text, has_hole, literal_prefix

__all__ = ["Call", "Flag", "State", "Tool", "last_by_key"]


class Flag(Struct, frozen=True):
    """One argument as the tool gets it; readers join `-D X=1` into one.

    A word of the environment and a Spack variant have no `tool`.
    """

    text: Text
    at: Place
    when: Condition = ALWAYS
    tool: Tool | None = None

    @property
    def meaning(self) -> Meaning:
        return meaning_of(self.text.marked, self.tool)

    @property
    def name(self) -> str:
        return meaning_of(self.text.marked, self.tool).name

    @property
    def key(self) -> str:
        return meaning_of(self.text.marked, self.tool).key

    @property
    def option(self) -> str:
        return meaning_of(self.text.marked, self.tool).option

    @property
    def value(self) -> Text | None:
        return meaning_of(self.text.marked, self.tool).value

    @property
    def state(self) -> State:
        return meaning_of(self.text.marked, self.tool).state

    @property
    def is_blank(self) -> bool:
        """Whether nothing follows its `=`."""
        return self.value is not None and not self.value

    @property
    def is_unknown(self) -> bool:
        """Whether its name could not be read."""
        return self.text.has_hole and has_hole(self.name)

    def could_be(self, key: str) -> bool:
        """Whether a flag with an unread name might be the one with this key."""
        if not self.is_unknown:
            return False
        start = literal_prefix(self.key)
        return key.startswith(start) or start in ("--without", "--disable")

    def __str__(self) -> str:
        return str(self.text)


class Call(Struct, frozen=True, dict=True):
    """One configuring run of a tool. Each flag's condition includes the call's own.

    `environment` holds what the tool inherits, as `NAME=word` for each word of a variable.
    """

    tool: Tool
    at: Place
    flags: tuple[Flag, ...]
    when: Condition = ALWAYS
    environment: tuple[Flag, ...] = ()
    #: Whether it is a `Configure` or `bootstrap`, or is run by Perl or Python: none of Autoconf's.
    is_handwritten: bool = False

    @cached_property
    def unknown_flags(self) -> tuple[Flag, ...]:
        return tuple(flag for flag in self.flags if flag.is_unknown)

    def settings(self, key: str) -> list[tuple[Flag, Condition]]:
        """Each flag for an option, with the condition under which it has the last word."""
        found: list[tuple[Flag, Condition]] = []
        later: list[Condition] = []
        for flag in reversed(self.flags):
            if flag.key == key:
                found.append((flag, flag.when & ~any_of(later)))
                later.append(flag.when)
            elif flag.could_be(key):
                later.append(_is_really(flag, key))
        return found[::-1]

    def lacks(self, key: str) -> Condition:
        """When the call is made without any flag for the option."""
        named = (~flag.when for flag in self.flags if flag.key == key)
        hidden = (~_is_really(flag, key) for flag in self.unknown_flags if flag.could_be(key))
        return all_of((self.when, *named, *hidden))


def last_by_key(flags: Iterable[Flag]) -> dict[str, Flag]:
    """The last flag for each option, which is the one that a tool heeds."""
    return {flag.key: flag for flag in flags}


def _is_really(flag: Flag, key: str) -> Condition:
    return flag.when & opaque(f"{flag} holds {key}")
