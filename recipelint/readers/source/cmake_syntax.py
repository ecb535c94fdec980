"""Splits a CMake file into its commands."""

import re
from collections.abc import Iterator

from msgspec import Struct

_TOKEN = re.compile(
    r"""\#\[(?P<a>=*)\[.*?(?:\](?P=a)\]|\Z) | \#[^\n]*
      | \[(?P<b>=*)\[(?P<bracket>.*?)(?:\](?P=b)\]|\Z)
      | "(?P<quoted>(?:[^"\\]++|\\.)*+)"?
      | (?P<word>(?:[^\s()\#"\\]++|\\.)++)
      | (?P<mark>[()])""",
    re.VERBOSE | re.DOTALL,
)


class Command(Struct, frozen=True):
    """The name is in lower case, as CMake ignores its case."""

    name: str
    arguments: list[str]
    offset: int
    #: The arguments with the brackets among them, and a `"` before each that is quoted.
    written: list[str]


def commands(text: str) -> Iterator[Command]:
    command = Command("", [], 0, [])
    depth = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "mark":
            depth = depth + 1 if token[0] == "(" else max(0, depth - 1)
            if depth > (token[0] == "("):
                command.written.append(token[0])
            elif depth == 0 and command.name:
                yield command
                command = Command("", [], 0, [])
        elif depth and kind in ("word", "quoted", "bracket"):
            command.arguments.append(token[kind])
            command.written.append(token[kind] if kind == "word" else f'"{token[kind]}')
        elif kind == "word":
            command = Command(token[0].lower(), [], token.start(), [])
