"""Strings with parts that only a build would fill in.

A *symbol* such as `$PREFIX` has a known meaning and is never empty. A *hole* such as `$(cmd)`
could be anything. Both are set into a plain `str` between private-use characters.
"""

import re

SYMBOL = "\ue000"
HOLE = "\ue001"
END = "\ue002"
PLACEHOLDER = re.compile(f"[{SYMBOL}{HOLE}][^{END}]*{END}")

# A label must survive splitting on blanks and searching for `=`, `:` and the like.
_SHIFT = 0xE100
_HIDE = {code: code + _SHIFT for code in range(128)} | dict.fromkeys(map(ord, SYMBOL + HOLE + END))
_SHOW = {code + _SHIFT: code for code in range(128)} | dict.fromkeys(map(ord, SYMBOL + HOLE + END))


def symbol(label: str) -> str:
    return f"{SYMBOL}{label.translate(_HIDE)}{END}"


def hole(label: str) -> str:
    return f"{HOLE}{label.translate(_HIDE)}{END}"


def has_hole(text: str) -> bool:
    return HOLE in text


def is_literal(text: str) -> bool:
    return END not in text


def literal_prefix(text: str) -> str:
    """What stands before the first symbol or hole."""
    found = PLACEHOLDER.search(text)
    return text[: found.start()] if found else text


def show(text: str) -> str:
    """The text for people, with each symbol and hole as its label."""
    return text if text.isascii() else text.translate(_SHOW)
