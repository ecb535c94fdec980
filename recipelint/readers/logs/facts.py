"""Where the parsers of one log put what they find, each kind up to a limit."""

from __future__ import annotations

import re
from collections.abc import Hashable
from typing import Generic, TypeVar

from recipelint.model.logs import Verdict, feature_key, words_in
from recipelint.model.places import Gap, Place
from recipelint.model.stops import MAX_QUOTE, Line
from recipelint.readers.logs.lines import quoted

MAX_FAULTS = 200
MAX_ENTRIES = 20_000
#: Patterns are tried on this much of a line, so that none can take long.
MAX_MESSAGE = 4_000
#: Names the files of a trial compile, which is an answer and no fault when it fails.
TRIAL = re.compile(r"conftest(?!\.py)|cmTC_|cmTryCompileExec|meson-private|ffconf\.")

T = TypeVar("T")


class Kept(Generic[T]):
    """Distinct facts of one kind. The first one past the limit leaves a gap."""

    def __init__(self, what: str, limit: int, gaps: list[Gap]) -> None:
        self._what = what
        self._limit = limit
        self._gaps = gaps
        self._full = False
        self.items: dict[Hashable, T] = {}

    def add(self, key: Hashable, item: T, at: Place) -> None:
        if key in self.items:
            return
        if len(self.items) < self._limit:
            self.items[key] = item
        elif not self._full:
            self._full = True
            reason = f"more {self._what} than the limit of {self._limit:,}; the rest were not read"
            self._gaps.append(Gap(reason, at))

    def all(self) -> tuple[T, ...]:
        return tuple(self.items.values())


class Verdicts(Kept[Verdict]):
    """The last answer of each kind about each feature."""

    def note(self, subject: str, on: bool, final: bool, line: Line, path: str = "") -> None:
        if feature := feature_key(subject):
            self.items.pop((feature, on, final), None)
            verdict = Verdict(feature, on, final, quoted(line), subject, path[:MAX_QUOTE])
            self.add((feature, on, final), verdict, line.at)

    def note_success(self, question: str, line: Line) -> None:
        """A test that passed makes up for a failed one on any feature that it names."""
        for word in words_in(question):
            if (word, False, False) in self.items:
                self.note(word, True, False, line)
