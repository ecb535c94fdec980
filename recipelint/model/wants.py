"""What an upstream project asks of its build, and under which options."""

from collections.abc import Callable, Mapping
from enum import StrEnum

from msgspec import Struct, field

from recipelint.model.conditions import ALWAYS, Condition, Junction, Term, all_of, any_of, opaque
from recipelint.model.places import Gap, Place

_KINDS = ("option", "value", "absent", "system")


class System(StrEnum):
    CONFIGURE = "configure"
    CMAKE = "cmake"
    MESON = "meson"
    PIP = "pip"
    CARGO = "cargo"
    R = "R"


class Sought(StrEnum):
    LANGUAGE = "language"
    PROGRAM = "program"
    CMAKE = "cmake"
    PKG_CONFIG = "pkg_config"
    LIBRARY = "libraries"
    HEADER = "headers"
    #: By its name on PyPI.
    DISTRIBUTION = "distribution"
    CRATE = "crate"
    #: A host package, by its name in conda.
    PACKAGE = "package"


class Want(Struct, frozen=True):
    sought: Sought
    name: str
    at: Place
    #: In terms of `option_is_on`, `option_has`, `option_is_absent` and `built_for`.
    when: Condition = ALWAYS
    is_required: bool = True
    #: The oldest version that will do.
    oldest: str = ""
    #: An upper bound, such as `<3`.
    ceiling: str = ""
    #: The parts of a CMake package that are asked for.
    components: tuple[str, ...] = ()
    #: A variable that, if it is passed, takes the place of the search.
    unless: str = ""
    #: Whether the library is tried only if the link lacks the function without it.
    is_fallback: bool = False


class Wants(Struct):
    """Those of one project, for one build system."""

    wants: list[Want] = field(default_factory=list)
    #: When each option is on if no flag sets it.
    defaults: dict[str, Condition] = field(default_factory=dict)
    #: The systems that it starts in turn, as maturin starts cargo.
    starts: tuple[System, ...] = ()
    #: The CMake version whose behaviour it asks for, and where.
    policy: tuple[str, Place] | None = None
    #: A crate's features; None for a workspace that is no crate itself.
    features: Mapping[str, Place] | None = None
    #: The values that each CMake preset gives, by `Flag.key`.
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    #: Why the project was read only in part.
    gap: Gap | None = None


def option_is_on(key: str) -> Condition:
    return opaque(f"option {key}")


def option_has(key: str, value: str) -> Condition:
    """A flag gives it this very value."""
    return opaque(f"value {key}={value}")


def option_is_absent(key: str) -> Condition:
    return opaque(f"absent {key}")


def built_for(system: str) -> Condition:
    """`linux`, `osx` or `win`."""
    return opaque(f"system {system}")


def resolved(when: Condition, meaning: Callable[[str, str], Condition | None]) -> Condition:
    """`meaning` takes one of `_KINDS` and a name. Other tests stay unread."""
    if isinstance(when, Junction):
        return (all_of if when.conjunctive else any_of)(resolved(p, meaning) for p in when.parts)
    if not isinstance(when, Term):
        return when
    kind, _, name = when.axis.name.partition(" ")
    found = meaning(kind, name) if kind in _KINDS else None
    return when if found is None else found if when == opaque(when.axis.name) else ~found
