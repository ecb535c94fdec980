"""Versions and ranges, ordered and written as Spack does. Rule data uses the same notation."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Sequence
from functools import lru_cache

from msgspec import Struct

# Branch names that sort above every number, lowest first.
BRANCHES = ("stable", "nightly", "trunk", "head", "master", "main", "develop")
_PART = re.compile(r"[0-9]{1,64}|[a-zA-Z]+")
_PRERELEASE = re.compile(r"(.*\d)[._-]?(alpha|beta|rc)[._-]?(\d{0,64})")
_RELEASE = re.compile(r"\d+(?:[._-]\d+)*")
_GIT_REFERENCE = re.compile(r"git\.|[0-9a-fA-F]{40}").match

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


@lru_cache(maxsize=16384)
def in_range(version: str, ranges: str) -> bool:
    """Whether a version lies in `1.2:1.4,2`. A bound covers every version that it begins."""
    key = version_key(version)
    return any(low <= key <= high for low, high in _bounds(ranges))


def within(ordered: Sequence[str], ranges: str) -> list[str]:
    """Those of some versions, oldest first, that are `in_range`."""
    found: list[str] = []
    for low, high in _bounds(ranges):
        start = bisect_left(ordered, low, key=version_key)
        found += ordered[start : bisect_right(ordered, high, key=version_key)]
    return found


class Ranges(Struct, frozen=True):
    """Every version in some ranges, for a term on an axis whose versions are not listed."""

    text: str

    def __contains__(self, version: object) -> bool:
        return isinstance(version, str) and in_range(version, self.text)


@lru_cache(maxsize=16384)
def is_release(version: str) -> bool:
    """Whether it is a numbered version, and neither a branch nor a pre-release."""
    return _RELEASE.fullmatch(version) is not None


def release_of(version: str) -> str:
    """The numbers that it starts with: 1.2 for 1.2rc1, and nothing for a branch."""
    return found[0] if (found := _RELEASE.match(version)) else ""


def is_plain_range(ranges: str) -> bool:
    """Whether it names versions, and no git branch or commit."""
    return _GIT_REFERENCE(ranges) is None


def is_bounded(ranges: str) -> bool:
    """Whether it has both an oldest and a newest version."""
    return not any(item.startswith(":") or item.endswith(":") for item in ranges.split(","))


@lru_cache(maxsize=16384)
def overlap(left: str, right: str) -> bool:
    """Whether there could be a version that lies in both."""
    return any(a <= d and c <= b for a, b in _bounds(left) for c, d in _bounds(right))


def narrowly_missed(ranges: str, versions: Collection[str]) -> tuple[str, str] | None:
    """A lower bound such as 1.2.0, and the version 1.2 that lies just below it."""
    for item in ranges.split(","):
        bound = short = item.partition(":")[0].lstrip("=")
        while short.endswith(".0") and bound not in versions:
            short = short[:-2]
            if short in versions and not in_range(short, ranges):
                return bound, short
    return None


def lies_far_above(ranges: str, newest: str) -> bool:
    """Whether each range starts past the next major version after a release."""
    major = version_key(newest)[0][1]
    for low, _ in _bounds(ranges):
        is_number, start, _ = low[0] if low else (0, 0, "")
        # A year is no major version, and `@99:` is a way to name every branch.
        is_plain = is_number == 1 and start < 1000 and not set(str(start)) <= set("09")
        if not is_plain or start <= major + 1:
            return False
    return True
