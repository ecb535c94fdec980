"""The tree of a parsed script."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

from recipelint.model.places import Place
from recipelint.model.shell import Contents, Mention

#: The commands whose arguments may be assignments.
DECLARERS = ("export", "declare", "typeset", "local", "readonly")


class ShellSyntaxError(Exception):
    def __init__(self, detail: str, at: Place) -> None:
        super().__init__(detail)
        self.detail = detail
        self.at = at


class Literal(Struct, frozen=True):
    text: str
    at: Place
    quoted: bool


class Parameter(Struct, frozen=True):
    """`${prefix name[index] operator arguments}`, where the prefix is `#` or `!`."""

    name: str
    at: Place
    quoted: bool
    source: str
    prefix: str = ""
    subscript: Word | None = None
    operator: str = ""
    arguments: tuple[Word, ...] = ()


class Substitution(Struct, frozen=True):
    body: Block
    at: Place
    quoted: bool
    source: str


class Arithmetic(Struct, frozen=True):
    expression: Word
    at: Place
    quoted: bool
    source: str


Part = Literal | Parameter | Substitution | Arithmetic


class Word(Struct, frozen=True):
    parts: tuple[Part, ...]
    at: Place
    source: str


class Assign(Struct, frozen=True):
    name: str
    at: Place
    subscript: Word | None
    append: bool
    value: Word | list[Word]


class Redirect(Struct, frozen=True):
    """`words` is the target, or the body of a here-document once the lexer has reached it."""

    operator: str
    words: list[Word]


class Simple(Struct, frozen=True):
    assignments: tuple[Assign, ...]
    words: tuple[Word | Assign, ...]
    redirects: tuple[Redirect, ...]
    at: Place


class Primary(NamedTuple):
    """A test with no operator, a unary one or a binary one."""

    operator: str
    operands: tuple[Word, ...]


class Logic(Struct, frozen=True):
    """`!`, `&&` or `||` inside a test."""

    operator: str
    parts: tuple[Primary | Logic, ...]


class Conditional(Struct, frozen=True):
    expression: Primary | Logic
    at: Place


class Calculation(Struct, frozen=True):
    expression: Word
    at: Place


class Block(Struct, frozen=True):
    statements: tuple[Statement, ...]
    mentions: tuple[Mention, ...] = ()


class Chain(Struct, frozen=True):
    """`first && second || third`."""

    first: Statement
    rest: tuple[tuple[str, Block], ...]


class Pipeline(Struct, frozen=True):
    stages: tuple[Statement, ...]


class Negation(Struct, frozen=True):
    body: Statement


class Subshell(Struct, frozen=True):
    body: Block


class Redirected(Struct, frozen=True):
    body: Statement


class If(Struct, frozen=True):
    """An `else` is an arm with no test."""

    arms: tuple[tuple[Block | None, Block], ...]


class CaseArm(Struct, frozen=True):
    patterns: tuple[Word, ...]
    body: Block
    terminator: str


class Case(Struct, frozen=True):
    subject: Word
    arms: tuple[CaseArm, ...]


class For(Struct, frozen=True):
    """With no `items`, it goes over the positional parameters."""

    variable: Word
    items: tuple[Word, ...] | None
    body: Block


class While(Struct, frozen=True):
    test: Statement
    until: bool
    body: Block
    step: Statement | None = None


class Function(Struct, frozen=True):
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


class Script(Struct, frozen=True):
    """`body` is None if it does not parse."""

    body: Block | None
    contents: Contents
    path: str
