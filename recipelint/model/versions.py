"""Versions and ranges, ordered and written as Spack does. Rule data uses the same notation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

# Branch names that sort above every number, lowest first.
BRANCHES = ("stable", "nightly", "trunk", "head", "master", "main", "develop")
_PART = re.compile(r"[0-9]{1,64}|[a-zA-Z]+")
_PRERELEASE = re.compile(r"(.*\d)[._-]?(alpha|beta|rc)[._-]?(\d{0,64})")

VersionKey = tuple[tuple[int, int, str], ...]


@lru_cache(maxsize=16384)
def version_key(version: str) -> VersionKey:
    """Keys sort as versions do: `1.2rc1`, `1.2`, `1.2.a`, `1.2.0`, `develop`."""
    if early := _PRERELEASE.fullmatch(version):
        release, stage, number = early.groups()
        return (*version_key(release)[:-1], (-2, 0, stage), (1, int(number or 0), ""))
    return (*map(_rank, _PART.findall(version)), (-1, 0, ""))


def _rank(part: str) -> tuple[int, int, str]:
    if part.isdigit():
        return (1, int(part), "")
    return (2, BRANCHES.index(part), "") if part in BRANCHES else (0, 0, part)


@lru_cache(maxsize=4096)
def _bounds(ranges: str) -> list[tuple[VersionKey, VersionKey]]:
    past = (3, 0, "")
    bounds = []
    for item in ranges.split(","):
        if item.startswith("="):
            bounds.append((version_key(item[1:]), version_key(item[1:])))
            continue
        low, colon, high = item.partition(":")
        top = version_key(high if colon else low)
        top = top if top[-1][0] >= 0 else (*top[:-1], past)
        bounds.append((version_key(low) if low else (), top))
    return bounds


def in_range(version: str, ranges: str) -> bool:
    """Whether a version lies in `1.2:1.4,2`. A bound covers every version that it begins."""
    key = version_key(version)
    for low, high in _bounds(ranges):  # noqa: SIM110 (three times as fast as any())
        if low <= key <= high:
            return True
    return False


def within(ordered: Sequence[str], ranges: str) -> list[str]:
    """Those of some versions, oldest first, that are `in_range`."""
    found: list[str] = []
    for low, high in _bounds(ranges):
        start = bisect_left(ordered, low, key=version_key)
        found += ordered[start : bisect_right(ordered, high, key=version_key)]
    return found


@dataclass(frozen=True, slots=True)
class Ranges:
    """Every version in some ranges, for a term on an axis whose versions are not listed."""

    text: str

    def __contains__(self, version: object) -> bool:
        return isinstance(version, str) and in_range(version, self.text)
