"""The list of rules that `explain` prints."""

from collections.abc import Iterator, Sequence

from recipelint.knowledge.pages import Page
from recipelint.reports.lines import Line, Span, paragraph
from recipelint.reports.text import STYLES


def rule_lines(pages: Sequence[Page], width: int | None) -> Iterator[Line]:
    column = max(len(page.id) for page in pages)
    styles = {level.value: style for level, style in STYLES.items()}
    for page in pages:
        level = Span(f"{page.level:<11}", styles.get(page.level, "magenta"))
        lead = Span(f"{page.id:<{column}}  ", "bold"), level
        yield from paragraph(lead, Span(page.summary), width)
