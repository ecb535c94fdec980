"""Reads YAML documents, of which a recipe has one for each variant, nearly all alike.

ruamel.yaml takes some 30 ms over a recipe. So the plain `key: value` and `- item` lines that make
up most of one are read here, and only the other entries go to it, each distinct one once.
"""

import re
from collections.abc import Sequence

from recipelint.model.places import InputError
from recipelint.readers.conda.nodes import Node, Scalar, key_at, put
from recipelint.readers.conda.trails import Trail, cut, file_rows

MAX_YAML_CHARACTERS = 400_000
_KEY = re.compile(r"([A-Za-z_][\w./-]*):(?: +|$)")
_SCALAR = re.compile(
    r"""(?:'([^']*)'|"([^"\\]*)"|((?:[^\s\-?:,\[\]{}#&*!|>'"%@`]|-[^\s-]|--\S)"""
    r"""(?:[^\s:]|:(?=\S)| +(?=[^\s#]))*+))(?: +#.*| *)"""
)
_IRREGULAR = re.compile(
    r"^(?:---|\.\.\.|%)|(?:^ *|[-:,\[{] +|\[)[&*]\w|[^\n -~\xa0-\u2027\ue000-\uf8ff]", re.M
)


class _Irregular(Exception):
    pass


class Documents:
    def __init__(self) -> None:
        self._composed: dict[tuple[str, tuple[Trail, ...]], Node] = {}

    def read(self, path: str, text: str, origins: Sequence[Trail] = ()) -> Node:
        """`origins` has the trail of each line of the text, unless it is the file's own."""
        lines = text.split("\n")
        origins = origins or file_rows(len(lines))
        if len(text) <= MAX_YAML_CHARACTERS and not _IRREGULAR.search(text):
            try:
                return _Blocks(self, path, lines, origins).document()
            except (_Irregular, InputError):
                pass
        return self.compose(path, text, origins)

    def compose(self, path: str, text: str, origins: Sequence[Trail]) -> Node:
        key = (text, tuple(origins))
        if key not in self._composed:
            # Dense YAML costs far more for its length than a recipe does.
            if len(text) > MAX_YAML_CHARACTERS or sum(map(text.count, ",[{\n")) > 30_000:
                limit = f"{MAX_YAML_CHARACTERS:,} characters or 30,000 items"
                raise InputError(path, f"its YAML is longer than the limit of {limit}")
            from recipelint.readers.conda.composer import compose

            self._composed[key] = compose(path, text, origins)
        return self._composed[key]


class _Blocks:
    def __init__(
        self, documents: Documents, path: str, lines: list[str], origins: Sequence[Trail]
    ) -> None:
        self._documents = documents
        self._path = path
        self._lines = lines
        self._origins = origins
        #: The row, indent and text of each line that is neither blank nor a comment.
        self._rows = [
            (row, len(line) - len(text), text)
            for row, line in enumerate(lines)
            if (text := line.lstrip(" ")) and text[0] != "#"
        ]

    def document(self) -> Node:
        if not self._rows:
            raise _Irregular
        return self._block(0, len(self._rows), 0)

    def _block(self, start: int, stop: int, depth: int) -> Node:
        rows = self._rows
        indent, is_list = rows[start][1], _is_item(rows[start][2])
        sequence: list[Node] = []
        mapping: dict[str, Node] = {}
        while start < stop:
            if rows[start][1] != indent or _is_item(rows[start][2]) != is_list or depth > 30:
                raise _Irregular
            end = start + 1
            while end < stop and (
                rows[end][1] > indent
                or (not is_list and rows[end][1] == indent and _is_item(rows[end][2]))
            ):
                end += 1
            if is_list:
                sequence.append(self._item(start, end, depth))
            elif (key := _KEY.match(rows[start][2])) is not None:
                name = key_at(key[1], self._origins[rows[start][0]], indent)
                put(mapping, name, self._value(start, end, key.end(), depth))
            else:
                raise _Irregular
            start = end
        return sequence if is_list else mapping

    def _item(self, start: int, end: int, depth: int) -> Node:
        row, indent, text = self._rows[start]
        rest = text[1:].lstrip(" ")
        if not (_KEY.match(rest) or _is_item(rest)):
            return self._value(start, end, len(text) - len(rest), depth)
        self._rows[start] = (row, indent + len(text) - len(rest), rest)
        return self._block(start, end, depth + 1)

    def _value(self, start: int, end: int, column: int, depth: int) -> Node:
        rows = self._rows
        row, indent, text = rows[start]
        rest, origin, offset = text[column:], self._origins[row], indent + column
        if not rest or rest[0] == "#":
            if end == start + 1:
                return Scalar("", cut(origin, offset, offset))
            if _KEY.match(rows[start + 1][2]) or _is_item(rows[start + 1][2]):
                return self._block(start + 1, end, depth + 1)
        elif end == start + 1 and (found := _SCALAR.fullmatch(rest)):
            value, is_plain = found[1] or found[2] or found[3] or "", found[3] is not None
            offset += not is_plain
            return Scalar(value, cut(origin, offset, offset + len(value)), is_plain)
        stop = rows[end][0] if end < len(rows) else len(self._lines)
        entry = "\n".join([" " * indent + text, *self._lines[row + 1 : stop]])
        entry += "\n" * (stop < len(self._lines))
        node = self._documents.compose(self._path, entry, self._origins[row:stop])
        if isinstance(node, Scalar) or len(node) != 1:
            raise _Irregular
        return node[0] if isinstance(node, list) else next(iter(node.values()))


def _is_item(text: str) -> bool:
    return text[:2] in ("-", "- ")
