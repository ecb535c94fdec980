"""The operators of `${name...}` that edit a string. None stands for a result that is not known."""

import re

from recipelint.model.shell import Piece, Pieces, marked_of
from recipelint.model.text import PLACEHOLDER, has_hole, is_literal
from recipelint.readers.shell.patterns import compile_glob

_MAX_TRIMMED_LENGTH = 4_000
_MAX_GROWTH = 1_000_000


def trim(value: Pieces, operator: str, glob: str) -> Pieces | None:
    text = marked_of(value)
    pattern = compile_glob(glob, len(text))
    if pattern is None or len(text) > _MAX_TRIMMED_LENGTH:
        return None
    cuts = range(len(text), -1, -1) if operator in ("##", "%") else range(len(text) + 1)
    front = operator[0] == "#"
    spans = ((0, cut) if front else (cut, len(text)) for cut in cuts)
    span = next((span for span in spans if pattern.fullmatch(text, *span)), None)
    if span is None:
        return value if is_literal(text + glob) else None
    # Beyond the cut, a symbol could have held a better match.
    unseen = text[span[1] :] if operator == "##" else text[: span[0]] if operator == "%%" else ""
    if not is_literal(unseen + (text[span[0] : span[1]] if len(operator) == 1 else "")):
        return None
    return splice(value, [span], ())


def replace(value: Pieces, operator: str, glob: str, replacement: Pieces) -> Pieces | None:
    """A symbol stays itself when something is cut out of it: it is still the toolchain's."""
    text = marked_of(value)
    pattern = compile_glob(glob, len(text))
    if pattern is None or has_hole(glob) or len(text) * len(marked_of(replacement)) > _MAX_GROWTH:
        return None
    if not is_literal(text) and re.search(r"[*?\[]", glob):
        return None
    if operator == "/%":
        ends = ((cut, len(text)) for cut in range(len(text) + 1))
        spans = [span for span in ends if pattern.fullmatch(text, *span)]
    elif operator == "/#":
        spans = [found.span()] if (found := pattern.match(text)) else []
    else:
        spans = [found.span() for found in pattern.finditer(text) if found[0]]
    return splice(value, spans if operator == "//" else spans[:1], replacement)


def change_case(value: Pieces, operator: str) -> Pieces | None:
    text = marked_of(value)
    if not value or PLACEHOLDER.search(text):
        return None if value else ()
    end = len(text) if len(operator) == 2 else 1
    changed = text[:end].upper() if operator[0] == "^" else text[:end].lower()
    return splice(value, [(0, end)], (Piece(changed, value[0].at),))


def substring(value: Pieces, part: slice) -> Pieces | None:
    text = marked_of(value)
    if not is_literal(text):
        return None
    start, stop, _ = part.indices(len(text))
    return splice(value, [(0, start), (max(start, stop), len(text))], ())


def splice(value: Pieces, spans: list[tuple[int, int]], replacement: Pieces) -> Pieces:
    """Put the replacement in place of each span. What is kept keeps its place."""
    owners = [piece for piece in value for _ in piece.marked]
    text = marked_of(value)
    result: list[Piece] = []
    position = 0
    for start, stop in [*spans, (len(text), -1)]:
        while position < start:
            end = position + 1
            while end < start and owners[end] is owners[position]:
                end += 1
            result.append(Piece(text[position:end], owners[position].at))
            position = end
        if stop >= 0:
            result += replacement
            position = stop
    return tuple(result)
