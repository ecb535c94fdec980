"""Bounds the work of following one project, whose loops and calls could go on for ever."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from recipelint.model.conditions import Condition, opaque

MAX_STEPS = 600_000
MAX_DEPTH = 60
#: A condition with more terms is taken as unread.
_MOST_TERMS = 40


class ExhaustedError(Exception):
    """What was found up to here still holds."""


class Budget:
    def __init__(self) -> None:
        self._steps = self._depth = 0
        self._numbers = count()

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise ExhaustedError(f"it takes more than the limit of {MAX_STEPS:,} steps to follow")

    @contextmanager
    def deeper(self) -> Iterator[None]:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ExhaustedError(f"it is nested deeper than the limit of {MAX_DEPTH}")
        yield
        self._depth -= 1

    def unknown(self) -> Condition:
        """One line may be run many times, with another answer each time."""
        return opaque(f"unread test {next(self._numbers)}")

    def bounded(self, when: Condition) -> Condition:
        self.spend(when.size // 4)
        return when if when.size <= _MOST_TERMS else self.unknown()

    def either(self, when: Condition, then: Condition, otherwise: Condition) -> Condition:
        return then if then == otherwise else self.bounded((when & then) | (~when & otherwise))
