"""One finding for one cause, in an order that does not depend on how the work was shared."""

from dataclasses import replace

from recipelint.model.findings import Finding, Report
from recipelint.model.places import Place


def _position(at: Place) -> tuple[str, int, int]:
    return at.path, at.line or 0, at.column or 0


def merge(report: Report) -> Report:
    causes: dict[tuple[str, Place, str], list[Finding]] = {}
    for finding in report.findings:
        causes.setdefault((finding.rule, finding.at, finding.message), []).append(finding)
    findings = [
        replace(same[0], variants=tuple(sorted({name for f in same for name in f.variants})))
        for same in causes.values()
    ]
    return replace(
        report,
        findings=sorted(findings, key=lambda f: (_position(f.at), f.rule, f.message)),
        undecided=sorted(set(report.undecided), key=lambda u: (_position(u.at), u.rule, u.reason)),
        errors=sorted(set(report.errors)),
    )
