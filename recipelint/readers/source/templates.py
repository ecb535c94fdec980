"""Works out the names that macros and functions declare, from the arguments they are given.

In a template, `parameter(n)` stands for an argument of the macro that it is in, and `*` for
whatever else is not known.
"""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence

from recipelint.model.places import Place

MAX_DEPTH = 8
MAX_NAME = 200

_PARAMETER = re.compile("\0([0-9]+)\0")


def parameter(index: int) -> str:
    return f"\0{index}\0"


class Templates:
    """Each call's arguments are given as the values that each may have."""

    def __init__(self, spend: Callable[[int], None]) -> None:
        self._spend = spend
        self._calls: dict[str, list[tuple[str, Sequence[Sequence[str]], Place]]] = defaultdict(list)

    def add_call(self, owner: str, callee: str, values: Sequence[Sequence[str]], at: Place) -> None:
        self._calls[callee].append((owner, values, at))

    def names(self, owner: str, template: str, at: Place) -> Iterator[tuple[str, Place]]:
        waiting = deque([(owner, template, at, MAX_DEPTH)])
        seen = set()
        while waiting:
            owner, template, at, depth = waiting.popleft()
            if len(template) > MAX_NAME or (owner, template) in seen:
                continue
            seen.add((owner, template))
            if "\0" not in template or not owner or depth == 0:
                yield _unknown_from_here(template), at
                continue
            for caller, values, place in self._calls.get(owner, ()):
                filled = _fill(template, values)
                self._spend(5 + 3 * len(filled))
                waiting += ((caller, each, place, depth - 1) for each in filled)


def _unknown_from_here(template: str) -> str:
    return re.sub(r"\*+", "*", _PARAMETER.sub("*", template))


def _fill(template: str, values: Sequence[Sequence[str]]) -> list[str]:
    pieces = _PARAMETER.split(template)
    return products(
        [piece] if i % 2 == 0 else values[int(piece)] if int(piece) < len(values) else ["*"]
        for i, piece in enumerate(pieces)
    )


def products(parts: Iterable[Sequence[str]], limit: int = 200) -> list[str]:
    """Every way to join one choice of each part; a part that gives too many is unknown."""
    joined = [""]
    for choices in parts:
        choices = choices if 0 < len(joined) * len(choices) <= limit else ["*"]
        joined = [(start + choice)[: MAX_NAME + 1] for start in joined for choice in choices]
    return joined


def split_names(names: Iterable[tuple[str, Place]]) -> tuple[dict[str, Place], dict[str, Place]]:
    """The names that are wholly known, and the patterns."""
    known: dict[str, Place] = {}
    patterns: dict[str, Place] = {}
    for name, at in names:
        (patterns if "*" in name else known).setdefault(name, at)
    return known, patterns
