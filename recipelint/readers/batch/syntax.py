"""The tree of a parsed batch file."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from recipelint.model.places import Place
from recipelint.model.shell import Contents, Mention


class Literal(Struct, frozen=True):
    """A run of blanks, or of anything else. Quotes are still in it."""

    text: str
    at: Place


class Variable(Struct, frozen=True):
    """`%name:edit%`, or with `!` for the delayed kind."""

    name: str
    edit: str
    at: Place
    source: str


class Argument(Struct, frozen=True):
    """`%1` or `%~dp0`; or a loop's `%%f`, whose name is a letter."""

    name: str
    modifiers: str
    at: Place
    source: str


Part = Literal | Variable | Argument
Parts = tuple[Part, ...]


class Simple(Struct, frozen=True):
    parts: Parts
    at: Place


class Block(Struct, frozen=True):
    statements: tuple[Statement, ...]
    mentions: tuple[Mention, ...] = ()


class Chain(Struct, frozen=True):
    """`left && right`, or with `||`, `&` or `|`."""

    left: Statement
    operator: str
    right: Statement


class If(Struct, frozen=True):
    """`operator` is in lower case: `errorlevel`, `exist`, `defined`, `==`, `neq` and so on."""

    operator: str
    operands: tuple[Parts, ...]
    is_negated: bool
    ignores_case: bool
    then: Block
    otherwise: Block | None


class For(Struct, frozen=True):
    """`kind` is `f` for `for /f`, and empty for a plain list."""

    kind: str
    name: str
    items: Parts
    body: Statement
    at: Place


class Label(Struct, frozen=True):
    name: str


Statement = Simple | Block | Chain | If | For | Label


class Batch(Struct, frozen=True):
    """`statements` is None if it does not parse. `labels` gives positions among them."""

    statements: tuple[Statement, ...] | None
    labels: Mapping[str, int]
    contents: Contents
    path: str


def canonical(name: str) -> str:
    """cmd ignores the case of names. A variant's keys are in lower case, and the rest in upper."""
    return name if name.islower() else name.upper()
