"""What a build log says, reduced to the few lines that matter."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from recipelint.model.builds import Build
from recipelint.model.flags import Call, Tool
from recipelint.model.places import Gap, Place

#: Values that leave it to the configuring step whether a feature is on.
IF_FOUND = ("auto", "check", "maybe", "detect", "guess")

_WORD = re.compile(r"(?:lib(?!rar|s(?![a-z0-9+])))?([a-z0-9+]+)")
_FILLER = frozenset({"support", "library", "libraries", "enable", "enabled", "use", "with"})


class Line(NamedTuple):
    """A line without its colours, timestamp and margin."""

    text: str
    at: Place


class LinkError(NamedTuple):
    """The libraries that one link could not find, or the symbols that it could not resolve."""

    names: tuple[str, ...]
    line: Line
    target: str = ""
    #: The -L and -l words of the link command, if the log shows it.
    searched: tuple[str, ...] = ()
    #: The library that the linker itself blames: one not named, or one needed and not found.
    unnamed: str = ""
    unreached: str = ""
    #: Whether it was one of configure's trial links, whose failure was an answer and no fault.
    is_probe: bool = False


class Rejected(NamedTuple):
    """An option that the tool did not know or did not use, by its `Flag.key`."""

    tool: Tool
    key: str
    line: Line
    fatal: bool = False


class NotFound(NamedTuple):
    """A CMake variable that is NOTFOUND, and the target that uses it."""

    name: str
    line: Line
    target: str = ""


class Verdict(NamedTuple):
    """An answer about a feature: `final` for a summary or a decision, else one test's result."""

    feature: str
    on: bool
    final: bool
    line: Line


class CacheEntry(NamedTuple):
    kind: str
    value: str
    line: Line


@dataclass(frozen=True)
class Log:
    path: str
    calls: tuple[Call, ...] = ()
    missing_libraries: tuple[LinkError, ...] = ()
    undefined_symbols: tuple[LinkError, ...] = ()
    rejected: tuple[Rejected, ...] = ()
    not_found: tuple[NotFound, ...] = ()
    #: In the order of the log.
    verdicts: tuple[Verdict, ...] = ()
    cache: Mapping[str, CacheEntry] = field(default_factory=dict)
    #: The conda variants that it names.
    variants: tuple[str, ...] = ()
    gaps: tuple[Gap, ...] = ()
    #: The first fatal message of configure, CMake or Meson.
    stop: Line | None = None


@dataclass(frozen=True)
class LoggedBuild:
    """A log, and the builds that it may be the log of; none if no recipe was given."""

    log: Log
    builds: tuple[Build, ...]
    #: The real calls, which another log of the same build may have shown.
    calls: tuple[Call, ...]
    #: The text of the builds' recipes.
    sources: Mapping[str, str] = field(default_factory=dict)


def words_in(text: str) -> list[str]:
    """`libFoo_LIBRARY` is `foo` and `library`."""
    return _WORD.findall(text.lower())


def feature_key(text: str) -> str:
    """What `--with-foo-bar`'s `foo-bar` and a summary's `Foo Bar support` have in common."""
    return "".join(word for word in words_in(text) if word not in _FILLER).removesuffix("toolkit")
