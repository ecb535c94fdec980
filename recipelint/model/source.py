"""What an upstream source tree declares."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct, field

from recipelint.model.axes import VERSION
from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, Condition, one_of
from recipelint.model.flags import Tool
from recipelint.model.places import Gap, Place
from recipelint.model.versions import version_key
from recipelint.model.wants import System, Wants


class Declared(Struct, frozen=True, eq=False):
    """The options of one tool, by `option_key`."""

    options: Mapping[str, Place] = field(default_factory=dict)
    #: Not declared, but read somewhere, so that passing one has an effect.
    read: frozenset[str] = frozenset()
    #: Names put together when the tool runs, with `*` for what is not known of them.
    computed: Mapping[str, Place] = field(default_factory=dict)
    #: Macros, modules and packages from outside that bring options of their own.
    uses: frozenset[str] = frozenset()
    #: Parts that are not there, and could declare any option.
    gaps: tuple[Gap, ...] = ()


class DroppedFlags(Struct, frozen=True):
    """Targets that link `$(<prefix>_LIBS)` without the `$(<prefix>_LDFLAGS)` that goes with it."""

    prefix: str
    targets: tuple[str, ...]
    at: Place
    #: The options that make configure fill those variables.
    switches: frozenset[str]


class Source(Struct, frozen=True, dict=True):
    path: str
    #: Only the tools that the tree has files for.
    declared: Mapping[Tool, Declared]
    dropped: tuple[DroppedFlags, ...] = ()
    #: What its name and its build files give as its version.
    versions: tuple[str, ...] = ()
    file_count: int = 0
    #: By the project's folder, which is `.` for the top.
    wants: Mapping[tuple[System, str], Wants] = field(default_factory=dict)
    #: The folders that have each system's build file.
    projects: Mapping[System, frozenset[str]] = field(default_factory=dict)
    #: The text of its build files; none if a part of the source is missing.
    texts: tuple[str, ...] = ()

    @cached_property
    def folded_text(self) -> str:
        return "\n".join(self.texts).lower()


class SourcedBuild(Struct, frozen=True, dict=True):
    source: Source
    build: Build
    #: False for a recipe of an older Spack, which gives every build its compilers.
    declares_languages: bool = True
    #: The folders that a Spack recipe names for its base class to build; None if it computes one.
    folders: Mapping[System, str | None] = field(default_factory=dict)

    @cached_property
    def versions(self) -> list[Condition]:
        """One condition for each version of the recipe that the source may be of."""
        space = self.build.space
        if VERSION not in space.axes:
            return [ALWAYS]
        allowed = [v for v in space.axes[VERSION].values if space.possible(one_of(VERSION, [v]))]
        stated = {version_key(version) for version in self.source.versions}
        matching = [version for version in allowed if version_key(version) in stated]
        return [one_of(VERSION, [version]) for version in matching[:1] or allowed]

    def possible(self, when: Condition) -> bool:
        return any(self.build.space.possible(when & version) for version in self.versions)

    def label(self, when: Condition) -> str | None:
        """A variant or spec in which it holds, whichever of those versions the source is."""
        labels = [self.build.label(when & version) for version in self.versions]
        return labels[0] if labels and all(labels) else None


def option_key(key: str) -> str:
    """configure takes `-`, `_`, `.` and `+` in an option's name for the same."""
    return "--" + re.sub(r"[_.+]", "-", key[2:]) if key.startswith("--") else key
