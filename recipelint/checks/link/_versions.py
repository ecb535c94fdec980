"""The versions that a package declares for a dependency."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from recipelint.loader.built import Built

_CLAUSE = re.compile(r"\s*(>=|<=|==|!=|~=|=|<|>)?\s*(\d{1,9}(?:\.\d{1,9})*)")
_MAX_MINOR = 99


class Declared(NamedTuple):
    name: str
    constraint: str

    def __str__(self) -> str:
        return f"{self.name} {self.constraint}"


def declared_versions(built: Built, packages: Sequence[str], key: str) -> list[Declared]:
    """From the package's metadata, or else one for each variant that it may be of."""
    package = built.package
    for name in packages:
        for requirement in (*package.requires, *package.optional):
            if requirement.name == name and _CLAUSE.match(requirement.constraint):
                return [Declared(name, requirement.constraint.strip())]
    settings = [package.settings] if key in package.settings else [b.settings for b in built.builds]
    values = dict.fromkeys(each.get(key, "") for each in settings)
    return [Declared(key, value) for value in values if _CLAUSE.match(value)]


def numbers(version: str) -> tuple[int, ...]:
    match = _CLAUSE.match(version)
    return tuple(map(int, match[2].split("."))) if match else ()


def lowest(constraint: str) -> tuple[int, ...]:
    """The oldest version that a conda constraint, or a bare version, allows."""
    clauses = filter(None, map(_CLAUSE.match, re.split("[,|]", constraint)))
    return min((numbers(c[2]) for c in clauses if c[1] not in ("<", "<=", "!=")), default=())


def allows_major(constraint: str, major: int) -> bool:
    return any(
        all(_meets((major, minor), clause) for clause in alternative.split(","))
        for alternative in constraint.split("|")
        for minor in range(_MAX_MINOR)
    )


def _meets(version: tuple[int, int], clause: str) -> bool:
    """Judged on two numbers, and leniently: only the major version is asked about."""
    match = _CLAUSE.match(clause)
    if not match or match[1] == "!=":
        return True
    bound = numbers(match[2])
    if match[1] in (">", ">="):
        return version >= bound[:2]
    if match[1] == "<":
        return version < bound[:2] or (version == bound[:2] and any(bound[2:]))
    return version[0] <= bound[0] if match[1] == "<=" else version[0] == bound[0]
