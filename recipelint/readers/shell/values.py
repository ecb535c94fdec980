"""Values whose pieces may each be present on some paths only."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeVar

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.places import Place
from recipelint.model.shell import Field, Piece, Pieces, marked_of
from recipelint.model.text import SYMBOL, hole
from recipelint.readers.shell.paths import both, either, without

MAX_ALTERNATIVES = 16
BLANKS = " \t\n"
#: The text of a piece that ends a field even within quotes, as between the items of `"$@"`.
BREAK = "\0"
_UNDECIDED = hole("...")

T = TypeVar("T", Piece, Field)


def select(when: Condition, new: tuple[T, ...], old: tuple[T, ...]) -> tuple[T, ...]:
    """The value after an assignment that happens on some paths only."""
    if when is ALWAYS:
        return new
    shared = 0
    for a, b in zip(new, old, strict=False):
        if a is not b and (a.marked, a.at, a.when) != (b.marked, b.at, b.when):
            break
        shared += 1
    rest = [structs.replace(item, when=without(item.when, when)) for item in old[shared:]]
    rest += [structs.replace(item, when=both(item.when, when)) for item in new[shared:]]
    return old[:shared] + tuple([item for item in rest if item.when is not NEVER])


def only(when: Condition, pieces: Iterable[Piece]) -> list[Piece]:
    if when is ALWAYS:
        return list(pieces)
    limited = (structs.replace(piece, when=both(piece.when, when)) for piece in pieces)
    return [piece for piece in limited if piece.when is not NEVER]


def alternatives(pieces: Sequence[Piece]) -> list[tuple[Pieces, Condition]]:
    """Each value that the pieces can add up to, and when."""
    if all(piece.when is ALWAYS for piece in pieces):
        return [(tuple(pieces), ALWAYS)]
    found: list[tuple[Pieces, Condition]] = [((), ALWAYS)]
    for piece in pieces:
        plain = structs.replace(piece, when=ALWAYS)
        with_it = [((*start, plain), both(when, piece.when)) for start, when in found]
        without_it = [(start, without(when, piece.when)) for start, when in found]
        found = [pair for pair in with_it + without_it if pair[1] is not NEVER]
        if len(found) > MAX_ALTERNATIVES:
            return [((Piece(_UNDECIDED, piece.at),), ALWAYS)]
    return found


def as_fields(pieces: Sequence[Piece], at: Place) -> list[Field]:
    """The pieces as one unsplit field, once for each alternative."""
    return [make_field(chosen, when, at) for chosen, when in alternatives(pieces)]


def kept_apart(fields: Iterable[Field]) -> tuple[Field, ...]:
    """Fields as an array or a function's arguments hold them."""

    def marked(piece: Piece) -> Piece:
        is_split = not piece.quoted and piece.marked[:1] == SYMBOL
        return structs.replace(piece, is_split=True) if is_split else piece

    return tuple(
        structs.replace(field, pieces=tuple(map(marked, field.pieces))) for field in fields
    )


def make_field(pieces: Pieces, when: Condition, fallback: Place) -> Field:
    at = next((piece.at for piece in pieces if piece.marked and piece.at.line), fallback)
    return Field(marked_of(pieces), at, when, pieces)


def split_fields(pieces: Sequence[Piece], separators: str, at: Place) -> list[Field]:
    """Word splitting: unquoted pieces break at the separators."""
    fields: list[Field] = []
    if all(piece.when is ALWAYS for piece in pieces):
        current: list[Piece] = []
        for piece in (*_cut(pieces, separators), Piece(BREAK, at)):
            if piece.marked != BREAK:
                current.append(piece)
            elif current:
                _close(fields, tuple(current), ALWAYS, at)
                current = []
        return fields
    partial: dict[Pieces, Condition] = {(): ALWAYS}
    for piece in _cut(pieces, separators):
        following: dict[Pieces, Condition] = {}
        for start, when in partial.items():
            if (absent := without(when, piece.when)) is not NEVER:
                following[start] = either(following.get(start, NEVER), absent)
            if (present := both(when, piece.when)) is NEVER:
                continue
            if piece.marked == BREAK:
                _close(fields, start, present, at)
            key = () if piece.marked == BREAK else (*start, structs.replace(piece, when=ALWAYS))
            following[key] = either(following.get(key, NEVER), present)
        partial = following
        if len(partial) > MAX_ALTERNATIVES:
            partial = {(Piece(_UNDECIDED, piece.at),): ALWAYS}
    for start, when in partial.items():
        _close(fields, start, when, at)
    return fields


@lru_cache(maxsize=16)
def _separator_pattern(separators: str) -> re.Pattern[str] | None:
    return re.compile(f"([{re.escape(separators)}]+)") if separators else None


def _cut(pieces: Sequence[Piece], separators: str) -> Iterable[Piece]:
    pattern = _separator_pattern(separators)
    for piece in pieces:
        if piece.quoted or not pattern or not pattern.search(piece.marked):
            yield piece
            continue
        for index, text in enumerate(pattern.split(piece.marked)):
            if index % 2 or text:
                yield Piece(BREAK if index % 2 else text, piece.at, piece.when)


def _close(fields: list[Field], pieces: Pieces, when: Condition, at: Place) -> None:
    if not any(piece.marked or piece.quoted for piece in pieces):
        return
    if when is not ALWAYS:
        # A field that ends early on one path and late on another is still one field.
        for index in range(len(fields) - 1, max(len(fields) - 4 * MAX_ALTERNATIVES, 0) - 1, -1):
            other = fields[index]
            if both(other.when, when) is not NEVER:
                break
            if other.pieces == pieces:
                fields[index] = structs.replace(other, when=either(other.when, when))
                return
    fields.append(make_field(pieces, when, at))
