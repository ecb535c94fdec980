"""Where rattler-build's template language departs from Jinja."""

import operator
import re
from collections.abc import Callable, Mapping
from types import SimpleNamespace
from typing import Any

from jinja2 import Undefined, nodes
from jinja2.visitor import NodeTransformer

from recipelint.model.conda import MIXED_ORDER
from recipelint.model.text import hole, is_literal
from recipelint.readers.conda.sandbox import Sandbox, filtered
from recipelint.readers.conda.version_specs import matches

_ORDERS = {"lt": operator.lt, "lteq": operator.le, "gt": operator.gt, "gteq": operator.ge}
# Values of different kinds are ordered by their kind.
_KINDS = (type(None), bool, int | float, str, object)
_FILTERS: dict[str, Callable[..., Any]] = {
    "split": lambda text, separator=None: str(text).split(separator),
    "version_to_buildstring": lambda version: "".join(re.findall(r"\d+", str(version))[:2]),
    "bool": bool,
}
_FUNCTIONS: Mapping[str, object] = {
    "is_unix": lambda name: not str(name).startswith(("win", "noarch")),
    "is_linux": lambda name: str(name).startswith("linux"),
    "is_osx": lambda name: str(name).startswith("osx"),
    "is_windows": lambda name: str(name).startswith("win"),
    "env": SimpleNamespace(
        get=lambda name, default=None: hole(f"${name}") if default is None else default,
        exists=lambda _name: False,
    ),
}


def typed(text: str, is_plain: bool = True) -> object:
    """Without quotes, YAML's whole numbers and booleans are those. `1.10` stays text."""
    if is_plain and re.fullmatch(r"[-+]?\d{1,18}", text):
        return int(text)
    return {"true": True, "false": False}.get(text.lower(), text) if is_plain else text


def spelt(value: object) -> object:
    return str(value).lower() if isinstance(value, bool) or value is None else value


class _Departures(NodeTransformer):
    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        node = super().generic_visit(node, *args, **kwargs)
        if isinstance(node, nodes.Name) and node.ctx == "load" and node.name != "loop":
            return filtered(node, "_read", nodes.Const(node.name))
        if isinstance(node, nodes.Concat):
            node.nodes = [filtered(part, "_spelt") for part in node.nodes]
        if isinstance(node, nodes.Compare) and len(node.ops) == 1 and node.ops[0].op in _ORDERS:
            return filtered(node.expr, "_ordered", nodes.Const(node.ops[0].op), node.ops[0].expr)
        return node


class MiniJinja(Sandbox):
    def __init__(self) -> None:
        super().__init__(_FILTERS, variable_start_string="${{", comment_start_string="#{{")
        self.tests.update(
            startingwith=lambda text, start: str(text).startswith(start),
            endingwith=lambda text, end: str(text).endswith(end),
            int=self.tests["integer"],
            safe=self.tests["escaped"],
        )
        self.filters.update(_read=self._read, _spelt=spelt, _ordered=self._ordered)
        self.globals.update(_FUNCTIONS, match=self._match)
        #: The names that were looked at. Like the next two, it is for the caller to clear.
        self.names_read: set[str] = set()
        #: Why rattler-build would stop, where we can go on.
        self.refusal = ""
        #: A comparison that it lets pass, and whose outcome does not depend on the values.
        self.mismatch = ""
        #: False if a name that is not defined here may be a key of the channel's pinning.
        self.has_all_keys = True

    def transform(self, tree: nodes.Template) -> None:
        _Departures().visit(tree)

    def spell(self, value: object) -> object:
        return spelt(value)

    def getattr(self, owner: Any, attribute: str) -> Any:
        if isinstance(owner, str | list | int) and hasattr(owner, attribute):
            self.refusal = f"rattler-build has no methods such as .{attribute}()"
        return super().getattr(owner, attribute)

    def _read(self, value: object, name: str) -> object:
        self.names_read.add(name)
        return value

    def _ordered(self, left: Any, sign: str, right: Any) -> bool:
        try:
            return bool(_ORDERS[sign](left, right))
        except TypeError:
            if all(isinstance(side, str | int | float) for side in (left, right)):
                self.mismatch = MIXED_ORDER
            ranks = ([isinstance(x, kind) for kind in _KINDS].index(True) for x in (left, right))
            return bool(_ORDERS[sign](*ranks))

    def _match(self, value: object, spec: object) -> bool:
        if isinstance(value, Undefined) or value is None:
            return self.has_all_keys
        return is_literal(f"{value}{spec}") and matches(str(value), str(spec))
