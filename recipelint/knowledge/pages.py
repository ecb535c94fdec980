"""Each rule's page, and the parts of it that lists and other tools show."""

import re
from pathlib import Path

from msgspec import Struct

_OPENING = re.compile(r"^\*\*(\w+)\.\*\* (.*?(?:\.(?= [A-Z`]| *$)|$))")


class Page(Struct, frozen=True):
    id: str
    #: `error`, `warning`, `note` or `undecided`.
    level: str
    #: The first sentence, which says what the rule finds.
    summary: str
    text: str


def read_page(path: Path) -> Page:
    text = path.read_text(encoding="utf-8")
    opening = _OPENING.match(" ".join(text.split("\n\n")[1].split()))
    level, summary = opening.groups() if opening else ("", "")
    return Page(path.stem, level.lower(), summary, text)
