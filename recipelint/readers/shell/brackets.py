"""The grammar inside `[[ ]]` and `[ ]`."""

import re
from collections.abc import Sequence

from recipelint.readers.shell.syntax import Logic, Primary, Word

_UNARY = re.compile(r"-[abcdefghknoprstuvwxzGLNORS]")
_BINARY = re.compile(r"[=!]?=|=~|[<>]|-(eq|ne|lt|le|gt|ge|nt|ot|ef)")


class BadTest(Exception):
    pass


def parse_test(items: Sequence[Word | str], conjunction: str, disjunction: str) -> Primary | Logic:
    """A string among the items is an operator; a word may be one too, by its source."""
    names = [item if isinstance(item, str) else item.source for item in items]
    position = 0

    def peek(ahead: int = 0) -> str:
        return names[position + ahead] if position + ahead < len(names) else ""

    def operand(index: int) -> Word:
        item = items[index] if index < len(items) else ""
        if isinstance(item, str):
            raise BadTest(
                f"an operand is missing after {names[index - 1] if index else 'it opens'}"
            )
        return item

    def joined(operator: str, name: str) -> Primary | Logic:
        nonlocal position
        parts = []
        while True:
            parts.append(joined(conjunction, "&&") if name == "||" else primary())
            if peek() != operator:
                return parts[0] if len(parts) == 1 else Logic(name, tuple(parts))
            position += 1

    def primary() -> Primary | Logic:
        nonlocal position
        start = position
        if _BINARY.fullmatch(peek(1)) and (peek() not in "!(" or len(names) - start == 3):
            position += 3
            return Primary(names[start + 1], (operand(start), operand(start + 2)))
        if peek() == "!" and start + 1 < len(names):
            position += 1
            return Logic("!", (primary(),))
        if peek() == "(":
            position += 1
            inner = joined(disjunction, "||")
            if peek() != ")":
                raise BadTest("( is not closed")
            position += 1
            return inner
        if _UNARY.fullmatch(peek()) and (start + 1 < len(names) or conjunction == "&&"):
            position += 2
            return Primary(names[start], (operand(start + 1),))
        position += 1
        return Primary("", (operand(start),))

    expression = joined(disjunction, "||")
    if position < len(names):
        raise BadTest(f"{peek() or 'an empty word'} stands where an operator is expected")
    return expression
