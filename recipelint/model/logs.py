"""What a build log says, reduced to the few lines that matter."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct, field

from recipelint.model.builds import Build
from recipelint.model.chain import Ecosystem
from recipelint.model.flags import Call, Tool
from recipelint.model.places import Gap
from recipelint.model.stops import Line, Stop

if TYPE_CHECKING:
    from recipelint.model.shell import Command

_WORD = re.compile(r"(?:lib(?!rar|s(?![a-z0-9+])))?([a-z0-9+]+)")
_LOCATION = re.compile(r"(\w+?)_(?:LIBRARY(?:_RELEASE)?|INCLUDE_DIR)")
_FILLER = frozenset({"support", "library", "libraries", "enable", "enabled", "use", "with"})


class LinkError(Struct, frozen=True):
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


class Rejected(Struct, frozen=True):
    """An option that the tool did not know or did not use, by its `Flag.key`."""

    tool: Tool
    key: str
    line: Line
    fatal: bool = False


class NotFound(Struct, frozen=True):
    """A CMake variable that is NOTFOUND, and the target that uses it."""

    name: str
    line: Line
    target: str = ""


class Verdict(Struct, frozen=True):
    """An answer about a feature: `final` for a summary or a decision, else one test's result."""

    feature: str
    on: bool
    final: bool
    line: Line
    #: The name as the log spells it, and where the thing was found if the log says so.
    subject: str = ""
    path: str = ""


class CacheEntry(Struct, frozen=True):
    kind: str
    value: str
    line: Line


class Subject(Struct, frozen=True):
    """What a section of a log is the build of."""

    ecosystem: Ecosystem | None = None
    #: A Spack package, or the outputs of a conda recipe.
    names: tuple[str, ...] = ()
    version: str = ""
    #: Whether only the name of a build folder says so.
    is_inferred: bool = False
    #: `linux`, `osx` or `win`, if the lines on which it stopped show that.
    system: str = ""


class Log(Struct, frozen=True):
    """One build: a whole file, or its section for one package or variant."""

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
    subject: Subject = Subject()
    stop: Stop | None = None
    #: For the Spack packages whose prefix the file shows, whether each is an external.
    externals: Mapping[str, bool] = field(default_factory=dict)

    @property
    def has_failed(self) -> bool:
        return self.stop is not None and self.stop.is_certain

    @property
    def cached_paths(self) -> list[Verdict]:
        """Where CMake's cache says that each package's libraries and headers are."""
        return [
            Verdict(feature_key(found[1]), True, False, entry.line, found[1], entry.value)
            for name, entry in self.cache.items()
            if (found := _LOCATION.fullmatch(name)) and "/" in entry.value
        ]


class LoggedBuild(Struct, frozen=True):
    """A log, and the builds that it may be the log of; none if no recipe was given."""

    log: Log
    builds: tuple[Build, ...]
    #: The real calls, which another log of the same build may have shown.
    calls: tuple[Call, ...]
    #: The text of the builds' recipes.
    sources: Mapping[str, str] = field(default_factory=dict)
    #: What each conda build's script runs, by the build's name and variant.
    commands: Mapping[tuple[str, str], Sequence[Command]] = field(default_factory=dict)

    def commands_of(self, build: Build) -> Sequence[Command]:
        return self.commands.get((build.name, build.variant), ())

    @property
    def ecosystem(self) -> Ecosystem | None:
        return Ecosystem.of(self.builds[0]) if self.builds else self.log.subject.ecosystem


def words_in(text: str) -> list[str]:
    """`libFoo_LIBRARY` is `foo` and `library`."""
    return _WORD.findall(text.lower())


def feature_key(text: str) -> str:
    """What `--with-foo-bar`'s `foo-bar` and a summary's `Foo Bar support` have in common."""
    return "".join(word for word in words_in(text) if word not in _FILLER).removesuffix("toolkit")
