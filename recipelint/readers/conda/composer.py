"""Any YAML, through ruamel.yaml's composer, which builds nodes and constructs nothing."""

import warnings
from collections.abc import Sequence

from ruamel.yaml import YAML
from ruamel.yaml import nodes as yaml_nodes
from ruamel.yaml.error import YAMLError

from recipelint.model.places import InputError
from recipelint.readers.conda.nodes import Node, Scalar

MAX_YAML_DEPTH = 60
MAX_YAML_NODES = 100_000


def compose(path: str, text: str, origins: Sequence[int]) -> Node:
    """`origins` gives the file's line for each line of the text."""

    def origin(row: int) -> int:
        return origins[min(row, len(origins) - 1)]

    yaml = YAML(typ="base", pure=True)
    yaml.max_depth = MAX_YAML_DEPTH
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            root = yaml.compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        if "Depth" in type(error).__name__:
            problem = f"nested deeper than the limit of {MAX_YAML_DEPTH}"
        raise InputError(path, f"not valid YAML: {problem}", mark and origin(mark.line)) from None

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
            pairs = [(convert(k, depth + 1), convert(v, depth + 1)) for k, v in node.value]
            return _merged({key.text: value for key, value in pairs if isinstance(key, Scalar)})
        assert isinstance(node, yaml_nodes.ScalarNode)
        first = node.start_mark.line + (node.style in ("|", ">"))
        rows = range(first, first + node.value.count("\n") + 1)
        return Scalar(node.value, tuple(map(origin, rows)), not node.style)

    return Scalar("", (origin(0),)) if root is None else convert(root, 0)


def _merged(mapping: dict[str, Node]) -> dict[str, Node]:
    bases = mapping.pop("<<", [])
    for base in bases if isinstance(bases, list) else [bases]:
        if isinstance(base, dict):
            mapping = base | mapping
    return mapping
