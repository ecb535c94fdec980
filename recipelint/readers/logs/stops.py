"""The line on which a configuring step gave up, whatever the cause."""

import re

from recipelint.model.logs import Line
from recipelint.readers.logs.lines import quoted

_STOP = re.compile(r"configure(:\d+)?: error: (?!in [`'])|CMake Error|\S*meson\.build:[\d:]+ ERROR")


class Stops:
    """configure's lines are looked at in any case."""

    wants_next = False

    def __init__(self) -> None:
        self.phrases: tuple[bytes, ...] = (b"CMake Error", b": ERROR: ")
        self.first: Line | None = None

    def feed(self, line: Line) -> None:
        if self.phrases and _STOP.match(line.text[:500]):
            self.first, self.phrases = quoted(line), ()
