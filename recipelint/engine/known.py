"""Takes out of a report what was known before, however its lines and files have moved."""

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache

from recipelint.model.findings import Report
from recipelint.model.known import Known, known_in, without_numbers

Likeness = Callable[[Known], Hashable]

# Surest first. Each old finding excuses one new one, so a second fault of a kind still shows.
_LIKENESSES: tuple[Likeness, ...] = (
    lambda k: (k.path, k.message, k.code),
    lambda k: (k.path, k.message),
    lambda k: (k.path, without_numbers(k.message), without_numbers(k.code)),
    lambda k: (os.path.dirname(k.path), k.message),
)


def _moved(known: Known) -> Hashable:
    """A Spack package is named for its folder, and messages use that name."""
    name = os.path.basename(os.path.dirname(known.path)).lstrip("_").replace("_", "-")
    words = (word for word in known.message.split() if word != name)
    return without_numbers(" ".join(words)), known.code


def _reworded(known: Known) -> Hashable:
    """A baseline outlives the release that wrote it, and so the wording of its messages."""
    return known.path, known.code


def _matched(new: Sequence[Known], old: Sequence[Known], *looser: Likeness) -> set[int]:
    """The positions in `new` of those that `old` accounts for."""
    matched: set[int] = set()
    exists = cache(os.path.exists)
    # `_moved` comes last, since it drops the old findings whose files still exist.
    for likeness in (*_LIKENESSES, *looser, _moved):
        pool: dict[Hashable, list[Known]] = defaultdict(list)
        for known in old:
            if likeness is not _moved or not exists(known.path):
                pool[known.rule, likeness(known)].append(known)
        for position, known in enumerate(new):
            alike = [] if position in matched else pool[known.rule, likeness(known)]
            if (found := next((k for k in alike if k.excuses(known)), None)) is not None:
                alike.remove(found)
                matched.add(position)
        old = [known for alike in pool.values() for known in alike]
    return matched


def without_baseline(report: Report, baseline: Sequence[Known]) -> Report:
    return _without(report, _matched(known_in(report), baseline, _reworded), "baselined")


def _without(report: Report, matched: set[int], counted_as: str) -> Report:
    first_undecided = len(report.findings)
    findings = [f for i, f in enumerate(report.findings) if i not in matched]
    undecided = [u for i, u in enumerate(report.undecided, first_undecided) if i not in matched]
    summary = report.summary.copy()
    summary[counted_as] += len(report.findings) - len(findings)
    summary[f"{counted_as}_undecided"] += len(report.undecided) - len(undecided)
    return replace(report, findings=findings, undecided=undecided, summary=summary)


def only_new(report: Report, before: Report) -> Report:
    """An old fault is new again for a variant that was built before and did not have it."""
    affected: dict[tuple[str, str], set[str]] = defaultdict(set)
    for finding in before.findings:
        affected[finding.rule, finding.at.path].update(finding.variants)
    new = _without(report, _matched(known_in(report), known_in(before)), "existing")
    already_new = set(new.findings)
    for finding in report.findings:
        had_it = affected[finding.rule, finding.at.path]
        clean = before.variants_read.get(finding.at.path, frozenset()) - had_it
        spread = tuple(name for name in finding.variants if name in clean)
        if had_it and spread and finding not in already_new:
            new.findings.append(replace(finding, variants=spread))
            new.summary["existing"] -= 1
    return new
