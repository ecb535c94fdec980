"""The tree of a parsed script."""

from __future__ import annotations

from typing import NamedTuple

from recipelint.model.places import Place
from recipelint.model.shell import Contents, Mention

#: The commands whose arguments may be assignments.
DECLARERS = ("export", "declare", "typeset", "local", "readonly")


class ShellSyntaxError(Exception):
    def __init__(self, detail: str, at: Place) -> None:
        super().__init__(detail)
        self.detail = detail
        self.at = at


class Literal(NamedTuple):
    text: str
    at: Place
    quoted: bool


class Parameter(NamedTuple):
    """`${prefix name[index] operator arguments}`, where the prefix is `#` or `!`."""

    name: str
    at: Place
    quoted: bool
    source: str
    prefix: str = ""
    subscript: Word | None = None
    operator: str = ""
    arguments: tuple[Word, ...] = ()


class Substitution(NamedTuple):
    body: Block
    at: Place
    quoted: bool
    source: str


class Arithmetic(NamedTuple):
    expression: Word
    at: Place
    quoted: bool
    source: str


Part = Literal | Parameter | Substitution | Arithmetic


class Word(NamedTuple):
    parts: tuple[Part, ...]
    at: Place
    source: str


class Assign(NamedTuple):
    name: str
    at: Place
    subscript: Word | None
    append: bool
    value: Word | list[Word]


class Redirect(NamedTuple):
    """`words` is the target, or the body of a here-document once the lexer has reached it."""

    operator: str
    words: list[Word]


class Simple(NamedTuple):
    assignments: tuple[Assign, ...]
    words: tuple[Word | Assign, ...]
    redirects: tuple[Redirect, ...]
    at: Place


class Primary(NamedTuple):
    """A test with no operator, a unary one or a binary one."""

    operator: str
    operands: tuple[Word, ...]


class Logic(NamedTuple):
    """`!`, `&&` or `||` inside a test."""

    operator: str
    parts: tuple[Primary | Logic, ...]


class Conditional(NamedTuple):
    expression: Primary | Logic
    at: Place


class Calculation(NamedTuple):
    expression: Word
    at: Place


class Block(NamedTuple):
    statements: tuple[Statement, ...]
    mentions: tuple[Mention, ...] = ()


class Chain(NamedTuple):
    """`first && second || third`."""

    first: Statement
    rest: tuple[tuple[str, Block], ...]


class Pipeline(NamedTuple):
    stages: tuple[Statement, ...]


class Negation(NamedTuple):
    body: Statement


class Subshell(NamedTuple):
    body: Block


class Redirected(NamedTuple):
    body: Statement


class If(NamedTuple):
    """An `else` is an arm with no test."""

    arms: tuple[tuple[Block | None, Block], ...]


class CaseArm(NamedTuple):
    patterns: tuple[Word, ...]
    body: Block
    terminator: str


class Case(NamedTuple):
    subject: Word
    arms: tuple[CaseArm, ...]


class For(NamedTuple):
    """With no `items`, it goes over the positional parameters."""

    variable: Word
    items: tuple[Word, ...] | None
    body: Block


class While(NamedTuple):
    test: Statement
    until: bool
    body: Block
    step: Statement | None = None


class Function(NamedTuple):
    name: str
    body: Statement


Statement = (
    Simple
    | Conditional
    | Calculation
    | Block
    | Chain
    | Pipeline
    | Negation
    | Subshell
    | Redirected
    | If
    | Case
    | For
    | While
    | Function
)


class Script(NamedTuple):
    """`body` is None if it does not parse."""

    body: Block | None
    contents: Contents
    path: str
