"""Decides the tests in `[[ ]]`, `[ ]` and `case`, and records each one."""

import operator
import re
from collections.abc import Sequence
from functools import reduce

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition, opaque
from recipelint.model.places import Place
from recipelint.model.shell import Field, Piece, Pieces, marked_of, undecided
from recipelint.model.text import has_hole, is_literal
from recipelint.readers.shell.brackets import BadTest, parse_test
from recipelint.readers.shell.expansion import Expander, not_empty
from recipelint.readers.shell.paths import both, either
from recipelint.readers.shell.patterns import compile_regex, glob_matches, glob_of, regex_of
from recipelint.readers.shell.state import State, unknown
from recipelint.readers.shell.syntax import Literal, Logic, Primary, Word
from recipelint.readers.shell.values import alternatives
from recipelint.readers.shell.written import describe, parse_single, rejected

_NUMERIC = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def _truth(answer: bool | None, label: str) -> Condition:
    if answer is None:
        # With nothing left to the build, it is a limit of ours that stopped the answer.
        return opaque(label) if is_literal(label) else undecided(label)
    return ALWAYS if answer else NEVER


def _certain(value: Pieces) -> str | None:
    return marked_of(value) if all(piece.when is ALWAYS for piece in value) else None


def _as_word(field: Field) -> Word:
    parts = tuple(Literal(piece.marked, piece.at, piece.quoted) for piece in field.pieces)
    return Word(parts, field.at, field.marked)


class Decider:
    def __init__(self, state: State, expander: Expander) -> None:
        self._state = state
        self._expander = expander

    def conditional(self, expression: Primary | Logic, form: str = "[[") -> Condition:
        if isinstance(expression, Primary):
            self._expander.purpose = expression.operator or "-n"
            values = [self._expander.value(word) for word in expression.operands]
            self._expander.purpose = ""
            return self.primary(expression, values, form)
        outcomes = [self.conditional(expression.parts[0], form)]
        if expression.operator == "!":
            return ~outcomes[0]
        # Bash may not get as far as the others.
        stops, self._state.stops_on_unset = self._state.stops_on_unset, False
        outcomes += [self.conditional(part, form) for part in expression.parts[1:]]
        self._state.stops_on_unset = stops
        return reduce(both if expression.operator == "&&" else either, outcomes)

    def single(self, command: Sequence[Word]) -> Condition:
        """`[ ... ]` or `test`. Bash parses these after expansion, so an empty word vanishes."""
        try:
            written = parse_single(command[0].source, command[1:])
        except BadTest as error:
            when = self._state.settled(self._state.when)
            self._state.trace.tests.append(structs.replace(rejected(command, error), when=when))
            return NEVER
        words = command[1:-1] if command[0].source == "[" else command[1:]
        self._expander.purpose = next((w.source for w in words if w.source[0] == "-"), "=")
        expanded = [self._expander.fields([word]) for word in words]
        self._expander.purpose = ""
        fields = [field for found in expanded for field in found]
        outcome = self.conditional(written, "[") if written else NEVER
        if written and all(len(found) == 1 and found[0].when is ALWAYS for found in expanded):
            return outcome
        if any(field.when is not ALWAYS or has_hole(field.marked) for field in fields):
            return opaque(" ".join(word.source for word in command))
        recorded = len(self._state.trace.tests)
        try:
            return self.conditional(parse_test([*map(_as_word, fields)], "-a", "-o"), "[")
        except BadTest:
            return NEVER
        finally:
            del self._state.trace.tests[recorded:]

    def primary(self, test: Primary, values: Sequence[Pieces], form: str) -> Condition:
        state, sign, words = self._state, test.operator, test.operands
        for value in values:
            state.use(value)
        problem = ""
        if len(values) == 1:
            outcome = self._unary(sign, values[0], words[0].at)
        else:
            outcome = NEVER
            for left, left_when in alternatives(values[0]):
                for right, right_when in alternatives(values[1]):
                    state.spend(4)
                    answer = self._binary(sign, marked_of(left), right, form, words[0].at)
                    outcome = either(outcome, both(both(left_when, right_when), answer))
            problem = _not_a_number(values) if sign in _NUMERIC else ""
        record = describe(test, form, [*map(_certain, values)])
        when, problem = state.settled(state.when), problem or record.problem
        state.trace.tests.append(
            structs.replace(record, outcome=outcome, when=when, problem=problem)
        )
        return outcome

    def _unary(self, sign: str, value: Pieces, at: Place) -> Condition:
        if sign in ("", "-n", "-z"):
            return ~not_empty(value) if sign == "-z" else not_empty(value)
        text = marked_of(value)
        if sign == "-v" and text.isidentifier():
            return self._state.get(text).is_set
        return undecided(f"{sign} {text} on line {at.line}") if text else NEVER

    def _binary(self, sign: str, left: str, right: Pieces, form: str, at: Place) -> Condition:
        text = marked_of(right)
        if sign in ("=", "==", "!="):
            if form == "[":
                right = (Piece(text, at, quoted=True),)
            if not text or not left:
                other = right if text else (Piece(left, at),)
                if not is_literal(text + left):
                    return not_empty(other) if sign == "!=" else ~not_empty(other)
            equal = _truth(glob_matches(left, glob_of(right)), f"{left} == {text}")
            return ~equal if sign == "!=" else equal
        answer: bool | None = None
        if sign == "=~" and form == "[":
            return NEVER
        if sign == "=~":
            answer = self._search(left, right, at)
        elif not is_literal(left + text):
            answer = None
        elif sign in "<>":
            answer = left < text if sign == "<" else left > text
        elif sign in _NUMERIC:
            if form == "[" and not all(re.fullmatch(r"\s*-?\d+\s*", s) for s in (left, text)):
                return NEVER
            numbers = [self._expander.calculate(side, at) for side in (left, text)]
            answer = None not in numbers and _NUMERIC[sign](*numbers)
        return _truth(answer, f"{left} {sign} {text}")

    def _search(self, subject: str, regex: Pieces, at: Place) -> bool | None:
        pattern = compile_regex(regex_of(regex), len(subject))
        found = pattern and pattern.search(subject)
        known = pattern is not None and is_literal(subject + marked_of(regex))
        texts = (found[0], *found.groups("")) if found else ()
        groups = [(Piece(text, at),) for text in texts] if known else [unknown("a match", at)]
        items = tuple(Field(marked_of(group), at, ALWAYS, group) for group in groups)
        self._state.set_items("BASH_REMATCH", items, Place(""))
        return found is not None if known else None


def _not_a_number(values: Sequence[Pieces]) -> str:
    for value in values:
        if all(p.when is ALWAYS for p in value) and re.fullmatch(r"\d+(\.\d+)+", marked_of(value)):
            return "it compares whole numbers only, and is an error on a dotted version"
    return ""
