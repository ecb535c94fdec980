"""The variant keys that an output of a recipe.yaml uses. rattler-build exports no others."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property

from recipelint.readers.conda.nodes import Node, Scalar, child, items, scalars

_TAG = re.compile(r"\$\{\{.*?(?:\}\}|\Z)|\{%.*?(?:%\}|\Z)", re.DOTALL)
_NAME = re.compile(r"""'[^']*'|"[^"]*"|\.\w+|([A-Za-z_]\w*)""")
_TOOLCHAIN_KEY = re.compile(r"\w+_(compiler|stdlib)(_version)?|(cdt)_(name|arch)")
# These are rendered at the build, so every name in them counts, whichever branch it is in.
_DEFERRED = ("content", "string")

#: Evaluates a test, or else a template, and gives its truth and the names that it looked at.
Tracer = Callable[[Scalar, bool], tuple[bool, Collection[str]]]


def _tests_and_templates(node: Node, is_test: bool = False) -> Iterator[str]:
    if isinstance(node, Scalar):
        yield from [node.text] if is_test else _TAG.findall(node.text)
    elif isinstance(node, list):
        for item in node:
            yield from _tests_and_templates(item, is_test)
    else:
        for key, value in node.items():
            is_branch = is_test and key in ("then", "else")
            yield from _tests_and_templates(value, is_branch or key in ("if", "skip"))


class UsedKeys:
    def __init__(self, document: Node) -> None:
        self._top = document if isinstance(document, dict) else {}
        self._mentioned: dict[int, frozenset[str]] = {}

    def uses(
        self, outputs: list[Node], key: str, tracer: Tracer, in_context: Collection[str]
    ) -> bool:
        """`outputs` are an output, as it is written, and the staging output that it inherits."""
        builds = [child(node, "build", "variant") for node in (outputs[0], self._top)]
        if key in self._listed(builds, "ignore_keys"):
            return False
        if key in in_context or key in self._listed(builds, "use_keys"):
            return True
        if child(self._top, "context", key) is not None:
            return False
        kind = _TOOLCHAIN_KEY.fullmatch(key)
        words = {key, kind[1] or kind[3]} if kind else {key}
        words |= {"compiler", "stdlib"} if key == "CONDA_BUILD_SYSROOT" else set()
        parts = [*self._shared, *(node for node in outputs if node is not self._top)]
        return any(self._looks_at(part, key, words, tracer) for part in parts)

    @cached_property
    def _shared(self) -> list[Node]:
        return [{k: v} for k, v in self._top.items() if k not in ("context", "outputs", "cache")]

    def _listed(self, variants: list[Node | None], name: str) -> list[str]:
        node = child(next(filter(None, variants), None), name)
        branches = (child(item, arm) for item in items(node) for arm in ("then", "else"))
        return [s.text.replace("-", "_") for each in (node, *branches) for s in scalars(each)]

    def _mentions(self, node: Node, is_test: bool) -> frozenset[str]:
        if id(node) not in self._mentioned:
            text = "\n".join(_tests_and_templates(node, is_test))
            self._mentioned[id(node)] = frozenset(_NAME.findall(text))
        return self._mentioned[id(node)]

    def _looks_at(
        self, node: Node, key: str, words: set[str], tracer: Tracer, is_test: bool = False
    ) -> bool:
        if words.isdisjoint(self._mentions(node, is_test)):
            return False
        if isinstance(node, Scalar):
            return key in tracer(node, is_test)[1]
        if isinstance(node, list):
            return any(self._looks_at(item, key, words, tracer, is_test) for item in node)
        if isinstance(test := node.get("if"), Scalar):
            holds, names = tracer(test, True)
            arm = node.get("then" if holds else "else")
            return key in names or bool(arm and self._looks_at(arm, key, words, tracer, is_test))
        return any(
            key in self._mentions(value, False)
            if _is_deferred(name, value)
            else self._looks_at(value, key, words, tracer, name == "skip")
            for name, value in node.items()
        )


def _is_deferred(name: str, value: Node) -> bool:
    is_block = isinstance(value, Mapping) and "if" not in value
    return name in (*_DEFERRED, "steps") or (name == "script" and not is_block)
