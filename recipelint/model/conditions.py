"""Conditions under which a flag is passed or a dependency exists.

A term says that an *axis* (the version, a variant) takes one of some values. An *opaque* axis
stands for a test that could not be read: nothing may be concluded from either of its values.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

ON = "on"
OFF = "off"
VERSION = "@"
OPAQUE = "?"

Choice = Mapping[str, str]


class Condition:
    """Combine with `&`, `|` and `~`; constants and complements are folded as they meet."""

    __slots__ = ()
    axes: frozenset[str]

    def given(self, choice: Choice) -> Condition:
        """What is left to decide once the axes in `choice` have their values."""
        raise NotImplementedError

    def __invert__(self) -> Condition:
        raise NotImplementedError

    def __and__(self, other: Condition) -> Condition:
        if self is ALWAYS or self is other:
            return other
        return self if other is ALWAYS else all_of((self, other))

    def __or__(self, other: Condition) -> Condition:
        return any_of((self, other))


@dataclass(frozen=True, slots=True)
class Term(Condition):
    axis: str
    values: frozenset[str]
    holds: bool = True
    axes: frozenset[str] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "axes", frozenset((self.axis,)))

    def given(self, choice: Choice) -> Condition:
        if self.axis not in choice:
            return self
        return ALWAYS if (choice[self.axis] in self.values) == self.holds else NEVER

    def __invert__(self) -> Condition:
        return Term(self.axis, self.values, not self.holds)


@dataclass(frozen=True, slots=True)
class Junction(Condition):
    """All of the parts if `conjunctive`, else any of them."""

    conjunctive: bool
    parts: tuple[Condition, ...]
    axes: frozenset[str] = field(init=False, compare=False, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "axes", frozenset[str]().union(*(p.axes for p in self.parts)))

    def given(self, choice: Choice) -> Condition:
        if not any(axis in choice for axis in self.axes):
            return self
        return _join(self.conjunctive, (part.given(choice) for part in self.parts))

    def __invert__(self) -> Condition:
        return _join(not self.conjunctive, (~part for part in self.parts))


ALWAYS: Condition = Junction(True, ())
NEVER: Condition = Junction(False, ())


def _join(conjunctive: bool, conditions: Iterable[Condition]) -> Condition:
    neutral, decisive = (ALWAYS, NEVER) if conjunctive else (NEVER, ALWAYS)
    parts: dict[Condition, None] = {}
    for condition in conditions:
        if condition is decisive:
            return decisive
        if isinstance(condition, Junction) and condition.conjunctive == conjunctive:
            parts.update(dict.fromkeys(condition.parts))
        else:
            parts[condition] = None
    if len(parts) <= 1:
        return next(iter(parts), neutral)
    if any(isinstance(part, Term) and ~part in parts for part in parts):
        return decisive
    return Junction(conjunctive, tuple(parts))


def all_of(conditions: Iterable[Condition]) -> Condition:
    return _join(True, conditions)


def any_of(conditions: Iterable[Condition]) -> Condition:
    return _join(False, conditions)


def one_of(axis: str, values: Iterable[str]) -> Condition:
    chosen = frozenset(values)
    return Term(axis, chosen) if chosen else NEVER


def switch(axis: str) -> Condition:
    return Term(axis, frozenset((ON,)))


def opaque(label: str) -> Condition:
    """A test that could not be read. Equal labels stand for the same test."""
    return switch(OPAQUE + label)


def is_opaque(axis: str) -> bool:
    return axis.startswith(OPAQUE)
