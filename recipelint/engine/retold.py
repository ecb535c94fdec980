"""Keeps one finding where several rules, or several logs of one build, tell of one cause."""

from collections.abc import Sequence

from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import Log
from recipelint.model.stops import Stop

Account = tuple[Log, list[Finding]]
#: The rules that speak of the stop as such. The others find their faults by their own evidence.
_ON_THE_STOP = frozenset(Kind) - {Kind.LIBRARY, Kind.SYMBOL}
#: A build's output and its config.log or cache give these rules one cause in different words.
_IN_OTHER_WORDS = (
    "cmake-notfound",
    "feature-turned-off",
    "dependency-not-found",
    "found-in-system",
)


def told_once(accounts: Sequence[Account]) -> list[Finding]:
    kept: list[tuple[Log, Finding]] = []
    for log, findings in accounts:
        own = [f for f in findings if not (log.stop and _is_told_by_another(f, findings, log.stop))]
        earlier = [(other, f) for other, f in kept if other.path != log.path]
        for finding in own:
            same = [pair for pair in earlier if _is_same(pair, (log, finding))]
            if all(_rank(finding) < _rank(f) for _, f in same):
                kept = [pair for pair in kept if not any(pair[1] is each for _, each in same)]
                kept.append((log, finding))
    return [finding for _, finding in kept]


def _is_told_by_another(finding: Finding, findings: Sequence[Finding], stop: Stop) -> bool:
    if finding.rule not in _ON_THE_STOP:
        return False
    errors = (f for f in findings if f.rule not in _ON_THE_STOP and f.level is Severity.ERROR)
    quoted = {related.at.line or 0 for error in errors for related in error.related}
    # configure stops in words of its own, after the trial link that shows why.
    if finding.rule == Kind.OTHER or stop.tool == "configure":
        return any(number >= min(line.number for line in stop.messages) for number in quoted)
    return any(related.at.line in quoted for related in finding.related)


def _is_same(one: tuple[Log, Finding], other: tuple[Log, Finding]) -> bool:
    """For findings from two files, which tell of one build in different words."""
    (log, finding), (other_log, other_finding) = one, other
    if log.variants and other_log.variants and log.variants != other_log.variants:
        return False
    if (finding.rule, finding.at) == (other_finding.rule, other_finding.at):
        return finding.message == other_finding.message or finding.rule in _IN_OTHER_WORDS
    rules = {finding.rule, other_finding.rule}
    is_one_stop = log.stop and other_log.stop and log.stop.words == other_log.stop.words
    are_errors = finding.level is other_finding.level is Severity.ERROR
    return bool(is_one_stop) and are_errors and not rules.isdisjoint(_ON_THE_STOP)


def _rank(finding: Finding) -> tuple[int, bool, bool]:
    """Lower for the graver account, and then for the more exact one."""
    return finding.level.rank, finding.rule == Kind.OTHER, finding.rule in _ON_THE_STOP
