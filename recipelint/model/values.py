"""What an expression in a Spack recipe comes to, as far as reading can tell."""

from __future__ import annotations

from collections.abc import Sequence
from enum import StrEnum
from typing import Protocol

from msgspec import Struct

from recipelint.model.conditions import Condition
from recipelint.model.syntax import Class, Node, Source
from recipelint.model.text import Text


class Kind(StrEnum):
    STRING = "string"
    NUMBER = "number"
    BOOLEAN = "boolean"
    NONE = "None"
    LIST = "list"
    TUPLE = "tuple"
    SET = "set"
    DICT = "dict"
    #: One of several values, depending on the spec; see `Value.options`.
    EITHER = "either"
    UNKNOWN = "unknown"

    #: A function or class that the recipe or a base class defines.
    FUNCTION = "function"
    #: Such a function with its receiver, as `self.cmake_args` is.
    METHOD = "method"
    #: A function or method of Python's, or of a spec or the environment.
    BUILTIN = "builtin"
    #: One of Spack's helpers that make arguments, such as `self.define`.
    HELPER = "helper"
    #: `make`, `cmake`, `configure` and their kin.
    PROGRAM = "program"

    #: `self`: a package or a builder.
    INSTANCE = "instance"
    #: Its `name` is the dependency's, and empty for the package's own spec.
    SPEC = "spec"
    #: `spec.variants`.
    VARIANTS = "variants"
    #: `spec.variants["name"]`.
    VARIANT = "variant"
    #: The value of a multi-valued variant: a tuple of unknown length.
    SELECTION = "selection"
    VERSION = "version"
    COMPILER = "compiler"
    #: `env` or `os.environ`.
    ENVIRONMENT = "environment"
    #: A list that a build fills in, such as `spec["zlib"].libs.directories`.
    PATHS = "paths"
    #: Anything else that a build fills in. Its `name` says what: `zlib.libs`, `compiler.cc`.
    SYMBOL = "symbol"


#: The kinds that have `members`.
SEQUENCES = frozenset((Kind.LIST, Kind.TUPLE, Kind.SET))


class Value(Protocol):
    @property
    def kind(self) -> Kind: ...

    @property
    def name(self) -> str:
        """A function's, a dependency's or a symbol's; for a variant or its value, the variant's."""

    @property
    def text(self) -> Text | None:
        """A string's text."""

    @property
    def literal(self) -> str | None:
        """The same, if no part of it is left to the build."""

    @property
    def constant(self) -> bool | float | None:
        """A boolean or a number that does not depend on the spec."""

    @property
    def cls(self) -> Class | None:
        """An instance's class."""

    def options(self) -> Sequence[tuple[Condition, Value]]:
        """Each value that it may be, and when. A value that does not vary is its only option."""

    def members(self) -> Sequence[Member]:
        """What a list, tuple or set held at the time of the event; a dict's keys."""


class Member(Struct, frozen=True):
    """A member of a list or an argument of a call, and where it is written."""

    value: Value
    #: When it is there.
    when: Condition
    source: Source
    node: Node
