"""Glob patterns and regular expressions, matched with a bound on the work."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache

from recipelint.model.shell import Piece
from recipelint.model.text import is_literal, literal_prefix

MAX_BACKTRACKING = 10**8
_GLOB_TOKEN = re.compile(r"\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*\]|[@?*+!]\(|\*+|.", re.DOTALL)
_CLASSES = {
    "alpha": "A-Za-z",
    "digit": "0-9",
    "alnum": "A-Za-z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
}


def _brackets(text: str) -> str:
    return re.sub(r"\[:(\w+):\]", lambda found: _CLASSES.get(found[1], ""), text)


@lru_cache(maxsize=1024)
def _translate(glob: str) -> str | None:
    output, closers = [], []
    for token in _GLOB_TOKEN.findall(glob):
        if token == "!(":
            return None
        if len(token) == 2 and token[1] == "(" and token[0] != "\\":
            output.append("(?:")
            closers.append(")" + token[0].strip("@"))
        elif closers and token in "|)":
            output.append(closers.pop() if token == ")" else token)
        elif token[0] == "[" and len(token) > 2:
            output.append(_brackets("[^" + token[2:] if token[1] == "!" else token))
        else:
            output.append({"*": ".*", "?": "."}.get(token[0], re.escape(token[-1])))
    return "".join(output)


def glob_of(pieces: Sequence[Piece]) -> str:
    """The pattern with its quoted characters escaped."""
    return "".join(
        re.sub(r"([][*?\\()|])", r"\\\1", p.marked) if p.quoted else p.marked for p in pieces
    )


def regex_of(pieces: Sequence[Piece]) -> str:
    return "".join(re.escape(p.marked) if p.quoted else _brackets(p.marked) for p in pieces)


def compile_regex(regex: str | None, length: int) -> re.Pattern[str] | None:
    """None if it is invalid, or could take too long on a subject of this length."""
    if regex is None or len(regex) > 2000:
        return None
    plain = re.sub(r"\\.", "x", regex)
    repeats = len(re.findall(r"[*+{]", plain))
    choices = len(re.findall(r"\?(?!:)|\|[^|()]*\)", plain))
    if re.search(r"\)[*+{]", plain) or (length + 1) ** repeats * 2**choices > MAX_BACKTRACKING:
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return re.compile(regex, re.DOTALL)
        except re.error:
            return None


def compile_glob(glob: str, length: int) -> re.Pattern[str] | None:
    return compile_regex(_translate(glob), length)


def glob_matches(subject: str, glob: str) -> bool | None:
    """None if it depends on what a symbol or hole stands for."""
    if subject == glob and not re.search(r"[\[\\(]", glob):
        return True
    pattern = compile_glob(glob, len(subject))
    if pattern is None:
        return None
    matched = pattern.fullmatch(subject) is not None
    if is_literal(subject + glob):
        return matched
    if matched and not re.search(r"[?\[]", glob):
        return True
    left, right = literal_prefix(subject), re.split(r"[\[*?\\@+!]", literal_prefix(glob))[0]
    return None if left.startswith(right) or right.startswith(left) else False
