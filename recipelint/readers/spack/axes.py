"""The axes of a package's space. They are made, and grow, as specs mention them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from recipelint.model.axes import VERSION, About, Axis
from recipelint.model.conditions import OFF, ON, Condition, Term, one_of, switch
from recipelint.model.space import Domain
from recipelint.model.versions import Ranges, version_key

#: Stands for every value that no spec in the recipe names.
OTHER = "other"


class Axes(Mapping[Axis, Domain]):
    def __init__(self, versions: Callable[[], Sequence[str]]) -> None:
        self._versions = versions
        self._made: dict[Axis, Domain] = {}
        self._points: dict[Axis, set[str]] = {}

    @cached_property
    def _version(self) -> dict[Axis, Domain]:
        versions = tuple(self._versions())
        return {VERSION: Domain(versions, {v: f"@{v}" for v in versions})} if versions else {}

    def __getitem__(self, axis: Axis) -> Domain:
        if (made := self._made.get(axis)) is not None:
            return made
        if axis in self._points:
            newest = sorted(self._points[axis], key=_age, reverse=True)
            self._made[axis] = Domain(tuple(newest), {v: f"{axis}{v}" for v in newest[1:]})
        return self._version[axis] if axis == VERSION else self._made[axis]

    def __contains__(self, axis: object) -> bool:
        return (
            axis in self._version if axis == VERSION else axis in self._made or axis in self._points
        )

    def __iter__(self) -> Iterator[Axis]:
        return iter(list({**self._version, **self._made, **self._points}))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def switch(self, axis: Axis, on: str, off: str = "", default: bool = False) -> Condition:
        if axis not in self._made:
            self._made[axis] = Domain((ON, OFF) if default else (OFF, ON), {ON: on, OFF: off})
        return switch(axis)

    def choice(
        self, axis: Axis, prefix: str, values: Sequence[str], start: Iterable[str]
    ) -> Condition:
        """The axis begins with the values in `start`, and gains any that it lacks."""
        made = self._made.get(axis)
        if made is None or not all(value in made.spellings for value in values):
            self._made[axis] = _listed(prefix, (*(made.values if made else start), *values))
        return one_of(axis, values)

    def ranges(self, owner: Axis, text: str) -> Condition:
        """A test of versions that are not listed. The axis gets one on each side of a bound."""
        points, term = _sampled(owner, text)
        if not points <= self._points.setdefault(term.axis, {"0"}):
            self._points[term.axis] |= points
            self._made.pop(term.axis, None)
        return term


@lru_cache(maxsize=1024)
def _listed(prefix: str, values: tuple[str, ...]) -> Domain:
    spellings = {value: prefix + value if value != OTHER else "" for value in values}
    return Domain(tuple(spellings), spellings)


@lru_cache(maxsize=4096)
def _sampled(owner: Axis, text: str) -> tuple[frozenset[str], Term]:
    points = set(filter(None, re.split("[:,=]", text)))
    for bound in list(points):
        if last := re.search(r"(?<!\d)\d{1,30}$", bound):
            points.add(f"{bound[: last.start()]}{int(last[0]) + 1}")
    return frozenset(points), Term(Axis(About.VERSION, owner=owner), Ranges(text))


def _age(version: str) -> tuple[object, ...]:
    return version[:1].isdigit(), version_key(version), version
