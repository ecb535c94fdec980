"""Near misses, for did-you-mean."""

from collections.abc import Iterable


def edit_distance(left: str, right: str, limit: int) -> int:
    """Insertions, deletions, changes and swaps from one to the other; `limit + 1` if more."""
    if abs(len(left) - len(right)) > limit:
        return limit + 1
    before: list[int] = []
    above = list(range(len(right) + 1))
    for i, a in enumerate(left, 1):
        row = [i]
        for j, b in enumerate(right, 1):
            cost = min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a != b))
            if i > 1 and j > 1 and a == right[j - 2] and left[i - 2] == b:
                cost = min(cost, before[j - 2] + 1)
            row.append(cost)
        if min(row) > limit:
            return limit + 1
        before, above = above, row
    return min(above[-1], limit + 1)


def nearest(word: str, candidates: Iterable[str], limit: int | None = None) -> str | None:
    """The other candidate closest to `word`, ignoring case, if it is within `limit` edits."""
    if limit is None:
        limit = max(1, len(word) // 3)
    folded = word.lower()
    scored = ((edit_distance(folded, c.lower(), limit), c) for c in candidates if c != word)
    distance, best = min(scored, default=(limit + 1, ""))
    return best if distance <= limit else None


def did_you_mean(word: str, candidates: Iterable[str]) -> str:
    """A clause to end a message with, or nothing."""
    best = nearest(word, candidates)
    return f"; did you mean {best}?" if best else ""
