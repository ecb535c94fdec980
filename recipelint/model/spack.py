"""What the Spack reader records beyond a `Build`, for the checks that only Spack recipes get."""

from __future__ import annotations

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple, Protocol

from recipelint.model.builds import Build, Recipe
from recipelint.model.conditions import Condition
from recipelint.model.flags import Flag
from recipelint.model.places import Place


class Oddity(IntEnum):
    """Each comment gives a slip's subject, then its detail."""

    BAD_SPEC = auto()  # the spec; why it does not parse
    BARE_NAME = auto()  # a name in a spec that can never match; the spec
    BARE_NAME_IN = auto()  # the same before `in spec`, where a dependency would match
    UNKNOWN_VARIANT = auto()  # the variant; the dependency that it is asked of, if any
    UNKNOWN_VARIANT_TRIED = auto()  # the variant, in a test whose spec is computed
    UNKNOWN_VALUE = auto()  # the variant; the value
    VARIANT_AS_VALUE = auto()  # the option; the variant's name
    STRING_TESTED = auto()  # the string
    OBJECT_TESTED = auto()  # the code; what it is
    NEVER_EQUAL = auto()  # the code; what is compared with what
    WHEN_IN_METHOD = auto()  # the code
    EQUAL_ARMS = auto()  # the test; the code of either arm
    JOINED_LITERALS = auto()  # the first literal; the second
    JOINED_FLAGS = auto()  # the end of one string; the start of the next
    STRING_SPREAD = auto()  # the string
    NESTED_LIST = auto()  # the code; its first argument
    ARGUMENT_COUNT = auto()  # the method; its first argument
    METHOD_INDEXED = auto()  # the method
    NOT_A_LIST = auto()  # the hook; what it returns
    DROPPED = auto()  # the argument
    NEVER_USED = auto()  # the variable; its first argument
    OVERWRITTEN = auto()  # the variable; the first argument lost
    LIST_LOST = auto()  # the variable
    NO_RETURN = auto()  # the hook
    UNBOUND_NAME = auto()  # the name; the nearest that is bound
    NO_SUCH_HELPER = auto()  # the name; the nearest that the class has
    NO_SUCH_ATTRIBUTE = auto()  # the code; what was meant
    OBJECT_CALLED = auto()  # the call of a spec
    NOT_RUN = auto()  # the name that stands alone as a statement
    UNDECLARED_TESTED = auto()  # the package that a test names, and that is no declared dependency
    REPEATED_TEST = auto()  # the code
    WRONG_PARAMETERS = auto()  # the hook; the parameters that Spack passes
    NOT_CALLED = auto()  # the method
    STRING_JOINED = auto()  # the code
    UNFORMATTED = auto()  # the string; the field
    FORMAT_FAILS = auto()  # the template; why
    FORMAT_UNUSED = auto()  # the template
    BARE_ELSE = auto()  # the template; the word that stands without it
    MISPRINTED = auto()  # the argument; the kind of object and its code
    TUPLE_SPREAD = auto()  # the template; the tuple's code


class Slip(NamedTuple):
    """Something that the reader met and that Spack would reject, or take otherwise than meant."""

    kind: Oddity
    at: Place
    when: Condition
    subject: str
    detail: str = ""


class Variant(NamedTuple):
    """`values` is empty for a switch, and None if any value is allowed."""

    name: str
    at: Place
    values: tuple[str, ...] | None
    #: Whether this recipe's own file declares it.
    own: bool
    #: Whether it says that it is there for the solver or for others, and not for the build.
    advisory: bool


class Lookup(NamedTuple):
    """`spec["name"]` or `spec.variants["name"]`: an error unless `present` holds."""

    name: str
    at: Place
    when: Condition
    present: Condition
    #: Whether the name comes from a variable, and is not written in the index.
    computed: bool


class Hook(NamedTuple):
    """A method or Builder class that nothing calls, and the name that Spack would call."""

    name: str
    at: Place
    reason: str
    instead: str = ""


class Usage(NamedTuple):
    """Where a recipe names its variants."""

    #: The words in its methods that could be a variant's name, followed by the reader or not.
    tested: frozenset[str]
    #: Every word in its methods, and each part of one, in lower case.
    words: frozenset[str]
    #: The words in the comments of its methods, in lower case.
    remarks: frozenset[str]
    #: Whether some method reads a variant whose name could not be worked out.
    open: bool


class Surroundings(Protocol):
    """Facts that take long to find, so they are found only for a check that asks."""

    def usage(self) -> Usage: ...

    def directives(self, variant: str) -> Sequence[tuple[str, str]]:
        """Those that name a variant, each with its first argument; base classes' are left out."""

    def dependency_names(self) -> Set[str]:
        """The empty name stands for any that could not be read."""

    def always_supplied(self, name: str) -> bool:
        """Whether a dependency that every spec has is quickly seen to bring a package along."""

    def supplier(self, asked: Mapping[str, str], name: str, virtuals: bool = True) -> str | None:
        """A dependency that is, provides or brings along a package, with what is asked of it."""

    def at_hand(self, dependencies: Sequence[str]) -> bool:
        """Whether their recipes, and those of all that they need, could be read."""

    def is_unknown(self, name: str) -> bool:
        """Whether there is certainly no package or virtual of that name."""

    def heirs_name(self, word: str) -> bool:
        """Whether a recipe that inherits from this one has the word in it."""


@dataclass(frozen=True)
class SpackRecipe(Recipe):
    variants: Mapping[str, Variant]
    #: False if a base class or a directive could not be read, so that more may be declared.
    complete: bool
    #: The variants that some method was seen to test or read.
    read: frozenset[str]
    slips: Mapping[Oddity, Sequence[Slip]]
    dependency_lookups: Sequence[Lookup]
    variant_lookups: Sequence[Lookup]
    dead_hooks: Sequence[Hook]
    #: `NAME=word` for what its methods set, while building and for those who use the package.
    build_environment: Sequence[Flag]
    run_environment: Sequence[Flag]
    surroundings: Surroundings

    @property
    def build(self) -> Build:
        return self.builds[0]

    def slips_of(self, *kinds: Oddity) -> list[Slip]:
        return [slip for kind in kinds for slip in self.slips.get(kind, ())] if self.slips else []
