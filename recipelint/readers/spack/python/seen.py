"""The evaluator's values as checks see them in events."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from msgspec import structs

from recipelint.model.conditions import ALWAYS, Condition, Junction, Term
from recipelint.model.syntax import Class
from recipelint.model.text import Text, is_literal
from recipelint.model.values import Kind, Member, Value
from recipelint.readers.spack.python.values import Either, Items, Object, Table, options

_PLAIN: dict[type, Kind] = {
    **dict.fromkeys((bool, Term, Junction), Kind.BOOLEAN),
    **dict.fromkeys((int, float), Kind.NUMBER),
    type(None): Kind.NONE,
    list: Kind.LIST,
    tuple: Kind.TUPLE,
    set: Kind.SET,
}


class Seen:
    """A `model.values.Value`. Many are made and few are looked into, so it works on demand."""

    __slots__ = ("_count", "_items", "_raw", "kind")

    def __init__(self, raw: Any) -> None:
        self._raw = raw
        if type(raw) is Items:
            # A list's `items` only ever grow, so their number fixes what it held.
            self._items, self._count = raw.items, len(raw.items)
            self.kind = _PLAIN[raw.kind]
        elif isinstance(raw, Object):
            self.kind = raw.seen_as
        else:
            self.kind = Kind.STRING if isinstance(raw, str) else _PLAIN.get(type(raw), Kind.UNKNOWN)

    @property
    def name(self) -> str:
        return self._raw.title if isinstance(self._raw, Object) else ""

    @property
    def text(self) -> Text | None:
        return Text(self._raw) if self.kind is Kind.STRING else None

    @property
    def literal(self) -> str | None:
        return str(self._raw) if self.kind is Kind.STRING and is_literal(self._raw) else None

    @property
    def constant(self) -> bool | float | None:
        return self._raw if isinstance(self._raw, int | float) else None

    @property
    def cls(self) -> Class | None:
        return self._raw.cls if self.kind is Kind.INSTANCE else None

    def options(self) -> Sequence[tuple[Condition, Value]]:
        if type(self._raw) is Either or isinstance(self._raw, Condition):
            return [(when, Seen(each)) for when, each in options(self._raw)]
        return ((ALWAYS, self),)

    def members(self) -> Sequence[Member]:
        if type(self._raw) is Items:
            return [
                item.as_member(item.value if type(item.value) is Seen else Seen(item.value))
                for item in self._items[: self._count]
            ]
        if type(self._raw) is Table:
            return [entry.as_member(Seen(key)) for key, entry in self._raw.entries.items()]
        if type(self._raw) is Either:
            return [
                structs.replace(member, when=when & member.when)
                for when, option in self.options()
                for member in option.members()
            ]
        return ()


class SeenNames(Mapping[str, Value]):
    __slots__ = ("_names",)

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names = names

    def __getitem__(self, name: str) -> Value:
        return Seen(self._names[name])

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)
