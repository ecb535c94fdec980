"""YAML as plain lists and dicts of scalars that keep their text (`1.10`) and their places."""

from typing import NamedTuple

from recipelint.readers.conda.trails import FILE_START, Stretch, Trail, cut


class Scalar(NamedTuple):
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

    __slots__ = ("offset", "row")
    row: Trail
    offset: int


def key_at(text: str, row: Trail, offset: int) -> Key:
    key = Key(text)
    key.row, key.offset = row, offset
    return key


Node = Scalar | list["Node"] | dict[str, "Node"]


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


def text_at(node: Node | None, *keys: str) -> str:
    found = child(node, *keys)
    return found.text.strip() if isinstance(found, Scalar) else ""


def key_of(node: Node | None, name: str) -> Scalar | None:
    """One of a mapping's keys, as it was written."""
    key = next((key for key in node if key == name), None) if isinstance(node, dict) else None
    if not isinstance(key, Key):
        return None
    return Scalar(name, cut(key.row, key.offset, key.offset + len(name)))


def joined(lines: list[Scalar]) -> Scalar:
    trail: list[Stretch] = []
    offset = 0
    for line in lines:
        trail += cut(line.trail, 0, len(line.text), offset)
        offset += len(line.text) + 1
    return Scalar("\n".join(line.text for line in lines), tuple(trail))
