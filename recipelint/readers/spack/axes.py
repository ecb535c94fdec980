"""The axes of a package's space. They are made, and grow, as specs mention them."""

import re
from collections.abc import Iterable

from recipelint.model.conditions import OFF, ON, Condition, Term, one_of, switch
from recipelint.model.space import Axis
from recipelint.model.versions import Ranges, version_key

COMPILER = "%"
PLATFORM = "platform"
OTHER = "other"


class Axes(dict[str, Axis]):
    def switch(self, name: str, on: str, off: str = "", default: bool = False) -> Condition:
        if name not in self:
            self[name] = Axis((ON, OFF) if default else (OFF, ON), {ON: on, OFF: off})
        return switch(name)

    def choice(
        self, name: str, prefix: str, values: Iterable[str], start: Iterable[str]
    ) -> Condition:
        """The axis begins with the values in `start`, and gains any that it lacks."""
        axis, values = self.get(name), list(values)
        if axis is None or not all(value in axis.spellings for value in values):
            every = tuple(dict.fromkeys((*(axis.values if axis else start), *values)))
            self[name] = Axis(every, {v: prefix + v if v != OTHER else "" for v in every})
        return one_of(name, values)

    def ranges(self, owner: str, text: str) -> Condition:
        """A test of versions that are not listed. The axis gets a version on each side of a bound."""
        name = f"{owner}@"
        points = set(self[name].values if name in self else ("0",))
        known = len(points)
        for bound in filter(None, re.split("[:,=]", text)):
            points.add(bound)
            if last := re.search(r"\d{1,30}$", bound):
                points.add(f"{bound[: last.start()]}{int(last[0]) + 1}")
        if len(points) != known or name not in self:
            ordered = sorted(
                points, key=lambda p: (p[:1].isdigit(), version_key(p), p), reverse=True
            )
            self[name] = Axis(tuple(ordered), {p: name + p for p in ordered[1:]})
        return Term(name, Ranges(text))
