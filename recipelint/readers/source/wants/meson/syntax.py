"""Parses Meson's language. What it does not understand becomes a node of the kind `unread`."""

import re
from typing import NamedTuple

from recipelint.readers.source.wants.budget import Budget

_TOKEN = re.compile(
    r"""\#[^\n]* | \\[ \t\r]*\n
      | (?P<token>f?'''.*?(?:'''|\Z) | f?'(?:[^'\\\n]|\\.)*+'? | \w+ | [=!<>+]= | \S | \n)""",
    re.VERBOSE | re.DOTALL,
)
_LEVELS = (("or",), ("and",), ("==", "!=", "<", ">", "<=", ">=", "in", "not"), tuple("+-*/%"))
_CLOSING = {"(": ")", "[": "]", "{": "}"}
_ENDS = ("elif", "else", "endif", "endforeach", "")


class Node(NamedTuple):
    """A `call` or `method` has its name as `text`, and an `operator` its sign."""

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()
    offset: int = 0


def parse(text: str, budget: Budget) -> Node:
    return _Parser(text, budget).file()


class _Parser:
    def __init__(self, text: str, budget: Budget) -> None:
        self._budget = budget
        self._tokens: list[tuple[str, int]] = []
        depth = 0
        for found in _TOKEN.finditer(text):
            budget.spend(1)
            if (token := found["token"]) and not (token == "\n" and depth):
                depth = max(0, depth + (token in _CLOSING) - (token in _CLOSING.values()))
                self._tokens.append((token, found.start()))
        self._tokens.reverse()

    @property
    def _next(self) -> str:
        return self._tokens[-1][0] if self._tokens else ""

    def _pop(self) -> tuple[str, int]:
        return self._tokens.pop() if self._tokens else ("", 0)

    def _takes(self, token: str) -> bool:
        return self._next == token and bool(self._pop())

    def file(self) -> Node:
        return self._block()

    def _block(self) -> Node:
        parts = []
        with self._budget.deeper():
            while self._next not in _ENDS:
                if not self._takes("\n"):
                    parts.append(self._statement())
        return Node("block", parts=tuple(parts))

    def _statement(self) -> Node:
        if self._takes("if"):
            # Tests and blocks in turn.
            arms = [self._expression(), self._block()]
            while self._takes("elif"):
                arms += self._expression(), self._block()
            if self._takes("else"):
                arms += Node("name", "true"), self._block()
            self._takes("endif")
            return Node("if", parts=tuple(arms))
        if self._takes("foreach"):
            names = []
            while (name := self._pop()[0]) not in (":", "\n", ""):
                names.append(name)
            loop = Node("foreach", "".join(names), (self._expression(), self._block()))
            self._takes("endforeach")
            return loop
        left = self._expression()
        if self._next in ("=", "+="):
            return Node(self._pop()[0], left.text, (self._expression(),))
        return left

    def _expression(self) -> Node:
        with self._budget.deeper():
            test = self._binary(0)
            if not self._takes("?"):
                return test
            then = self._expression()
            self._takes(":")
            return Node("choice", parts=(test, then, self._expression()))

    def _binary(self, level: int) -> Node:
        if level == len(_LEVELS):
            return self._unary()
        left = self._binary(level + 1)
        while self._next in _LEVELS[level]:
            sign = self._pop()[0]
            sign = "not in" if sign == "not" and self._takes("in") else sign
            left = Node("operator", sign, (left, self._binary(level + 1)))
        return left

    def _unary(self) -> Node:
        kind = {"not": "not", "-": "unread"}.get(self._next)
        if kind:
            self._pop()
        node = self._primary()
        while self._next in (".", "["):
            if self._pop()[0] == "[":
                node = Node("unread", parts=(node, *self._items("]")))
            else:
                name, offset = self._pop()
                given = self._items(")") if self._takes("(") else ()
                node = Node("method", name, (node, *given), offset)
        return Node(kind, parts=(node,)) if kind else node

    def _primary(self) -> Node:
        token, offset = self._pop()
        if token in _CLOSING:
            items = self._items(_CLOSING[token])
            is_one = token == "(" and len(items) == 1
            return items[0] if is_one else Node("list" if token == "[" else "dict", parts=items)
        if token[:1] == "'":
            return Node("string", token.strip("'"))
        if not token.isidentifier():
            return Node("unread")
        if self._takes("("):
            return Node("call", token, self._items(")"), offset)
        return Node("name", token)

    def _items(self, closing: str) -> tuple[Node, ...]:
        items = []
        while self._next and not self._takes(closing):
            item = self._expression()
            items.append(
                Node("key", item.text, (self._expression(),)) if self._takes(":") else item
            )
            self._takes(",")
        return tuple(items)
