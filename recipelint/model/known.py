"""Findings that were there before: at the base of a pull request, or in a baseline."""

from __future__ import annotations

import re

from msgspec import Struct

from recipelint.model.findings import Finding, Report, Severity, Undecided
from recipelint.model.printable import printable

BASELINE_VERSION = 1
_NUMBER = re.compile(r"\d+(\.\d+)*")


def without_numbers(message: str) -> str:
    """A message may quote a version or a count, and a new one of those is no new fault."""
    return _NUMBER.sub("0", message)


class Known(Struct, frozen=True):
    """A finding or an undecided check without its line number, so that its line may move."""

    path: str
    rule: str
    message: str
    #: The text of its line, which tells apart findings that are otherwise alike.
    code: str
    #: None for an undecided check.
    severity: Severity | None

    @classmethod
    def of(cls, outcome: Finding | Undecided, report: Report) -> Known:
        code = printable(" ".join(report.line_at(outcome.at).partition(" #")[0].split()))
        if isinstance(outcome, Finding):
            return cls(outcome.at.path, outcome.rule, outcome.message, code, outcome.level)
        return cls(outcome.at.path, outcome.rule, outcome.reason, code, None)

    def excuses(self, other: Known) -> bool:
        """A warning that has become an error is news."""
        if self.severity is None or other.severity is None:
            return self.severity is other.severity
        return self.severity.at_least(other.severity)


def known_in(report: Report) -> list[Known]:
    outcomes: list[Finding | Undecided] = [*report.findings, *report.undecided]
    return [Known.of(outcome, report) for outcome in outcomes]
