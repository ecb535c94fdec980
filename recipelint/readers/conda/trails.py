"""Where each part of a text was written, after selectors, templates and YAML have been at it."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from operator import itemgetter
from typing import NamedTuple

from recipelint.model.places import Place


class Stretch(NamedTuple):
    """The text from `start` up to the next stretch comes from this line and column of the file."""

    start: int
    line: int
    column: int
    #: The width of the template tag or YAML escape that wrote it; 0 if it stands there as it is.
    tag: int = 0


Trail = tuple[Stretch, ...]
FILE_START: Trail = (Stretch(0, 1, 1),)
_QUOTE = re.compile("['\"]")
_START = itemgetter(0)


@lru_cache(maxsize=64)
def file_rows(count: int) -> Sequence[Trail]:
    """The trail of each line of a file that is read as it stands."""
    return [(Stretch(0, line, 1),) for line in range(1, count + 1)]


def _index(trail: Trail, offset: int) -> int:
    return max(bisect_right(trail, offset, key=_START) - 1, 0)


def cut(trail: Trail, start: int, stop: int, to: int = 0) -> Trail:
    """The trail of `text[start:stop]`, once that is moved to the offset `to`."""
    first = _index(trail, start) if len(trail) > 1 else 0
    offset, line, column, tag = trail[first]
    head = Stretch(to, line, column if tag else column + start - offset, tag)
    if first + 1 == len(trail):
        return (head,)
    rest = trail[first + 1 : _index(trail, stop - 1) + 1]
    return (head, *(Stretch(s.start - start + to, s.line, s.column, s.tag) for s in rest))


def span(trail: Trail, start: int, stop: int) -> tuple[int, int, int]:
    """The line, column and width of what wrote `text[start:stop]`, on its first line."""
    parts = cut(trail, start, stop)
    _, line, column, _ = parts[0]
    ends = (*(part.start for part in parts[1:]), stop - start)
    last = max(
        part.column + (part.tag or end - part.start)
        for part, end in zip(parts, ends, strict=True)
        if part.line == line
    )
    return line, column, last - column


class Locator:
    """Turns parts of derived texts into places in one file."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.lines = text.split("\n")

    def line(self, number: int) -> str:
        return self.lines[number - 1] if number <= len(self.lines) else ""

    def place(self, text: str, trail: Trail, start: int, stop: int) -> Place:
        """Text that a tag wrote has the tag's span, unless the tag spells it out."""
        line, column, width = span(trail, start, stop)
        written, wanted = self.line(line)[column - 1 : column - 1 + width], text[start:stop]
        for quote in _QUOTE.finditer(written) if written != wanted else ():
            if written.startswith((f"{wanted}'", f'{wanted}"', f"{wanted} "), quote.end()):
                return Place(self.path, line, column + quote.end(), len(wanted))
        return Place(self.path, line, column, len(written))

    def word_place(self, text: str, trail: Trail, start: int, stop: int) -> Place:
        """A script's word. One of several that a tag writes has no span that could be edited."""
        at, index = self.place(text, trail, start, stop), _index(trail, start)
        offset, line, column, tag = trail[index]
        end = trail[index + 1].start if index + 1 < len(trail) else len(text)
        if not tag or not (text[offset:start].strip() or text[stop:end].strip()):
            return at
        written, wanted = self.line(line)[column - 1 : column - 1 + tag], text[start:stop]
        if wanted and written.count(wanted) == 1 == text.count(wanted, offset, end):
            return Place(self.path, line, column + written.find(wanted), len(wanted))
        # The column must still tell the tag's words apart.
        return Place(self.path, line, column + start - offset)
