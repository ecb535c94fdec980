"""Any YAML, through ruamel.yaml's composer, which builds nodes and constructs nothing."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from ruamel.yaml import YAML
from ruamel.yaml import nodes as yaml_nodes
from ruamel.yaml.error import YAMLError

from recipelint.model.places import InputError, Malformed
from recipelint.model.text import has_hole
from recipelint.readers.conda.nodes import Node, Scalar, key_at, put
from recipelint.readers.conda.trails import Stretch, Trail, cut, span

MAX_YAML_DEPTH = 60
MAX_YAML_NODES = 100_000
# What stands before a scalar's text: an anchor or a tag, and a quote or a block's header.
_OPENING = re.compile(r"""(?:[&!]\S*\s*)*(?:["']|[|>].*\n?)?""")
# By a scalar's style: an escape, or a line's text up to one.
_PARTS = {
    '"': re.compile(r"(\\(?:x..|u.{4}|U.{8}|[\s\S]))|[^\s\\](?:[^\\\n]*[^\s\\])?"),
    "'": re.compile(r"('')|[^\s'](?:[^'\n]*[^\s'])?"),
}
_LINE = re.compile(r"()\S(?:.*\S)?")
_BLANK_ESCAPE = re.compile(r"\\[\sntrvfNLP_]")
# libyaml takes a tab between tokens for a blank, and the pure composer does not.
_SEPARATING_TABS = re.compile(r"(?<=\S) *+\t[ \t]*+|(?<![^\n])[ \t]++(?=#|\n|\Z)")
_BLANKS = re.compile(r"\s*")


class _Rows:
    """The text that is composed, with the trail of each of its lines."""

    def __init__(self, text: str, origins: Sequence[Trail]) -> None:
        self._text = text
        self._origins = origins
        self._starts = [0, *(found.end() for found in re.finditer("\n", text))]

    def at(self, index: int) -> tuple[Trail, int]:
        row = bisect_right(self._starts, index) - 1
        return self._origins[min(row, len(self._origins) - 1)], index - self._starts[row]

    def line(self, index: int) -> int:
        row, column = self.at(index)
        return cut(row, column, column)[0].line

    def trail(self, node: yaml_nodes.ScalarNode) -> Trail:
        opening = _OPENING.match(self._text, node.start_mark.index, node.end_mark.index)
        start = opening.end() if opening else node.start_mark.index
        found = tuple(self._stretches(node, start))
        if found and found[0].start == 0:
            return found
        row, column = self.at(start)
        return (*cut(row, column, column), *found)

    def _stretches(self, node: yaml_nodes.ScalarNode, start: int) -> Iterator[Stretch]:
        """Folding and indenting change only the blanks between the parts."""
        offset, stop = 0, node.end_mark.index - (node.style in _PARTS)
        for part in _PARTS.get(node.style, _LINE).finditer(self._text, start, stop):
            if part[1] and _BLANK_ESCAPE.match(part[1]):
                continue
            blanks = _BLANKS.match(node.value, offset)
            offset = blanks.end() if blanks else offset
            if offset >= len(node.value):
                return
            row, column = self.at(part.start())
            end = column + len(part[0])
            if part[1]:
                yield Stretch(offset, *span(row, column, end))
                yield from cut(row, end, end, offset + 1)
            else:
                yield from cut(row, column, end, offset)
            offset += 1 if part[1] else len(part[0])


def _around(text: str, index: int) -> str:
    """The line of an index, and the one before it."""
    return "".join(text[:index].rsplit("\n", 2)[-2:]) + text[index:].partition("\n")[0]


def compose(path: str, text: str, origins: Sequence[Trail]) -> Node:
    """`origins` has the trail of each line of the text."""
    rows = _Rows(text, origins)
    yaml = YAML(typ="base", pure=True)
    yaml.max_depth = MAX_YAML_DEPTH
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            root = yaml.compose(_SEPARATING_TABS.sub(lambda tabs: " " * len(tabs[0]), text))
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        if "Depth" in type(error).__name__:
            raise InputError(path, f"nested deeper than the limit of {MAX_YAML_DEPTH}") from None
        line = rows.line(mark.index) if mark else 1
        # What a template could not fill in may be what breaks the line.
        kind = InputError if mark is None or has_hole(_around(text, mark.index)) else Malformed
        raise kind(path, f"not valid YAML: {problem}", line) from None

    count = 0

    def convert(node: yaml_nodes.Node, depth: int) -> Node:
        nonlocal count
        count += 1
        if count > MAX_YAML_NODES or depth > MAX_YAML_DEPTH:
            limits = f"{MAX_YAML_NODES:,} nodes or a depth of {MAX_YAML_DEPTH}"
            raise InputError(path, f"its YAML expands past the limit of {limits}")
        if isinstance(node, yaml_nodes.SequenceNode):
            return [convert(item, depth + 1) for item in node.value]
        if isinstance(node, yaml_nodes.MappingNode):
            mapping: dict[str, Node] = {}
            for key, value in (
                (convert(k, depth + 1), convert(v, depth + 1)) for k, v in node.value
            ):
                if isinstance(key, Scalar):
                    put(mapping, key_at(key.text, key.trail, 0), value)
            return _merged(mapping)
        assert isinstance(node, yaml_nodes.ScalarNode)
        return Scalar(node.value, rows.trail(node), not node.style)

    return Scalar("", origins[0]) if root is None else convert(root, 0)


def _merged(mapping: dict[str, Node]) -> dict[str, Node]:
    bases = mapping.pop("<<", [])
    for base in bases if isinstance(bases, list) else [bases]:
        if isinstance(base, dict):
            mapping = base | mapping
    return mapping
