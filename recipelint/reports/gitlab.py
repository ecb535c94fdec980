"""GitLab's code quality report."""

import os
from collections.abc import Iterator

from recipelint.model.findings import NOT_READ, Finding, Report, Severity
from recipelint.model.places import Place
from recipelint.reports.fingerprints import fingerprinted
from recipelint.reports.json import dumped
from recipelint.reports.lines import in_words

_SEVERITIES = {Severity.ERROR: "major", Severity.WARNING: "minor", Severity.NOTE: "info"}


def render_gitlab(report: Report, with_notes: bool, strict: bool) -> str:
    return dumped(
        [
            {
                "description": in_words(finding),
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[finding.level],
                "location": {
                    "path": finding.at.path.replace(os.sep, "/"),
                    "lines": {"begin": finding.at.line or 1},
                },
            }
            for finding, fingerprint in fingerprinted(_entries(report, with_notes, strict))
        ]
    )


def _entries(report: Report, with_notes: bool, strict: bool) -> Iterator[Finding]:
    """The format has only findings, and whatever fails the run must show among them."""
    yield from report.shown(with_notes)
    for path, message in report.errors:
        yield Finding(message, Place(path), severity=Severity.ERROR, rule=NOT_READ)
    for item in report.undecided if strict else ():
        yield Finding(f"undecided: {item.reason}", item.at, rule=item.rule)
