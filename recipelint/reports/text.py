"""The report for people."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from recipelint.model.findings import Failure, Finding, Report, Severity, Undecided
from recipelint.model.places import Place
from recipelint.model.printable import printable
from recipelint.reports.excerpts import FRAME, excerpt
from recipelint.reports.lines import BLANK, Line, Span, paragraph, some_of, where
from recipelint.reports.summary import summary_line, tallies

STYLES = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.NOTE: "bold cyan"}
_UNDECIDED_SHOWN = 10


def report_lines(
    report: Report, with_notes: bool, all_undecided: bool, width: int | None = None
) -> Iterator[Line]:
    for finding in report.shown(with_notes):
        yield from finding_lines(finding, report, width)
    if report.undecided:
        yield from undecided_list(report.undecided, all_undecided, width)
        yield BLANK
    worst = next((level for level in Severity if report.count(level)), None)
    style = STYLES[Severity.ERROR] if report.errors else STYLES[worst] if worst else "bold green"
    yield from paragraph((), Span(summary_line(report, with_notes), style), width)


def statistics_lines(report: Report, with_notes: bool) -> Iterator[Line]:
    for rule, level, count, fixable in tallies(report, with_notes):
        remark = f" ({fixable:,} fixable)" if fixable else ""
        yield Span(f"{count:>6,}  "), Span(f"{level:<9}", STYLES[level]), Span(rule + remark)
    yield (Span(summary_line(report, with_notes), "bold"),)


def failure_lines(failures: Iterable[Failure]) -> Iterator[Line]:
    for path, message in failures:
        lead = Span("recipelint: ", STYLES[Severity.ERROR])
        yield lead, Span(f"{printable(path)}: ", "bold"), Span(printable(message))


def finding_lines(finding: Finding, report: Report, width: int | None) -> Iterator[Line]:
    style = STYLES[finding.level]
    places = (finding.at, *(related.at for related in finding.related))
    margin = max(2, *(len(str((at.line or 0) + 1)) for at in places))

    def remark(label: str, text: str, label_style: str = "bold") -> Iterator[Line]:
        lead = (Span(f"{'':>{margin}} = ", FRAME), Span(f"{label}: ", label_style))
        return paragraph(lead, Span(text), width, margin + 5)

    heading = Span(f"{finding.level}[{finding.rule}]: ", style)
    yield from paragraph((heading,), Span(finding.message, "bold"), width, 2)
    yield Span(f"{'':>{margin}}--> ", FRAME), Span(where(finding.at, with_column=True))
    yield from excerpt(report, finding.at, margin, style, around=1)
    for message, at in finding.related:
        yield from remark(where(at), message, "")
        if at[:2] != finding.at[:2]:
            yield from excerpt(report, at, margin, FRAME, around=0)
    if finding.chain:
        yield from remark("loads", finding.chain[0])
        for depth, name in enumerate(finding.chain[1:], 1):
            branch = Span(" " * (margin + 7 + 3 * depth) + "└─ ", FRAME)
            yield branch, Span(name, style if depth == len(finding.chain) - 1 else "")
    if finding.variants:
        yield from remark("in", some_of(finding.variants))
    if finding.fix:
        yield from remark("fix", finding.fix, "bold green")
    yield BLANK


def undecided_list(items: Sequence[Undecided], in_full: bool, width: int | None) -> Iterator[Line]:
    blocked: dict[tuple[Place, str], list[str]] = defaultdict(list)
    for item in items:
        blocked[item.at, item.reason].append(item.rule)
    shown = list(blocked.items())[: None if in_full else _UNDECIDED_SHOWN]
    for (at, reason), rules in shown:
        yield from undecided_lines(at, reason, width, f"[{', '.join(rules)}]")
    if hidden := len(blocked) - len(shown):
        yield (Span(f"and {hidden:,} more undecided (listed by --show-notes)", "dim"),)


def undecided_lines(at: Place, reason: str, width: int | None, rules: str = "") -> Iterator[Line]:
    lead = Span(f"undecided{rules}: ", "magenta"), Span(f"{where(at)}: ")
    return paragraph(lead, Span(reason, "dim"), width, 2)
