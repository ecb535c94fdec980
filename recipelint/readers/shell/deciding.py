"""Decides the tests in `[[ ]]`, `[ ]` and `case`, and records each one."""

import operator
import re
from collections.abc import Sequence

from recipelint.model.circumstances import circumstance
from recipelint.model.conditions import ALWAYS, NEVER, Condition, opaque
from recipelint.model.places import Place
from recipelint.model.shell import Field, Operand, Piece, Pieces, Test, text_of
from recipelint.model.text import has_hole, is_literal, show
from recipelint.readers.shell.brackets import BadTest, parse_test
from recipelint.readers.shell.expansion import Expander, not_empty
from recipelint.readers.shell.paths import both, either
from recipelint.readers.shell.patterns import compile_regex, glob_matches, glob_of, regex_of
from recipelint.readers.shell.state import State, unknown
from recipelint.readers.shell.syntax import Literal, Logic, Parameter, Primary, Substitution, Word
from recipelint.readers.shell.values import alternatives

_NUMERIC = {f"-{name}": getattr(operator, name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}


def _truth(answer: bool | None, label: str) -> Condition:
    return opaque(show(label)) if answer is None else ALWAYS if answer else NEVER


def _operand(word: Word, value: Pieces) -> Operand:
    literals = [part for part in word.parts if isinstance(part, Literal)]
    variable = ""
    if len(word.parts) == 1:
        part = word.parts[0]
        if isinstance(part, Parameter) and part.operator in ("", ":-", "-") and not part.prefix:
            variable = part.name
        elif isinstance(part, Substitution):
            variable = part.source.strip("$()` ")
    certain = all(piece.when is ALWAYS for piece in value)
    return Operand(
        word.source,
        text_of(value) if certain else None,
        variable,
        len(literals) == len(word.parts),
        "".join(part.text for part in literals if part.quoted),
        "".join(part.text for part in literals if not part.quoted),
    )


def _as_word(field: Field) -> Word:
    parts = tuple(Literal(piece.text, piece.at, piece.quoted) for piece in field.pieces)
    return Word(parts, field.at, field.text)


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
        outcomes = [self.conditional(part, form) for part in expression.parts]
        if expression.operator == "!":
            return ~outcomes[0]
        if expression.operator == "||":
            self._note_tautology(expression.parts)
        result = outcomes[0]
        for outcome in outcomes[1:]:
            result = (both if expression.operator == "&&" else either)(result, outcome)
        return result

    def _note_tautology(self, parts: Sequence[Primary | Logic]) -> None:
        if not all(isinstance(part, Primary) and part.operator == "!=" for part in parts):
            return
        tests = self._state.trace.tests[-len(parts) :]
        sides = [test.operands for test in tests]
        plain = all(right.is_literal and "*" not in right.source for _, right in sides)
        subjects = {left.variable for left, _ in sides}
        if plain and subjects != {""} and len(subjects) == 1 < len({r.value for _, r in sides}):
            problem = "joined by ||, one of these != tests is always true; && was probably meant"
            self._state.trace.tests[-1] = tests[-1]._replace(problem=problem)

    def single(self, words: Sequence[Word], at: Place, needs_bracket: bool) -> Condition:
        """`[ ... ]` or `test`. Bash parses these after expansion, so an empty word vanishes."""
        source = " ".join(["[" if needs_bracket else "test", *(word.source for word in words)])
        if needs_bracket:
            if not words or words[-1].source != "]":
                return self._reject(source, at, "[ has no closing ] with a blank before it")
            words = words[:-1]
        names = [w._replace(source=re.sub(r"^\\([()<>!])$", r"\1", w.source)) for w in words]
        try:
            written = parse_test(names, "-a", "-o") if names else None
        except BadTest as error:
            if all(isinstance(p, Literal) or p.quoted for word in words for p in word.parts):
                return self._reject(source, at, str(error))
            written = None
        self._expander.purpose = next((w.source for w in words if w.source[0] == "-"), "=")
        expanded = [self._expander.fields([word]) for word in words]
        self._expander.purpose = ""
        fields = [field for found in expanded for field in found]
        outcome = self.conditional(written, "[") if written else NEVER
        if written and all(len(found) == 1 and found[0].when is ALWAYS for found in expanded):
            return outcome
        if any(field.when is not ALWAYS or has_hole(field.text) for field in fields):
            return opaque(source)
        recorded = len(self._state.trace.tests)
        try:
            return self.conditional(parse_test([*map(_as_word, fields)], "-a", "-o"), "[")
        except BadTest:
            return NEVER
        finally:
            del self._state.trace.tests[recorded:]

    def _reject(self, source: str, at: Place, problem: str) -> Condition:
        when = self._state.settled(self._state.when)
        self._state.trace.tests.append(Test(source, at, "[", "", (), NEVER, when, problem))
        return NEVER

    def primary(self, test: Primary, values: Sequence[Pieces], form: str) -> Condition:
        state, sign, words = self._state, test.operator, test.operands
        for value in values:
            state.use(value)
        problem = ""
        if len(values) == 1:
            outcome = self._unary(sign, values[0], words[0].at)
            source = f"{sign} {words[0].source}".strip()
        else:
            outcome = NEVER
            for left, left_when in alternatives(values[0]):
                for right, right_when in alternatives(values[1]):
                    state.spend(4)
                    answer = self._binary(sign, text_of(left), right, form, words[0].at)
                    outcome = either(outcome, both(both(left_when, right_when), answer))
            source = f"{words[0].source} {sign} {words[1].source}"
            problem = _not_a_number(values) if sign in _NUMERIC else ""
            problem = "single brackets have no =~" if (form, sign) == ("[", "=~") else problem
        at = words[-1].at if form == "case" else words[0].at
        if form != "case" and at.width and at.line == words[-1].at.line:
            at = at._replace(width=len(source) - (len(sign) + 1 if sign and len(words) == 1 else 0))
        operands = tuple(map(_operand, words, values))
        when = state.settled(state.when)
        state.trace.tests.append(Test(source, at, form, sign, operands, outcome, when, problem))
        return outcome

    def _unary(self, sign: str, value: Pieces, at: Place) -> Condition:
        if sign in ("", "-n", "-z"):
            return ~not_empty(value) if sign == "-z" else not_empty(value)
        text = text_of(value)
        if sign == "-v" and text.isidentifier():
            return self._state.get(text).is_set
        label = f"{sign} {show(text)} on line {at.line}"
        return opaque(label) if has_hole(text) else circumstance(label) if text else NEVER

    def _binary(self, sign: str, left: str, right: Pieces, form: str, at: Place) -> Condition:
        text = text_of(right)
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
        known = pattern is not None and is_literal(subject + text_of(regex))
        texts = (found[0], *found.groups("")) if found else ()
        groups = [(Piece(text, at),) for text in texts] if known else [unknown("a match", at)]
        items = tuple(Field(text_of(group), at, ALWAYS, group) for group in groups)
        self._state.set_items("BASH_REMATCH", items, Place(""))
        return found is not None if known else None


def _not_a_number(values: Sequence[Pieces]) -> str:
    for value in values:
        if all(p.when is ALWAYS for p in value) and re.fullmatch(r"\d+(\.\d+)+", text_of(value)):
            return "it compares whole numbers only, and is an error on a dotted version"
    return ""
