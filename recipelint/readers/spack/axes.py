"""The axes of a package's space. They are made, and grow, as specs mention them."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from recipelint.model.conditions import OFF, ON, VERSION, Condition, Term, one_of, switch
from recipelint.model.space import Axis
from recipelint.model.versions import Ranges, version_key

COMPILER = "%"
PLATFORM = "platform"
#: Stands for every value that no spec in the recipe names.
OTHER = "other"


class Axes(Mapping[str, Axis]):
    def __init__(self, versions: Callable[[], Sequence[str]]) -> None:
        self._versions = versions
        self._made: dict[str, Axis] = {}
        self._points: dict[str, set[str]] = {}

    @cached_property
    def _version(self) -> dict[str, Axis]:
        versions = tuple(self._versions())
        return {VERSION: Axis(versions, {v: VERSION + v for v in versions})} if versions else {}

    def __getitem__(self, name: str) -> Axis:
        if name in self._points and name not in self._made:
            newest = sorted(self._points[name], key=_age, reverse=True)
            self._made[name] = Axis(tuple(newest), {point: name + point for point in newest[1:]})
        return self._version[name] if name == VERSION else self._made[name]

    def __contains__(self, name: object) -> bool:
        return (
            name in self._version if name == VERSION else name in self._made or name in self._points
        )

    def __iter__(self) -> Iterator[str]:
        return iter(list({**self._version, **self._made, **self._points}))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def switch(self, name: str, on: str, off: str = "", default: bool = False) -> Condition:
        if name not in self._made:
            self._made[name] = Axis((ON, OFF) if default else (OFF, ON), {ON: on, OFF: off})
        return switch(name)

    def choice(
        self, name: str, prefix: str, values: Sequence[str], start: Iterable[str]
    ) -> Condition:
        """The axis begins with the values in `start`, and gains any that it lacks."""
        axis = self._made.get(name)
        if axis is None or not all(value in axis.spellings for value in values):
            self._made[name] = _listed(prefix, (*(axis.values if axis else start), *values))
        return one_of(name, values)

    def ranges(self, owner: str, text: str) -> Condition:
        """A test of versions that are not listed. The axis gets one on each side of a bound."""
        name = f"{owner}@"
        points, term = _sampled(name, text)
        if not points <= self._points.setdefault(name, {"0"}):
            self._points[name] |= points
            self._made.pop(name, None)
        return term


@lru_cache(maxsize=1024)
def _listed(prefix: str, values: tuple[str, ...]) -> Axis:
    spellings = {value: prefix + value if value != OTHER else "" for value in values}
    return Axis(tuple(spellings), spellings)


@lru_cache(maxsize=4096)
def _sampled(name: str, text: str) -> tuple[frozenset[str], Term]:
    points = set(filter(None, re.split("[:,=]", text)))
    for bound in list(points):
        if last := re.search(r"(?<!\d)\d{1,30}$", bound):
            points.add(f"{bound[: last.start()]}{int(last[0]) + 1}")
    return frozenset(points), Term(name, Ranges(text))


def _age(version: str) -> tuple[object, ...]:
    return version[:1].isdigit(), version_key(version), version
