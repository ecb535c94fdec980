"""YAML as plain lists and dicts of scalars that keep their text (`1.10`) and their lines."""

from typing import NamedTuple


class Scalar(NamedTuple):
    text: str
    #: For each line of the text, the line of the file that it came from.
    lines: tuple[int, ...]
    plain: bool = True

    @property
    def line(self) -> int:
        return self.lines[0]

    @property
    def is_null(self) -> bool:
        return self.plain and self.text in ("", "~", "null")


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
