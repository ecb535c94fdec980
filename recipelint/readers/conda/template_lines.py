"""The lines of a recipe on which a builder looks for template tags."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_KEY = re.compile(r" *(?:- +)*([\w-]+):(?: |$)")
# `${#list}` is the shell's.
_TAG_MARKS = re.compile(r"\{%|(?<!\$)\{#|[%#]\}")
_RAW = re.compile(r"\{%-? *(end)?raw\b")


class TemplateLine(NamedTuple):
    number: int
    text: str
    #: The keys that lead to it, outermost first.
    keys: tuple[str, ...]


def lines_with_braces(text: str) -> Iterator[TemplateLine]:
    """Other than comments, raw blocks and the later lines of a long tag."""
    keys: list[tuple[int, str]] = []
    in_raw = in_tag = False
    for number, line in enumerate(text.split("\n"), 1):
        body = line.lstrip()
        if not body or (body[0] == "#" and not in_tag):
            continue
        if body[:2] not in ("{%", "{#"):
            depth = len(line) - len(body.lstrip("- "))
            while keys and keys[-1][0] >= depth:
                keys.pop()
            keys += [(depth, found[1])] if (found := _KEY.match(line)) else []
        is_code, in_raw = in_raw or in_tag or _RAW.search(line), _is_raw(line, in_raw)
        in_tag = _is_open(line, in_tag)
        if "{" in line and not is_code:
            yield TemplateLine(number, line, tuple(key for _, key in keys))


def _is_raw(line: str, was_raw: bool) -> bool:
    ends = _RAW.findall(line)
    return not ends[-1] if ends else was_raw


def _is_open(line: str, was_open: bool) -> bool:
    """Whether a statement or a comment goes on in the next line."""
    marks = _TAG_MARKS.findall(line)
    return marks[-1][0] == "{" if marks else was_open
