"""Versions and ranges, ordered and written as Spack does. Rule data uses the same notation."""

import re
from functools import cache

# Branch names that sort above every number, lowest first.
_BRANCHES = ("stable", "nightly", "trunk", "head", "master", "main", "develop")
_PART = re.compile(r"[0-9]+|[a-zA-Z]+")

VersionKey = tuple[tuple[int, int, str], ...]


@cache
def version_key(version: str) -> VersionKey:
    def rank(part: str) -> tuple[int, int, str]:
        if part.isdigit():
            return (1, int(part), "")
        return (2, _BRANCHES.index(part), "") if part in _BRANCHES else (0, 0, part)

    return tuple(rank(part) for part in _PART.findall(version))


def in_range(version: str, ranges: str) -> bool:
    """Whether a version lies in `1.2:1.4,2`. A bound covers every version that it begins."""
    key = version_key(version)
    for item in ranges.split(","):
        if item.startswith("="):
            if key == version_key(item[1:]):
                return True
            continue
        low, colon, high = item.partition(":")
        top = version_key(high if colon else low)
        if key >= version_key(low) and key[: len(top)] <= top:
            return True
    return False
