"""Describes tests as they are written, whether or not any variant runs them."""

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from recipelint.model.conditions import NEVER, opaque
from recipelint.model.shell import Operand, Test
from recipelint.model.text import Text
from recipelint.readers.shell import syntax as sh
from recipelint.readers.shell.brackets import BadTest, parse_test

_NOT_RUN = opaque("a test that was not run")


def _operand(word: sh.Word, value: str | None) -> Operand:
    literals = [part for part in word.parts if isinstance(part, sh.Literal)]
    is_literal = len(literals) == len(word.parts)
    variable = ""
    if len(word.parts) == 1:
        part = word.parts[0]
        if isinstance(part, sh.Parameter) and part.operator in ("", ":-", "-") and not part.prefix:
            variable = part.name
        elif isinstance(part, sh.Substitution):
            variable = part.source.strip("$()` ")
    value = "".join(part.text for part in literals) if is_literal else value
    return Operand(
        word.source,
        None if value is None else Text(value),
        variable,
        is_literal,
        "".join(part.text for part in literals if part.quoted),
        "".join(part.text for part in literals if not part.quoted),
    )


def describe(test: sh.Primary, form: str, values: Sequence[str | None] = (None, None)) -> Test:
    sign, words = test
    first, last = words[0], words[-1]
    source = f"{first.source} {sign} {last.source}" if words[1:] else f"{sign} {first.source}"
    source = source.strip()
    at = last.at if form == "case" else first.at
    if form != "case" and at.width and at.line == last.at.line:
        at = at._replace(width=len(source if words[1:] else first.source))
    problem = "single brackets have no =~" if (form, sign) == ("[", "=~") else ""
    operands = tuple(map(_operand, words, values))
    return Test(source, at, form, sign, operands, _NOT_RUN, NEVER, problem)


def tests_in(expression: sh.Primary | sh.Logic, form: str) -> Iterator[Test]:
    if isinstance(expression, sh.Primary):
        yield describe(expression, form)
        return
    tests = [test for part in expression.parts for test in tests_in(part, form)]
    is_flat = all(isinstance(part, sh.Primary) for part in expression.parts)
    if expression.operator != "!" and is_flat and (problem := _clash(tests, expression.operator)):
        tests[-1] = structs.replace(tests[-1], problem=problem)
    yield from tests


def _clash(tests: Sequence[Test], operator: str) -> str:
    """One variable cannot equal two words, and always differs from one of them."""
    signs = ("!=",) if operator == "||" else ("=", "==")
    seen: dict[str, str | None] = {}
    for left, right in (test.operands for test in tests if test.operator in signs):
        plain = left.variable and right.is_literal and not re.search(r"[*?[(]", right.source)
        if plain and seen.setdefault(left.variable, right.literal) != right.literal:
            if operator == "||":
                return "joined by ||, one of these != tests is always true; && was probably meant"
            return f"{left.variable} cannot have two values; || was probably meant for &&"
    return ""


def parse_single(name: str, words: Sequence[sh.Word]) -> sh.Primary | sh.Logic | None:
    """The arguments of `[` or `test`; None if only their expansion can tell what they say."""
    if name == "[":
        if not words or words[-1].source != "]":
            raise BadTest("[ has no closing ] with a blank before it")
        words = words[:-1]
    names = [structs.replace(w, source=re.sub(r"^\\([()<>!])$", r"\1", w.source)) for w in words]
    try:
        return parse_test(names, "-a", "-o") if names else None
    except BadTest:
        if all(isinstance(p, sh.Literal) or p.quoted for word in words for p in word.parts):
            raise
        return None


def rejected(words: Sequence[sh.Word], error: BadTest) -> Test:
    source = " ".join(word.source for word in words)
    return Test(source, words[0].at, "[", "", (), NEVER, NEVER, str(error))


def single_tests(words: Sequence[sh.Word], redirects: Sequence[sh.Redirect]) -> list[Test]:
    try:
        sign = redirects[0].operator if redirects and len(words) == 3 else ""
        if sign in ("<", ">") and redirects[0].words[0].at < words[-1].at:
            raise BadTest(f"in single brackets {sign} redirects to a file; use -lt or -gt")
        expression = parse_single(words[0].source, words[1:])
    except BadTest as error:
        return [rejected(words, error)]
    return list(tests_in(expression, "[")) if expression else []
