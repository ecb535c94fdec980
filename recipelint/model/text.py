"""Strings with parts that only a build would fill in.

A *symbol* such as `$PREFIX` has a known meaning and is never empty. A *hole* such as `$(cmd)`
could be anything. Readers set both into a plain `str` between private-use characters, so that they
can join and split it freely. Checks get such a *marked* string as a `Text`.
"""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from recipelint.model.answers import Answer

SYMBOL = "\ue000"
HOLE = "\ue001"
END = "\ue002"
PLACEHOLDER = re.compile(f"[{SYMBOL}{HOLE}][^{END}]*{END}")
_A_HOLE = re.compile(f"{HOLE}[^{END}]*{END}")

# A label must survive splitting on blanks and searching for `=`, `:` and the like.
_SHIFT = 0xE100
_HIDE = {code: code + _SHIFT for code in range(128)} | dict.fromkeys(map(ord, SYMBOL + HOLE + END))
# `translate` is slow at a character that its table lacks, so plain ones are in it too.
_SHOW = {code + shift: code for code in range(128) for shift in (0, _SHIFT)} | dict.fromkeys(
    map(ord, SYMBOL + HOLE + END)
)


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
    return text if text.isascii() else _labelled(text)


@lru_cache(maxsize=512)
def _labelled(text: str) -> str:
    return text.translate(_SHOW)


class Text:
    """Text that may have unknown parts. It is no `str`: `in` and `==` could not say "unknown".

    Questions name a symbol by its label, as in `text.contains("$PREFIX")`.
    """

    __slots__ = ("marked",)

    def __init__(self, marked: str) -> None:
        self.marked = marked

    @property
    def literal(self) -> str | None:
        """The text, if it has neither symbols nor holes."""
        return None if END in self.marked else self.marked

    @property
    def has_hole(self) -> bool:
        return HOLE in self.marked

    def startswith(self, start: str | tuple[str, ...]) -> bool:
        """Whether it certainly does."""
        return show(self.marked.partition(HOLE)[0]).startswith(start)

    def endswith(self, end: str | tuple[str, ...]) -> bool:
        """Whether it certainly does."""
        return self._between_holes()[-1].endswith(end)

    def contains(self, part: str) -> Answer:
        if any(part in known for known in self._between_holes()):
            return Answer.YES
        return Answer.UNKNOWN if self.has_hole else Answer.NO

    def _between_holes(self) -> list[str]:
        if HOLE not in self.marked:
            return [show(self.marked)]
        return [show(known) for known in _A_HOLE.split(self.marked)]

    def __bool__(self) -> bool:
        return bool(self.marked)

    def __str__(self) -> str:
        return show(self.marked)

    def __repr__(self) -> str:
        return f"Text({str(self)!r})"

    def __hash__(self) -> int:
        return hash(self.marked)

    # Hidden from mypy, which then rejects a comparison with a str before it is ever run.
    if not TYPE_CHECKING:

        def __eq__(self, other):
            if isinstance(other, str):
                raise TypeError("a Text may have unknown parts: compare its `literal`")
            return isinstance(other, Text) and self.marked == other.marked
