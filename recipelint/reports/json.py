"""The JSON reports. Their fields are a contract: add to them, never rename or remove one."""

import json
from collections.abc import Iterable

from recipelint.model.findings import Finding, Report, Severity
from recipelint.model.listing import Argument, ChangedBuild, ListedBuild, ListedCall, Listing
from recipelint.model.places import Gap, Place
from recipelint.model.switches import SwitchVerdict
from recipelint.reports.summary import tallies

FORMAT_VERSION = 1


def dumped(document: object) -> str:
    # GitHub's runner acts on `##[` anywhere in a log, and JSON has another way to spell it.
    return json.dumps(document, indent=1).replace("##[", "#\\u0023[") + "\n"


def _place(at: Place) -> dict[str, object]:
    return {"path": at.path, "line": at.line}


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.level.value,
        "message": finding.message,
        "fix": finding.fix,
        **_place(finding.at),
        "column": finding.at.column,
        "variants": finding.variants,
        "related": [{**_place(at), "message": message} for message, at in finding.related],
        "chain": finding.chain,
        "edits": [edit._asdict() for edit in finding.edits],
        "safe": finding.safe,
    }


def _switch(verdict: SwitchVerdict) -> dict[str, object]:
    return {
        "package": verdict.package,
        "flag": verdict.flag,
        "verdict": verdict.status.value,
        "reason": verdict.reason,
        **_place(verdict.at),
        "variant": verdict.variant or None,
    }


def render_json(report: Report, with_notes: bool) -> str:
    return dumped(
        {
            "version": FORMAT_VERSION,
            "findings": [_finding(finding) for finding in report.shown(with_notes)],
            "undecided": [
                {"rule": item.rule, **_place(item.at), "reason": item.reason}
                for item in report.undecided
            ],
            "errors": [error._asdict() for error in report.errors],
            "switches": [_switch(verdict) for verdict in report.switches],
            "summary": {
                "recipes": 0,
                "variants": 0,
                "elf_files": 0,
                "macho_files": 0,
                "pe_files": 0,
            }
            | dict(sorted((+report.summary).items())),
            "counts": {level.value: report.count(level) for level in Severity},
        }
    )


def render_statistics(report: Report, with_notes: bool) -> str:
    return dumped([tally._asdict() for tally in tallies(report, with_notes)])


def _argument(argument: Argument | None) -> dict[str, object] | None:
    if argument is None:
        return None
    return {
        "text": argument.text,
        **_place(argument.at),
        "column": argument.at.column,
        "condition": argument.condition or None,
        "known": argument.is_known,
    }


def _gaps(gaps: Iterable[Gap]) -> list[object]:
    return [{**_place(gap.at), "reason": gap.reason} for gap in gaps]


def _call(call: ListedCall) -> dict[str, object]:
    return {
        "tool": call.tool,
        **_place(call.at),
        "condition": call.condition or None,
        "flags": [_argument(flag) for flag in call.flags],
        "environment": [_argument(word) for word in call.environment],
    }


def _build(build: ListedBuild) -> dict[str, object]:
    calls = [_call(call) for call in build.calls]
    return build._asdict() | {"calls": calls, "gaps": _gaps(build.gaps)}


def _changed(build: ChangedBuild) -> dict[str, object]:
    changes = [
        {
            "kind": change.kind,
            "before": _argument(change.before),
            "after": _argument(change.after),
            "environment": change.in_environment,
        }
        for change in build.changes
    ]
    return build._asdict() | {"changes": changes, "compared_with": dict(build.compared_with)}


def render_listing_json(listing: Listing) -> str:
    document: dict[str, object] = {"version": FORMAT_VERSION}
    if listing.base is None:
        document["builds"] = [_build(build) for build in listing.builds]
    else:
        document["base"] = listing.base
        document["changed"] = [_changed(build) for build in listing.changed]
        document["removed"] = [
            build._asdict() | {"lost": [_argument(flag) for flag in build.lost]}
            for build in listing.removed
        ]
    if listing.switches is not None:
        document["switches"] = [_switch(verdict) for verdict in listing.switches]
    document["gaps"] = _gaps(listing.gaps)
    document["errors"] = [error._asdict() for error in listing.errors]
    return dumped(document)
