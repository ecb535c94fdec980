"""What a variant file holds: the values of each key, and the keys that go together."""

from collections.abc import Callable, Iterator
from itertools import product
from math import prod

from msgspec import Struct

from recipelint.readers.conda.nodes import Node, Scalar, child, scalars

_NOT_KEYS = ("zip_keys", "pin_run_as_build", "extend_keys", "ignore_version")


class Value(Struct, frozen=True):
    text: str
    #: Whether it has no quotes, so that rattler-build makes a number or a boolean of it.
    plain: bool = False


#: The values that an axis gives to its keys in one variant.
Row = dict[str, Value]


class Matrix(Struct, frozen=True):
    values: dict[str, list[Value]]
    zipped: list[list[str]]

    @classmethod
    def of(cls, document: Node, is_typed: Callable[[Scalar], bool]) -> "Matrix":
        entries = document if isinstance(document, dict) else {}
        values = {
            key.replace("-", "_"): [Value(item.text, is_typed(item)) for item in found]
            for key, node in entries.items()
            if key not in _NOT_KEYS and (found := scalars(node))
        }
        groups = child(document, "zip_keys")
        nested = isinstance(groups, list) and any(isinstance(group, list) for group in groups)
        lists = groups if isinstance(groups, list) and nested else [groups or []]
        return cls(values, [[key.text.replace("-", "_") for key in scalars(g)] for g in lists])

    def under(self, later: "Matrix") -> "Matrix":
        """A later file's keys replace ours. Giving only some of a zipped group picks its rows."""
        values = self.values | later.values
        for group in self.zipped:
            keys = [key for key in group if key in self.values]
            given = {k: {v.text for v in later.values[k]} for k in keys if k in later.values}
            columns = (self.values[key] for key in keys if 0 < len(given) < len(keys))
            rows = [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=False)]
            if kept := [row for row in rows if all(row[k].text in given[k] for k in given)]:
                values |= {key: [row[key] for row in kept] for key in keys}
        return Matrix(values, self.zipped + later.zipped)

    def axes(self, is_used: Callable[[str], bool]) -> "Axes":
        found: list[list[Row]] = []
        open_keys = {key for key, values in self.values.items() if len(values) > 1}
        for group in [*self.zipped, *([key] for key in self.values if key in open_keys)]:
            keys = [key for key in group if key in open_keys]
            open_keys -= set(keys)
            if used := [key for key in keys if is_used(key)]:
                rows = dict.fromkeys(zip(*(self.values[key] for key in used), strict=False))
                found.append([dict(zip(used, row, strict=True)) for row in rows])
        return Axes(found)


class Axes(Struct, frozen=True):
    rows: list[list[Row]]

    @property
    def size(self) -> int:
        return prod(map(len, self.rows))

    def combinations(self) -> Iterator[tuple[str, Row]]:
        """Each with what it adds to the variant's name."""
        for chosen in product(*self.rows):
            suffix = "".join(label(*next(iter(row.items()))) for row in chosen)
            yield suffix, {key: value for row in chosen for key, value in row.items()}


def label(key: str, value: Value) -> str:
    return f"_{key}{value.text.partition(' ')[0]}"
