"""Searches that may fail, and that an error further on makes requirements."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from msgspec import structs

from recipelint.model.axes import Axis
from recipelint.model.conditions import NEVER, OFF, ON, Condition, opaque
from recipelint.model.wants import Want


class Searches:
    def __init__(self) -> None:
        self._wants: dict[Axis, list[Want]] = defaultdict(list)

    def found(self, name: str, wants: Iterable[Want]) -> Condition:
        """When the search succeeds. A second try under the same name has the same answer."""
        is_found = opaque(f"{name} is found")
        [axis] = is_found.axes
        self._wants[axis] = [*self._wants[axis][-8:], *wants]
        return is_found

    def required_by_error(self, when: Condition) -> Iterator[Want]:
        """Those whose failure alone is enough to reach an error under this condition."""
        for axis in sorted(when.axes & self._wants.keys(), key=str):
            without = when.given({axis: OFF})
            if without is not NEVER and without != when.given({axis: ON}):
                for want in self._wants[axis]:
                    yield structs.replace(want, when=want.when & without, is_required=True)
