"""What an upstream project asks of its build, and under which options."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.conditions import ALWAYS, Condition, Junction, Term, all_of, any_of, opaque
from recipelint.model.places import Place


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


class Want(NamedTuple):
    sought: Sought
    name: str
    at: Place
    #: In terms of `option_is_on` and `built_for`.
    when: Condition = ALWAYS
    is_required: bool = True
    #: The oldest version that will do.
    oldest: str = ""


@dataclass
class Wants:
    """Those of the project at the top of the tree, for one build system."""

    wants: list[Want] = field(default_factory=list)
    #: When each option is on if no flag sets it.
    defaults: dict[str, Condition] = field(default_factory=dict)
    #: The systems that it starts in turn, as maturin starts cargo.
    starts: tuple[System, ...] = ()
    #: The CMake version whose behaviour it asks for, and where.
    policy: tuple[str, Place] | None = None
    #: A crate's features; None for a workspace that is no crate itself.
    features: Mapping[str, Place] | None = None


def option_is_on(key: str) -> Condition:
    return opaque(f"option {key}")


def built_for(system: str) -> Condition:
    """`linux`, `osx` or `win`."""
    return opaque(f"system {system}")


def resolved(when: Condition, meaning: Callable[[str, str], Condition | None]) -> Condition:
    """`meaning` takes `option` or `system` and a name. Other tests stay unread."""
    if isinstance(when, Junction):
        return (all_of if when.conjunctive else any_of)(resolved(p, meaning) for p in when.parts)
    if not isinstance(when, Term):
        return when
    kind, _, name = when.axis.name.partition(" ")
    found = meaning(kind, name) if kind in ("option", "system") else None
    return when if found is None else found if when == opaque(when.axis.name) else ~found
