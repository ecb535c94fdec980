"""A name for each finding that stays the same when its line moves."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator

from recipelint.model.findings import Finding
from recipelint.model.known import without_numbers


def fingerprinted(findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    seen: Counter[str] = Counter()
    for finding in findings:
        identity = ascii((finding.rule, finding.at.path, without_numbers(finding.message)))
        seen[identity] += 1
        yield finding, f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}:{seen[identity]}"
