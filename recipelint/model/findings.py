"""What checks say, and the report that gathers it."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.places import Place


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"

    def at_least(self, other: Severity) -> bool:
        order = list(Severity)
        return order.index(self) <= order.index(other)


class Related(NamedTuple):
    message: str
    at: Place


@dataclass(frozen=True, slots=True)
class Finding:
    """A check leaves `rule` alone, and sets `severity` only to depart from its rule's."""

    message: str
    at: Place
    fix: str = ""
    related: tuple[Related, ...] = ()
    #: The conda variants affected, or an example Spack spec.
    variants: tuple[str, ...] = ()
    #: Files that load one another, outermost first.
    chain: tuple[str, ...] = ()
    severity: Severity | None = None
    rule: str = ""

    @property
    def level(self) -> Severity:
        return self.severity or Severity.WARNING


@dataclass(frozen=True, slots=True)
class Undecided:
    """A check that a gap blocked. The reason includes the remedy, if there is one."""

    reason: str
    at: Place
    rule: str = ""


class Failure(NamedTuple):
    """An input that could not be read."""

    path: str
    message: str


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    undecided: list[Undecided] = field(default_factory=list)
    errors: list[Failure] = field(default_factory=list)
    #: How much was read: `recipes`, `variants`, `elf_files` and the like.
    summary: Counter[str] = field(default_factory=Counter)
    #: The text of files that findings stand in.
    sources: dict[str, str] = field(default_factory=dict)

    def add(self, other: Report) -> None:
        self.findings += other.findings
        self.undecided += other.undecided
        self.errors += other.errors
        self.summary.update(other.summary)
        self.sources |= other.sources
