"""Text for a terminal as styled spans. It is never markup, so a recipe's text cannot become any."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from recipelint.model.findings import Finding
from recipelint.model.places import Place
from recipelint.model.printable import printable


class Span(Struct, frozen=True):
    text: str
    #: As rich spells it.
    style: str = ""


Line = tuple[Span, ...]
BLANK: Line = ()


def plain(lines: Iterable[Line]) -> str:
    return "".join("".join(span.text for span in line).rstrip() + "\n" for line in lines)


def paragraph(lead: Line, body: Span, width: int | None, indent: int = 0) -> Iterator[Line]:
    """Wrapped for a terminal; one line in a pipe, so that it can be searched."""
    used = sum(len(span.text) for span in lead)
    if width is None or used + len(body.text) <= width:
        yield (*lead, body)
        return
    from textwrap import TextWrapper

    wrapper = TextWrapper(width, " " * used, " " * (indent or used))
    wrapper.break_long_words = wrapper.break_on_hyphens = False
    first, *rest = wrapper.wrap(body.text) or [""]
    yield (*lead, Span(first[used:], body.style))
    yield from ((Span(text, body.style),) for text in rest)


def where(at: Place, with_column: bool = False) -> str:
    return printable(f"{at}:{at.column}" if with_column and at.line and at.column else str(at))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(names: Iterable[str], limit: int = 4) -> str:
    names = list(names)
    if len(names) <= limit:
        return ", ".join(names)
    return f"{', '.join(names[: limit - 1])} and {len(names) - limit + 1} more"


def in_words(finding: Finding) -> str:
    """All that a finding says, for a viewer that shows the recipe's line itself."""
    parts = [finding.message]
    parts += [f"Fix: {finding.fix}"] if finding.fix else []
    parts += [f"In: {some_of(finding.variants)}"] if finding.variants else []
    parts += [f"Loads: {' -> '.join(finding.chain)}"] if finding.chain else []
    parts += [f"{where(at)}: {message}" for message, at in finding.related]
    return "\n".join(parts)


def patch_lines(patch: bytes) -> Iterator[Line]:
    for line in patch.splitlines():
        style = {b"+": "green", b"-": "red", b"@": "cyan"}.get(line[:1], "")
        yield (Span(printable(line.decode(errors="replace").expandtabs()), style),)
