"""Each switch's verdict and its evidence, for people."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from recipelint.model.switches import SwitchStatus, SwitchVerdict
from recipelint.reports.lines import BLANK, Line, Span, paragraph

_STYLES = {
    SwitchStatus.CONTRADICTED: "bold red",
    SwitchStatus.CONFIRMED: "green",
    SwitchStatus.UNVERIFIED: "dim",
}
_ALIGNED_UP_TO = 40
_VERDICT_WIDTH = max(map(len, SwitchStatus))


def switch_count(verdicts: Sequence[SwitchVerdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    noun = "switch" if len(verdicts) == 1 else "switches"
    confirmed = f"{counts[SwitchStatus.CONFIRMED]:,} of {len(verdicts):,} {noun} confirmed"
    return f"{confirmed}, {counts[SwitchStatus.CONTRADICTED]:,} contradicted"


def switch_lines(verdicts: Sequence[SwitchVerdict], width: int | None = None) -> Iterator[Line]:
    for (package, variant), group in groupby(verdicts, lambda each: (each.package, each.variant)):
        rows = sorted(group, key=lambda each: list(_STYLES).index(each.status))
        column = max((len(row.flag) for row in rows if len(row.flag) <= _ALIGNED_UP_TO), default=0)
        yield Span(package, "bold"), Span(f"  {variant}", "cyan")
        for row in rows:
            verdict = Span(f"{row.status:<{_VERDICT_WIDTH}}  ", _STYLES[row.status])
            lead = (Span(f"  {row.flag:<{column}}  "), verdict)
            style = "dim" if row.status is SwitchStatus.UNVERIFIED else ""
            yield from paragraph(lead, Span(row.reason, style), width, column + _VERDICT_WIDTH + 6)
        yield BLANK
    nothing = "No switch was found: no recipe was paired with these files, or it passes none"
    yield (Span(f"{switch_count(verdicts) if verdicts else nothing}.", "bold"),)
