"""Works out the names that macros and functions declare, from the arguments they are given.

In a template, `parameter(n)` stands for an argument of the macro that it is in, and `*` for
whatever else is not known.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from recipelint.model.places import Place

MAX_DEPTH = 8
MAX_EXPANSIONS = 100_000
MAX_NAME = 200

_PARAMETER = re.compile("\0([0-9]+)\0")


def parameter(index: int) -> str:
    return f"\0{index}\0"


@dataclass
class Templates:
    """Each call's arguments are given as the values that each may have."""

    _calls: dict[str, list[tuple[str, Sequence[Sequence[str]], Place]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    _budget: int = MAX_EXPANSIONS

    def add_call(self, owner: str, callee: str, values: Sequence[Sequence[str]], at: Place) -> None:
        self._calls[callee].append((owner, values, at))

    def names(self, owner: str, template: str, at: Place) -> Iterator[tuple[str, Place]]:
        return self._expand(owner, template, at, MAX_DEPTH)

    def _expand(
        self, owner: str, template: str, at: Place, depth: int
    ) -> Iterator[tuple[str, Place]]:
        if len(template) > MAX_NAME:
            return
        if "\0" not in template or not owner or depth == 0:
            yield _unknown_from_here(template), at
            return
        for caller, values, place in self._calls.get(owner, ()):
            for filled in _fill(template, values):
                self._budget -= 1
                if self._budget <= 0:
                    yield _unknown_from_here(template), at
                    return
                yield from self._expand(caller, filled, place, depth - 1)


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
