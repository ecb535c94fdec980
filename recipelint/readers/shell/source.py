"""A script's text, and where each part of it was written."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from recipelint.model.places import Place

_RUN = re.compile(r"[^\s]*")


class Source:
    """A script inside another file gives `origins`, the line there of each of its own lines."""

    def __init__(
        self, path: str, text: str, origins: Sequence[int] = (), host_lines: Sequence[str] = ()
    ) -> None:
        self.path = path
        self.text = text
        self.origins = tuple(origins)
        self._host_lines = host_lines
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def place(self, offset: int, width: int = 0) -> Place:
        """Without a width, the span runs to the next blank."""
        row = bisect_right(self._starts, offset) - 1
        if width:
            span = self.text[offset : offset + width].partition("\n")[0]
        else:
            found = _RUN.match(self.text, offset, offset + 200)
            span = _without_closers(found[0] if found else "")
        column = offset - self._starts[row]
        if not self.origins:
            return Place(self.path, row + 1, column + 1, len(span))
        line = self.origins[min(row, len(self.origins) - 1)]
        host = self._host_lines[line - 1] if line <= len(self._host_lines) else ""
        start = host.find(span, column)
        # The column must tell apart the words of one line even where a template wrote them.
        return Place(self.path, line, *((start + 1, len(span)) if start >= 0 else (column + 1, 0)))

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
