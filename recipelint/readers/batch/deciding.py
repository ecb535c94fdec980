"""Decides a batch file's `if`, with the shell's own means of comparing and recording."""

import re

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition, opaque
from recipelint.model.shell import Pieces, marked_of
from recipelint.model.text import is_literal
from recipelint.readers.batch import syntax as bat
from recipelint.readers.batch.expansion import Expander, between
from recipelint.readers.shell import syntax as sh
from recipelint.readers.shell.deciding import Decider
from recipelint.readers.shell.state import State

_SIGNS = {
    "==": "==", "equ": "==", "neq": "!=", "lss": "-lt", "leq": "-le", "gtr": "-gt", "geq": "-ge",
}  # fmt: skip
_NUMBER = re.compile(r"-?\d{1,9}")


def decide(test: bat.If, expander: Expander, decider: Decider, state: State) -> Condition:
    """Without its `not`."""
    first = test.operands[0]
    at, text = first[0].at, "".join(map(_source, first))
    if test.operator == "defined":
        name = expander.name_of(marked_of(expander.pieces(first)))
        word = sh.Word((sh.Parameter(name, at, True, text),), at, text)
        return decider.primary(sh.Primary("-n", (word,)), [state.get(name).pieces], "if")
    values = [expander.pieces(operand, "==") for operand in test.operands]
    texts = [marked_of(value) for value in values]
    if test.operator == "errorlevel":
        expander.note_status_read()
        is_number = _NUMBER.fullmatch(texts[0])
        return NEVER if not is_number else expander.failed if int(texts[0]) > 0 else ALWAYS
    if test.operator == "exist":
        return decider.primary(sh.Primary("-e", (_word(first),)), [_inside(values[0])], "if")
    sign = _SIGNS.get(test.operator)
    is_text = is_literal("".join(texts)) and not all(map(_NUMBER.fullmatch, texts))
    if sign is None or (sign[0] == "-" and is_text):
        return opaque(f"{text} {test.operator} on line {at.line}")
    # Quotes are compared too, so they may be taken off only if both sides have them.
    is_wrapped = all(each[:1] + each[-1:] in ('""', "[]") for each in texts)
    values = [_plain(_inside(v) if is_wrapped else v, test.ignores_case) for v in values]
    words = tuple(_word(operand, is_wrapped, test.ignores_case) for operand in test.operands)
    return decider.primary(sh.Primary(sign, words), values, "if")


def _source(part: bat.Part) -> str:
    return part.text if isinstance(part, bat.Literal) else part.source


def _inside(value: Pieces) -> Pieces:
    text = marked_of(value)
    return between(value, 1, len(text) - 1) if text[:1] in '"[' else value


def _plain(value: Pieces, folds: bool) -> Pieces:
    """No character is a pattern's."""
    return tuple(
        structs.replace(p, marked=p.marked.lower() if folds else p.marked, quoted=True)
        for p in value
    )


def _word(parts: bat.Parts, is_wrapped: bool = True, folds: bool = False) -> sh.Word:
    found: list[sh.Part] = []
    for part in parts:
        if not isinstance(part, bat.Literal):
            # What is edited or folded no longer has one of the variable's own values.
            is_whole = isinstance(part, bat.Variable) and not part.edit and not folds
            found.append(sh.Parameter(part.name, part.at, True, part.source, "!" * (not is_whole)))
        elif text := part.text.strip('"[]') if is_wrapped else part.text:
            found.append(sh.Literal(text.lower() if folds else text, part.at, True))
    return sh.Word(tuple(found), parts[0].at, "".join(map(_source, parts)))
