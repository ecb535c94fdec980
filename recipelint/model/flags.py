"""Arguments to configure, CMake and Meson, and the calls that pass them."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from recipelint.model.conditions import ALWAYS, Condition, all_of, any_of, opaque
from recipelint.model.places import Place
from recipelint.model.text import PLACEHOLDER, has_hole, is_literal, literal_prefix, show

_POLAR = re.compile(r"--(with|without|enable|disable)-(.*)", re.DOTALL)
_POSITIVE = {"without": "with", "disable": "enable"}
_FALSE = frozenset({"", "0", "off", "no", "false", "n", "ignore", "notfound", "disabled"})


class Tool(StrEnum):
    CONFIGURE = "configure"
    CMAKE = "cmake"
    MESON = "meson"


class Parts(NamedTuple):
    name: str
    key: str
    option: str
    value: str | None
    state: bool | None


@lru_cache(maxsize=8192)
def split_flag(text: str) -> Parts:
    name, equals, rest = text.partition("=")
    value = rest if equals else None
    if polar := _POLAR.fullmatch(name):
        verb, option = polar.groups()
        key = f"--{_POSITIVE.get(verb, verb)}-{option}"
        if verb in _POSITIVE:
            return Parts(name, key, option, value, False)
        unknown = has_hole(rest) and PLACEHOLDER.sub("", rest) in "no0"
        return Parts(name, key, option, value, None if unknown else rest not in ("no", "0"))
    if not name.startswith("-D"):
        return Parts(name, name, name.lstrip("-"), value, None)
    # A CMake type goes; the name after a Meson subproject's colon stays.
    name = re.sub(r"(:([A-Z]*|Bool|bool|String|string))+$", "", name)
    word = rest.strip().lower()
    state = None if value is None or has_hole(word) or word == "auto" else word not in _FALSE
    return Parts(name, name, name[2:], value, state)


@dataclass(frozen=True, slots=True)
class Flag:
    """One argument as the tool gets it; readers join `-D X=1` into one. See `model.text`."""

    text: str
    at: Place
    when: Condition = ALWAYS

    @property
    def name(self) -> str:
        """`--without-cuda` or `-DUSE_CUDA`: no type and no value."""
        return split_flag(self.text).name

    @property
    def key(self) -> str:
        """The name in its positive form, shared by the flags that override one another."""
        return split_flag(self.text).key

    @property
    def option(self) -> str:
        """`cuda` or `USE_CUDA`."""
        return split_flag(self.text).option

    @property
    def value(self) -> str | None:
        return split_flag(self.text).value

    @property
    def state(self) -> bool | None:
        """Whether it turns its option on or off; None if that is unknown or it does neither."""
        return split_flag(self.text).state

    @property
    def is_unknown(self) -> bool:
        """Whether its name could not be read."""
        return has_hole(self.name)

    def could_be(self, key: str) -> bool:
        """Whether a flag with an unread name might be the one with this key."""
        if is_literal(self.name) or not self.is_unknown:
            return False
        start = literal_prefix(self.key)
        return key.startswith(start) or start in ("--without", "--disable")

    def __str__(self) -> str:
        return show(self.text)


@dataclass(frozen=True)
class Call:
    """One configuring run of a tool. Each flag's condition includes the call's own.

    `environment` holds what the tool inherits, as `NAME=word` for each word of a variable.
    """

    tool: Tool
    at: Place
    flags: tuple[Flag, ...]
    when: Condition = ALWAYS
    environment: tuple[Flag, ...] = ()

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


def _is_really(flag: Flag, key: str) -> Condition:
    return flag.when & opaque(f"{flag} holds {key}")
