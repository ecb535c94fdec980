"""The configurations that a recipe allows, and questions about them."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from recipelint.model.conditions import (
    ALWAYS,
    NEVER,
    OFF,
    ON,
    VERSION,
    Choice,
    Condition,
    Junction,
    Term,
    all_of,
    is_opaque,
)

MAX_SEARCH_STEPS = 5_000


@dataclass(frozen=True, slots=True)
class Axis:
    """The values of one axis, the default first, and how a spec spells each."""

    values: tuple[str, ...] = (OFF, ON)
    spellings: Mapping[str, str] = field(default_factory=dict)


_SWITCH = Axis()


class _TooHard(Exception):
    pass


@dataclass(frozen=True)
class Space:
    """A conda variant has one version and nothing else open. An unlisted axis is a switch."""

    axes: Mapping[str, Axis] = field(default_factory=dict)
    constraints: tuple[Condition, ...] = ()

    def example(self, condition: Condition) -> Choice | None:
        """A definite yes: values under which it holds, whatever the unread tests come to."""
        try:
            return self._solve(condition, guess=False)
        except _TooHard:
            return None

    def possible(self, condition: Condition) -> bool:
        """False is a definite no: it holds in no allowed configuration."""
        try:
            return self._solve(condition, guess=True) is not None
        except _TooHard:
            return True

    def certain(self, condition: Condition) -> bool:
        return not self.possible(~condition)

    def narrowed(self, condition: Condition) -> Space:
        return replace(self, constraints=(*self.constraints, condition))

    def axis(self, name: str) -> Axis:
        return self.axes.get(name, _SWITCH)

    def spell(self, choice: Choice) -> str:
        """A choice as a spec, such as `@5.0.1 +cuda`. Axes with no spelling are left out."""
        names = sorted(choice, key=lambda name: (name != VERSION, name[:1] in "%^", name))
        return " ".join(filter(None, (self.axis(n).spellings.get(choice[n]) for n in names)))

    def describe(self, condition: Condition) -> str:
        """A condition for people."""
        if isinstance(condition, Junction):
            words = [
                f"({self.describe(part)})" if isinstance(part, Junction) else self.describe(part)
                for part in condition.parts
            ]
            empty, word = ("always", " and ") if condition.conjunctive else ("never", " or ")
            return word.join(words) or empty
        assert isinstance(condition, Term)
        axis = self.axis(condition.axis)
        if not axis.spellings:
            return ("" if condition.holds else "not ") + condition.axis.lstrip("?")
        values = [v for v in axis.values if (v in condition.values) == condition.holds]
        return "|".join(axis.spellings.get(value, value) for value in values) or "never"

    @cached_property
    def _defaults(self) -> dict[str, str]:
        names = {name for rule in self.constraints for name in rule.axes}
        return {name: self.axis(name).values[0] for name in names}

    @cached_property
    def _known_defaults(self) -> dict[str, str]:
        return {name: value for name, value in self._defaults.items() if not is_opaque(name)}

    def _solve(self, goal: Condition, guess: bool) -> Choice | None:
        # Few constraints bear on any one question, so each joins the goal only once it is broken.
        steps = iter(range(MAX_SEARCH_STEPS))
        defaults = self._defaults if guess else self._known_defaults
        while (choice := self._search(goal, guess, set(), steps)) is not None:
            whole = ChainMap(choice, defaults)
            broken = [rule for rule in self.constraints if rule.given(whole) is not ALWAYS]
            if not broken:
                return choice
            goal = all_of((goal, *broken))
        return None

    def _search(
        self, goal: Condition, guess: bool, failed: set[Condition], steps: Iterator[int]
    ) -> dict[str, str] | None:
        if next(steps, None) is None:
            raise _TooHard
        if goal is ALWAYS:
            return {}
        if goal is NEVER or goal in failed:
            return None
        if name := min((a for a in goal.axes if guess or not is_opaque(a)), default=None):
            for value in self.axis(name).values:
                rest = self._search(goal.given({name: value}), guess, failed, steps)
                if rest is not None:
                    return {name: value} | rest
        failed.add(goal)
        return None
