"""A script's text, and where each part of it was written."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from recipelint.model.places import Place

_RUN = re.compile(r"[^\s]*")


class Source:
    """Text that is evaluated gives `origins`, the file's line for each of its own lines."""

    def __init__(self, path: str, text: str, origins: Sequence[int] = ()) -> None:
        self.path = path
        self.text = text
        self.origins = tuple(origins)
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def place(self, offset: int, width: int = 0) -> Place:
        """Without a width, the span runs to the next blank."""
        if width:
            span = self.text[offset : offset + width].partition("\n")[0]
        else:
            found = _RUN.match(self.text, offset, offset + 200)
            span = _without_closers(found[0] if found else "")
        return self.locate(offset, len(span))

    def locate(self, offset: int, width: int) -> Place:
        row = bisect_right(self._starts, offset) - 1
        column = offset - self._starts[row] + 1
        if self.origins:
            return Place(self.path, self.origins[min(row, len(self.origins) - 1)], column)
        return Place(self.path, row + 1, column, width)

    def lines_up(self, above: int, offset: int) -> bool:
        """Whether `offset` starts a line indented like the continued line just above it."""
        row = bisect_right(self._starts, offset) - 1
        if row < 2 or not self._starts[row - 1] <= above < self._starts[row]:
            return False
        indent, start = self.text[self._starts[row] : offset], self._starts[row - 1]
        if not (indent.isspace() and self.text.endswith("\\\n", 0, start)):
            return False
        top = row - 2
        while top and self.text.endswith("\\\n", 0, self._starts[top]):
            top -= 1
        own = self.text.startswith
        is_level = own(indent, start) and not self.text[start + len(indent)].isspace()
        return is_level and not own(indent, self._starts[top])


def _without_closers(span: str) -> str:
    span = span.rstrip("\\;")
    if span.endswith(")") and "(" not in span:
        span = span[:-1]
    return span[:-1] if span[-1:] in "\"'" and span.count(span[-1:]) % 2 else span
