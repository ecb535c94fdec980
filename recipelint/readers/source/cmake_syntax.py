"""Splits a CMake file into its commands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_TOKEN = re.compile(
    r"""\#\[(?P<a>=*)\[.*?(?:\](?P=a)\]|\Z) | \#[^\n]*
      | \[(?P<b>=*)\[(?P<bracket>.*?)(?:\](?P=b)\]|\Z)
      | "(?P<quoted>(?:[^"\\]++|\\.)*+)"?
      | (?P<word>(?:[^\s()\#"\\]++|\\.)++)
      | (?P<mark>[()])""",
    re.VERBOSE | re.DOTALL,
)


class Command(NamedTuple):
    """The name is in lower case, as CMake ignores its case."""

    name: str
    arguments: list[str]
    offset: int
    has_brackets: bool = False


def commands(text: str) -> Iterator[Command]:
    command = Command("", [], 0)
    depth = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "mark":
            depth = depth + 1 if token[0] == "(" else max(0, depth - 1)
            if depth > 1:
                command = command._replace(has_brackets=True)
            elif depth == 0 and command.name:
                yield command
                command = Command("", [], 0)
        elif depth and kind in ("word", "quoted", "bracket"):
            command.arguments.append(token[kind])
        elif kind == "word":
            command = Command(token[0].lower(), [], token.start())
