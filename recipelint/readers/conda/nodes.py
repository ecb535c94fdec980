"""YAML as plain lists and dicts of scalars that keep their text (`1.10`) and their places."""

from collections.abc import Iterator

from msgspec import Struct

from recipelint.readers.conda.trails import FILE_START, Stretch, Trail, cut

#: No section of a recipe has more, and finding a key among them is a search.
_MOST_KEYS = 100


class Scalar(Struct, frozen=True):
    text: str
    trail: Trail = FILE_START
    plain: bool = True

    @property
    def line(self) -> int:
        return self.trail[0].line

    @property
    def is_null(self) -> bool:
        return self.plain and self.text in ("", "~", "null")

    def part(self, start: int, stop: int | None = None) -> "Scalar":
        text = self.text[start:stop]
        return Scalar(text, cut(self.trail, start, start + len(text)), self.plain)


class Key(str):
    """A mapping's key, which starts at `offset` on the trail of its `row`."""

    __slots__ = ("offset", "replacement", "row")
    row: Trail
    offset: int
    #: The last key of the same name in its mapping, with the value that that one replaced.
    replacement: "tuple[Key, Node] | None"

    @property
    def written(self) -> Scalar:
        return Scalar(str(self), cut(self.row, self.offset, self.offset + len(self)))


def key_at(text: str, row: Trail, offset: int) -> Key:
    key = Key(text)
    key.row, key.offset, key.replacement = row, offset, None
    return key


Node = Scalar | list["Node"] | dict[str, "Node"]


def put(mapping: dict[str, Node], key: Key, value: Node) -> None:
    """The last value wins, as with conda-build."""
    if key in mapping and len(mapping) <= _MOST_KEYS:
        first = next(each for each in mapping if each == key)
        if isinstance(first, Key):
            first.replacement = key, mapping[key]
    mapping[key] = value


def child(node: Node | None, *keys: str) -> Node | None:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return None if isinstance(node, Scalar) and node.is_null else node


def items(node: Node | None) -> list[Node]:
    """A list's items with inner lists flattened; anything else counts as a list of one."""
    if isinstance(node, list):
        return [item for inner in node for item in items(inner)]
    return [] if node is None or (isinstance(node, Scalar) and node.is_null) else [node]


def scalars(node: Node | None) -> list[Scalar]:
    return [item for item in items(node) if isinstance(item, Scalar)]


def every_scalar(node: Node | None) -> Iterator[Scalar]:
    """At any depth, other than keys."""
    if isinstance(node, Scalar):
        yield node
    else:
        for inner in node.values() if isinstance(node, dict) else node or ():
            yield from every_scalar(inner)


def text_at(node: Node | None, *keys: str) -> str:
    found = child(node, *keys)
    return found.text.strip() if isinstance(found, Scalar) else ""


def key_of(node: Node | None, name: str) -> Scalar | None:
    """One of a mapping's keys, as it was written."""
    key = next((key for key in node if key == name), None) if isinstance(node, dict) else None
    return key.written if isinstance(key, Key) else None


def joined(lines: list[Scalar]) -> Scalar:
    trail: list[Stretch] = []
    offset = 0
    for line in lines:
        trail += cut(line.trail, 0, len(line.text), offset)
        offset += len(line.text) + 1
    return Scalar("\n".join(line.text for line in lines), tuple(trail))
