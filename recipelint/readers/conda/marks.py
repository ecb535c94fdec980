"""Renders a template so that each part of the result keeps the place where it was written."""

import re
from collections.abc import Iterator, Mapping

from jinja2 import Template
from msgspec import Struct

from recipelint.readers.conda.trails import Stretch, Trail, cut, span

MAX_RENDERED_CHARACTERS = 1_000_000
# The offset in the template of the text that follows, or the two ends of the tag that writes it.
_MARK = re.compile("\0([0-9]{1,9})(?:-([0-9]{1,9}))?\0")
# What these blocks write may become a value, or stand somewhere else; it takes the caller's place.
_CAPTURING = ("macro", "call", "filter", "set")
_WRITING = ("call", "filter", "include")

#: What Jinja's lexer yields: a line, a kind and the text.
RawToken = tuple[int, str, str]


def with_marks(source: str, tokens: list[RawToken]) -> Iterator[RawToken]:
    """Puts a mark before everything that the template writes out."""
    starts, position = [], 0
    for _, _, text in tokens:
        # Only the blanks that a `{%-` strips are in no token.
        position = max(source.find(text, position), position)
        starts.append(position)
        position += len(text)
    captured = 0
    for index, (line, kind, text) in enumerate(tokens):
        if kind == "data" and not captured:
            rows = re.finditer(r"(?m)^.*\n?", text)
            text = "".join(f"\0{starts[index] + row.start()}\0{row[0]}" for row in rows)
        elif kind in ("variable_begin", "block_begin"):
            tag = _tag_at(tokens, index)
            stop = starts[tag.end] + len(tokens[tag.end][2].rstrip())
            if not captured and (kind == "variable_begin" or tag.name in _WRITING):
                yield line, "data", f"\0{starts[index]}-{stop}\0"
            if kind == "block_begin":
                captured += tag.name in _CAPTURING and not (tag.name == "set" and tag.assigns)
                captured -= tag.name.startswith("end") and tag.name[3:] in _CAPTURING
        yield line, kind, text


class _Tag(Struct, frozen=True):
    name: str
    assigns: bool
    end: int


def _tag_at(tokens: list[RawToken], index: int) -> _Tag:
    name, assigns = "", False
    while index + 1 < len(tokens) and not tokens[index][1].endswith("_end"):
        index += 1
        _, kind, text = tokens[index]
        name = name or (text if kind == "name" else "")
        assigns = assigns or (kind, text) == ("operator", "=")
    return _Tag(name, assigns, index)


class Marked:
    """A compiled template, and the trail of its source."""

    def __init__(self, template: Template, trail: Trail) -> None:
        self._template = template
        self._trail = trail
        self._rows: dict[tuple[str, Stretch | None], tuple[str, Trail]] = {}

    def render(self, names: Mapping[str, object]) -> tuple[list[str], list[Trail]]:
        """The lines of the result, and the trail of each."""
        parts, size = [], 0
        for part in self._template.generate(names):
            parts.append(part)
            if (size := size + len(part)) > MAX_RENDERED_CHARACTERS:
                raise ValueError(f"it passes the limit of {MAX_RENDERED_CHARACTERS:,} characters")
        lines, trails, trail = [], [], self._trail[:1]
        for marked in "".join(parts).split("\n"):
            # A line with no mark at its start goes on with what a tag began to write.
            key = (marked, None if marked[:1] == "\0" else trail[-1])
            if key not in self._rows:
                self._rows[key] = self._row(marked, trail[-1])
            text, trail = self._rows[key]
            lines.append(text)
            trails.append(trail)
        return lines, trails

    def _row(self, marked: str, above: Stretch) -> tuple[str, Trail]:
        text, *rest = _MARK.split(marked)
        trail = [above._replace(start=0)]
        for start, stop, written in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            if trail[-1].start == len(text):
                trail.pop()
            if stop:
                trail.append(Stretch(len(text), *span(self._trail, int(start), int(stop))))
            else:
                trail += cut(self._trail, int(start), int(start) + len(written), len(text))
            text += written
        return text, tuple(trail)
