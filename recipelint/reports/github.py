"""Annotations for GitHub Actions, then the whole report where the runner will not act on it."""

import hashlib
from collections.abc import Iterator

from recipelint.model.findings import Report, Severity
from recipelint.model.places import Place
from recipelint.model.printable import printable
from recipelint.reports.lines import in_words, plain
from recipelint.reports.text import failure_lines, report_lines

#: GitHub drops a step's further annotations of a level, and cuts longer ones.
MAX_ANNOTATIONS = 10
MAX_ANNOTATION_CHARS = 4096

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}
_IN_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render_github(report: Report, with_notes: bool, strict: bool) -> str:
    annotations = [
        annotation
        for level in Severity
        for annotation in list(_annotations(report, level, with_notes, strict))[:MAX_ANNOTATIONS]
    ]
    lines = [*failure_lines(report.errors), *report_lines(report, with_notes, with_notes or strict)]
    return "".join(annotations) + inert(plain(lines))


def inert(text: str) -> str:
    """The runner obeys `::` and `##[` in a log. No text can hold its own hash, and so end this."""
    token = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:32]
    return f"::stop-commands::{token}\n{text}::{token}::\n"


def _annotations(report: Report, level: Severity, with_notes: bool, strict: bool) -> Iterator[str]:
    if level is Severity.ERROR:
        for path, message in report.errors:
            yield _annotation(level, "not read", Place(path), f"{printable(path)}: {message}")
    for finding in report.shown(with_notes):
        if finding.level is level:
            yield _annotation(level, finding.rule, finding.at, in_words(finding))
    if level is Severity.ERROR and strict:
        for item in report.undecided:
            yield _annotation(level, f"{item.rule} is undecided", item.at, item.reason)


def _annotation(level: Severity, title: str, at: Place, message: str) -> str:
    properties = {"file": printable(at.path), "line": at.line, "col": at.line and at.column}
    if at.line and at.column and at.width:
        properties["endColumn"] = at.column + at.width - 1
    properties["title"] = f"recipelint {title}"
    listed = (f"{k}={str(v).translate(_IN_PROPERTY)}" for k, v in properties.items() if v)
    message = message.replace("##[", "## [")[:MAX_ANNOTATION_CHARS]
    head = f"::{_COMMANDS[level]} {','.join(listed)}".replace("##[", "## [")
    return f"{head}::{message.translate(_IN_MESSAGE)}\n"
