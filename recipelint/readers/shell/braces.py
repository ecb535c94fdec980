"""Brace expansion: `lib{a,b}.so` and `{1..3}`."""

import re
from collections.abc import Iterator

from msgspec import structs

from recipelint.readers.shell.state import OverLimit
from recipelint.readers.shell.syntax import Literal, Part

MAX_BRACE_WORDS = 2_000
_RANGE = re.compile(r"(-?\d{1,9})\.\.(-?\d{1,9})")

Parts = tuple[Part, ...]


def _bare(part: Part) -> str:
    return part.text if isinstance(part, Literal) and not part.quoted else ""


def expand_braces(parts: Parts) -> list[Parts]:
    if not any("{" in _bare(part) for part in parts):
        return [parts]
    cut: list[Part] = []
    for part in parts:
        if isinstance(part, Literal) and not part.quoted:
            cut += [
                structs.replace(part, text=text) for text in re.split(r"([{},])", part.text) if text
            ]
        else:
            cut.append(part)
    words = []
    for word in _expand(tuple(cut)):
        words.append(word)
        if len(words) > MAX_BRACE_WORDS:
            raise OverLimit(f"{MAX_BRACE_WORDS:,} words from one brace expansion")
    return words


def _expand(parts: Parts) -> Iterator[Parts]:
    opened: list[list[int]] = []
    for index, part in enumerate(parts):
        text = _bare(part)
        if text == "{":
            opened.append([index])
        elif text == "," and opened:
            opened[-1].append(index)
        elif text == "}" and opened:
            marks = [*opened.pop(), index]
            if not opened and (choices := _choices(parts, marks)):
                for choice in choices:
                    yield from _expand((*parts[: marks[0]], *choice, *parts[index + 1 :]))
                return
    yield parts


def _choices(parts: Parts, marks: list[int]) -> list[Parts]:
    if len(marks) > 2:
        return [parts[marks[i] + 1 : marks[i + 1]] for i in range(len(marks) - 1)]
    inner = parts[marks[0] + 1]
    found = _RANGE.fullmatch(_bare(inner)) if marks[1] - marks[0] == 2 else None
    if not found:
        return []
    first, last = int(found[1]), int(found[2])
    step = 1 if last >= first else -1
    numbers = range(first, last + step, step)[: MAX_BRACE_WORDS + 1]
    return [(Literal(str(number), inner.at, False),) for number in numbers]
