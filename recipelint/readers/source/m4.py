"""The macro calls in `configure.ac` and m4 files, each with the definition that it stands in."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from typing import NamedTuple

_COMMENT = re.compile(r"\bdnl\b.*|^[ \t]*#.*", re.MULTILINE)
_DEFINITION = re.compile(r"\b(?:A[CU]_DEFUN(?:_ONCE)?|m4_defun|(?:m4_)?define)\(\s*\[?(\w+)")
_CALL = re.compile(r"\b(_?[A-Z][A-Za-z0-9]*_\w+)(?:\(|(?=[ \t]*$)|(?=\]))", re.MULTILINE)
_STRUCTURE = re.compile(r"[\[\](),]")
_NO_QUOTE = re.compile(r"[^\[\]]")
_BRACKET = re.compile(r"[\[\]]")
#: Only a call's first arguments, and only short ones, can be part of an option's name.
_HEAD = 400


class MacroCall(NamedTuple):
    owner: str
    name: str
    arguments: list[str]
    offset: int


class M4File:
    def __init__(self, text: str) -> None:
        #: Comments are blanked, so that offsets stay true. Their quotes count all the same.
        self.text = _COMMENT.sub(lambda found: _NO_QUOTE.sub(" ", found[0]), text)
        self.definitions = list(self._definitions())

    def defined(self) -> list[str]:
        return _DEFINITION.findall(self.text)

    def owner_at(self, offset: int) -> str:
        index = bisect_right(self.definitions, offset, key=lambda each: each[0]) - 1
        if index >= 0 and offset < self.definitions[index][1]:
            return self.definitions[index][2]
        return ""

    def calls(self, spend: Callable[[int], None]) -> Iterator[MacroCall]:
        for found in _CALL.finditer(self.text):
            head = self.text[found.end() : found.end() + _HEAD] if found[0].endswith("(") else ""
            spend(12 + sum(map(head.count, "[](),")) // 3)
            yield MacroCall(self.owner_at(found.start()), found[1], _split(head), found.start())

    def _definitions(self) -> Iterator[tuple[int, int, str]]:
        """The outermost ones, as the start and end of the body, and the name."""
        position = 0
        while found := _DEFINITION.search(self.text, position):
            position = found.end()
            start = self.text.find("[", position, position + _HEAD)
            if start < 0 or ")" in self.text[position:start]:
                continue
            depth, position = 0, len(self.text)
            for bracket in _BRACKET.finditer(self.text, start):
                depth += 1 if bracket[0] == "[" else -1
                if depth == 0:
                    position = bracket.end()
                    break
            yield start, position, found[1]


def _split(head: str) -> list[str]:
    """The arguments that end within the text, unquoted."""
    arguments: list[str] = []
    start = quotes = parentheses = 0
    for mark in _STRUCTURE.finditer(head):
        quotes += {"[": 1, "]": -1}.get(mark[0], 0)
        if quotes or mark[0] in "[]":
            continue
        if mark[0] == "(" or (mark[0] == ")" and parentheses):
            parentheses += 1 if mark[0] == "(" else -1
        elif not parentheses:
            arguments.append(_BRACKET.sub("", head[start : mark.start()]).strip())
            start = mark.end()
            if mark[0] == ")":
                break
    return arguments
