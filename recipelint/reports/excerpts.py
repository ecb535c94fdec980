"""A recipe's lines, with the words that a finding is about marked."""

from collections.abc import Iterator
from unicodedata import combining, east_asian_width

from recipelint.model.findings import Report
from recipelint.model.places import Place
from recipelint.model.printable import escaped
from recipelint.reports.lines import Line, Span

FRAME = "bold blue"
_CONTEXT_CHARS = 70
_MARKED_CHARS = 120


def excerpt(report: Report, at: Place, margin: int, style: str, around: int) -> Iterator[Line]:
    """Nothing, if the place has no line or its file was not kept."""
    if not at.line or not report.line_at(at).strip():
        return
    for number in range(max(1, at.line - around), at.line + around + 1):
        text = report.line_at(at._replace(line=number))
        gutter = Span(f"{number:>{margin}} | ", FRAME)
        if number == at.line:
            before, marked, after = _split(text, at)
            yield gutter, Span(before), Span(marked, style), Span(after)
            under = " " * _cells(before) + "^" * max(1, _cells(marked))
            yield Span(f"{'':>{margin}} | ", FRAME), Span(under, style)
        elif text.strip():
            yield gutter, Span(_start_of(text, _MARKED_CHARS), "dim")


def _split(text: str, at: Place) -> tuple[str, str, str]:
    start = at.column - 1 if at.column and at.column <= len(text) else -1
    if start < 0:
        start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    else:
        end = start + at.width if at.width else len(text.rstrip())
    before = text[:start] if start <= _CONTEXT_CHARS else "…" + text[start - _CONTEXT_CHARS : start]
    return (
        _visible(before),
        _start_of(text[start:end], _MARKED_CHARS),
        _start_of(text[max(start, end) :], _CONTEXT_CHARS),
    )


def _start_of(text: str, limit: int) -> str:
    return _visible(text[:limit]) + ("…" if len(text) > limit else "")


def _visible(text: str) -> str:
    return "".join(map(escaped, text.replace("\t", "    ")))


def _cells(text: str) -> int:
    return sum(0 if combining(c) else 2 if east_asian_width(c) in "WF" else 1 for c in text)
