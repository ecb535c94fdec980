"""One finding for one cause, in an order that does not depend on how the work was shared."""

from dataclasses import replace

from recipelint.model.findings import Failure, Finding, Related, Report
from recipelint.model.places import Place
from recipelint.model.printable import printable

_CAUSES_OF = {
    "flag-never-passed": ("feature-not-enabled",),
    "malformed-flag": ("missing-comma",),
    "near-miss-option": ("wrong-case-option", "unknown-option"),
}


def _position(at: Place) -> tuple[str, int, int]:
    return at.path, at.line or 0, at.column or 0


def _for_people(finding: Finding) -> Finding:
    return replace(
        finding,
        message=printable(finding.message),
        fix=printable(finding.fix),
        related=tuple(Related(printable(message), at) for message, at in finding.related),
        variants=tuple(map(printable, finding.variants)),
        chain=tuple(map(printable, finding.chain)),
    )


def _one_for(same: list[Finding]) -> Finding:
    gravest = min(same, key=lambda finding: finding.level.rank)
    return replace(gravest, variants=tuple(sorted({name for f in same for name in f.variants})))


def merge(report: Report) -> Report:
    """Every report passes through here, so this is also where its text is made safe to print."""
    causes: dict[tuple[str, Place, str], list[Finding]] = {}
    for finding in report.findings:
        causes.setdefault((finding.rule, finding.at, finding.message), []).append(finding)
    findings = (_for_people(_one_for(same)) for same in causes.values())
    undecided = {replace(item, reason=printable(item.reason)) for item in set(report.undecided)}
    return replace(
        report,
        findings=sorted(findings, key=lambda f: (_position(f.at), f.rule, f.message)),
        undecided=sorted(undecided, key=lambda u: (_position(u.at), u.rule, u.reason)),
        errors=sorted({Failure(path, printable(message)) for path, message in report.errors}),
    )


def without_symptoms(report: Report) -> Report:
    """Where one rule names the slip on a line, another need not name its result."""
    found = {(finding.rule, finding.at[:2]) for finding in report.findings}
    kept = [
        finding
        for finding in report.findings
        if not any((cause, finding.at[:2]) in found for cause in _CAUSES_OF.get(finding.rule, ()))
    ]
    return replace(report, findings=kept)
