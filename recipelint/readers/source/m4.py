"""The macro calls in `configure.ac` and m4 files, each with the definition that it stands in."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from heapq import merge

from msgspec import Struct

_COMMENT = re.compile(r"\bdnl\b.*|^[ \t]*#.*", re.MULTILINE)
_DEFINITION = re.compile(r"\b(?:A[CU]_DEFUN(?:_ONCE)?|m4_defun|(?:m4_)?define)\(\s*\[?(\w+)")
_CALL = re.compile(r"\b(_?[A-Z][A-Za-z0-9]*_\w+)(?:\(|(?=[ \t]*$)|(?=\]))", re.MULTILINE)
_LOWER_CASE_CALL = re.compile(r"\b([a-z]\w*)\(")
#: Calls that give a name a value: once, for each item of a list, or for each word.
_BINDING = re.compile(
    r"\b(?:(?:m4_)?(?:define|pushdef)|m4_(foreach|for|set_foreach)|(m4_foreach_w|AC_FOREACH))\("
)
_PLAIN = re.compile(r"[\w.+-]*")
_STRUCTURE = re.compile(r"[\[\](),]")
_NO_QUOTE = re.compile(r"[^\[\]]")
_BRACKET = re.compile(r"[\[\]]")
#: Only a call's first arguments, and only short ones, can be part of an option's name.
_HEAD = 400


class MacroCall(Struct, frozen=True):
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

    def variables(self, spend: Callable[[int], None]) -> Iterator[tuple[str, list[str]]]:
        """The names that m4 replaces, each with its values; `*` is one that is not plain text."""
        for found in _BINDING.finditer(self.text):
            spend(40)
            head = self.text[found.end() : found.end() + _HEAD]
            if name := re.match(r"\s*\[?(\w+)", head):
                text = (
                    next(iter(split_arguments(head)[0][1:]), "*")
                    if found[1] in (None, "foreach")
                    else "*"
                )
                items = text.split() if found[2] else text.split(",") if found[1] else [text]
                yield name[1], [i.strip() if _PLAIN.fullmatch(i.strip()) else "*" for i in items]

    def calls(self, spend: Callable[[int], None], defined: set[str]) -> Iterator[MacroCall]:
        """A name in lower case is mostly C's or the shell's, and counts only if it is defined."""
        lower = (found for found in _LOWER_CASE_CALL.finditer(self.text) if found[1] in defined)
        for found in merge(_CALL.finditer(self.text), lower, key=lambda found: found.start()):
            head = self.text[found.end() : found.end() + _HEAD] if found[0].endswith("(") else ""
            spend(12 + sum(map(head.count, "[](),")) // 3)
            yield MacroCall(
                self.owner_at(found.start()), found[1], split_arguments(head)[0], found.start()
            )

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


def split_arguments(head: str) -> tuple[list[str], int]:
    """The arguments that end within the text, unquoted, and where the call ends; 0 if later."""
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
                return arguments, start
    return arguments, 0
