"""Near misses, for did-you-mean."""

from collections.abc import Iterable
from itertools import islice

MAX_NAME_LENGTH = 200
MAX_CANDIDATES = 20_000
#: Among this few, ruling them all out here takes less time than importing the library does.
_FEW = 500


def _may_be_near(left: str, right: str, limit: int) -> bool:
    if abs(len(left) - len(right)) > limit or len(left) > MAX_NAME_LENGTH:
        return False
    return len(set(left).symmetric_difference(right)) <= 2 * limit


def edit_distance(left: str, right: str, limit: int) -> int:
    """Insertions, deletions, changes and swaps from one to the other; `limit + 1` if more."""
    if left == right:
        return 0
    if not _may_be_near(left, right, limit):
        return limit + 1
    from rapidfuzz.distance import OSA

    return OSA.distance(left, right, score_cutoff=limit)


def nearest(word: str, candidates: Iterable[str], limit: int | None = None) -> str | None:
    """The other candidate closest to `word`, ignoring case, if it is within `limit` edits."""
    limit = max(1, len(word) // 3) if limit is None else limit
    others = [each for each in islice(candidates, MAX_CANDIDATES) if each != word]
    if len(others) <= _FEW:
        others = [each for each in others if _may_be_near(word.lower(), each.lower(), limit)]
    if not others or len(word) > MAX_NAME_LENGTH:
        return None
    from rapidfuzz import distance, process

    scorer = distance.OSA.distance
    found = process.extractOne(
        word, sorted(others), scorer=scorer, processor=str.lower, score_cutoff=limit
    )
    return found[0] if found else None


def suggesting(meant: str | None) -> str:
    """A clause to end a message with, or nothing."""
    return f"; did you mean {meant}?" if meant else ""


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    return suggesting(nearest(word, candidates))
