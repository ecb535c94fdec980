"""conda's order of versions, and the specs that rattler-build's `match()` takes."""

import operator
import re
from collections.abc import Callable
from itertools import zip_longest

_VERSION = re.compile(r"(?:(\d{1,9})!)?([a-z\d]+(?:[._-][a-z\d]+)*)_?(?:\+[a-z\d._-]+)?")
_CLAUSE = re.compile(r"(==|!=|<=|>=|~=|<|>|=|)(.*?)(\.?\*)?")
_GROUP = re.compile(r"\(([^()]*)\)")
_ORDERS: dict[str, Callable[[int, int], bool]] = {
    "": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "~=": operator.ge,
}
_MAX_LENGTH = 1_000

#: A run of digits or letters, ranked: `dev`, other words, numbers, `post`.
_Atom = tuple[int, int, str]
_Version = list[list[_Atom]]
_ZERO: _Atom = (2, 0, "")


def _atom(text: str) -> _Atom:
    return (2, int(text), "") if text.isdigit() else ({"dev": 0, "post": 3}.get(text, 1), 0, text)


def _parse(text: str) -> _Version:
    found = _VERSION.fullmatch(text.lower())
    if not found:
        raise ValueError(f"{text or 'an empty string'} is not a version")
    parts = [found[1] or "0", *re.split("[._-]", found[2])]
    runs = (re.findall(r"\d+|\D+", part if part[0].isdigit() else f"0{part}") for part in parts)
    return [[_atom(run) for run in part] for part in runs]


def _compare(left: _Version, right: _Version) -> int:
    for ours, theirs in zip_longest(left, right, fillvalue=[_ZERO]):
        for one, other in zip_longest(ours, theirs, fillvalue=_ZERO):
            if one != other:
                return 1 if one > other else -1
    return 0


def _starts_with(version: _Version, start: _Version) -> bool:
    head = version[: len(start)]
    if len(head) == len(start):
        head[-1] = head[-1][: len(start[-1])]
    return _compare(head, start) == 0


def _meets(version: _Version, clause: str) -> bool:
    if clause in ("*", "!"):
        return clause == "*"
    found = _CLAUSE.fullmatch(clause)
    sign, text, star = found.groups() if found else ("", clause, "")
    bound = _parse(text)
    if sign == "=" or (star and sign in ("", "==", "!=")):
        return _starts_with(version, bound) != (sign == "!=")
    holds = _ORDERS[sign](_compare(version, bound), 0)
    return holds and (sign != "~=" or _starts_with(version, bound[:-1]))


def matches(value: str, spec: str) -> bool:
    """`value` is a variant's, such as `3.12.* *_cpython`. Raises `ValueError` for a bad one."""
    if len(value) + len(spec) > _MAX_LENGTH:
        raise ValueError(f"it passes the limit of {_MAX_LENGTH:,} characters for a version")
    version = _parse(value.partition(" ")[0].removesuffix(".*").rstrip("*"))

    def holds(text: str) -> bool:
        # Every clause is tried, so that a bad one is seen.
        met = [[_meets(version, clause) for clause in each.split(",")] for each in text.split("|")]
        return any(map(all, met))

    spec = spec.replace(" ", "")
    while group := _GROUP.search(spec):
        spec = spec.replace(group[0], "*" if holds(group[1]) else "!")
    return holds(spec)
