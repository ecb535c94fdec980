"""What `flags` shows: each variant's final arguments, or how they changed."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.findings import Failure
from recipelint.model.places import Gap, Place
from recipelint.model.switches import SwitchVerdict


class Argument(NamedTuple):
    """A flag or a word of the environment, in printable form."""

    text: str
    at: Place
    #: When it is passed, for people; empty if whenever the call is made.
    condition: str
    #: Whether all of it was read, apart from symbols such as `$PREFIX`.
    is_known: bool


class ListedCall(NamedTuple):
    tool: str
    at: Place
    condition: str
    flags: tuple[Argument, ...]
    environment: tuple[Argument, ...]


class ListedBuild(NamedTuple):
    """One package, for all of its variants that pass the same arguments."""

    recipe: str
    name: str
    variants: tuple[str, ...]
    calls: tuple[ListedCall, ...]
    gaps: tuple[Gap, ...]


class ChangeKind(StrEnum):
    """The most alarming first."""

    LOST = "lost"
    CHANGED = "changed"
    GAINED = "gained"


class Change(NamedTuple):
    before: Argument | None
    after: Argument | None
    #: Whether a feature that was turned on no longer is.
    turns_off: bool
    in_environment: bool

    @property
    def kind(self) -> ChangeKind:
        if self.before and self.after:
            return ChangeKind.CHANGED
        return ChangeKind.LOST if self.before else ChangeKind.GAINED


class ChangedBuild(NamedTuple):
    """One package, for all of its variants whose arguments changed in the same way."""

    recipe: str
    name: str
    variants: tuple[str, ...]
    changes: tuple[Change, ...]
    #: For each variant that is new or renamed, the one at the base that it was held against.
    compared_with: tuple[tuple[str, str], ...] = ()


class RemovedBuild(NamedTuple):
    recipe: str
    name: str
    variants: tuple[str, ...]
    #: The flags for options that no remaining variant sets that way.
    lost: tuple[Argument, ...]


@dataclass
class Listing:
    """Has `builds`, or with a base `changed` and `removed`."""

    base: str | None = None
    builds: list[ListedBuild] = field(default_factory=list)
    changed: list[ChangedBuild] = field(default_factory=list)
    removed: list[RemovedBuild] = field(default_factory=list)
    #: What could not be read, apart from the gaps of the listed builds.
    gaps: list[Gap] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)
    #: With built files, what they say of each switch.
    switches: list[SwitchVerdict] | None = None
