"""SARIF 2.1.0, for code scanning."""

import os
import re
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from recipelint import __version__
from recipelint.knowledge import Knowledge
from recipelint.knowledge.pages import Page, read_page
from recipelint.model.findings import Finding, Report, Severity
from recipelint.model.places import Place
from recipelint.reports.fingerprints import fingerprinted
from recipelint.reports.json import dumped
from recipelint.reports.lines import in_words

#: GitHub refuses a file with more.
MAX_RESULTS = 25_000
# GitHub's code scanning reads only the second.
_FINGERPRINTS = ("recipelint/v1", "primaryLocationLineHash")
_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"


def render_sarif(report: Report, with_notes: bool) -> str:
    findings = report.shown(with_notes)
    notices = list(_notices(report))
    if len(findings) > MAX_RESULTS:
        findings = sorted(findings, key=lambda finding: finding.level.rank)[:MAX_RESULTS]
        notices.append({"level": "warning", "message": _text(f"Cut to {MAX_RESULTS:,} results")})
    pages = Knowledge().pages
    used = sorted({finding.rule for finding in findings} & pages.keys())
    driver = {
        "name": "recipelint",
        "version": __version__,
        "rules": [_rule(read_page(pages[name])) for name in used],
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": list(_results(findings)),
        "invocations": [
            {"executionSuccessful": not report.errors, "toolExecutionNotifications": notices}
        ],
    }
    return dumped({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _text(text: str) -> dict[str, str]:
    """Viewers make a link of `[words](target)`, unless its brackets are escaped."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}


def _rule(page: Page) -> dict[str, object]:
    return {
        "id": page.id,
        "shortDescription": {"text": page.summary},
        "fullDescription": {"text": page.summary},
        "help": {"text": page.text, "markdown": page.text},
        "defaultConfiguration": {"level": page.level if page.level in list(Severity) else "none"},
    }


def _location(at: Place) -> dict[str, object]:
    # Code scanning needs a line even for a binary.
    region = {"startLine": at.line or 1}
    if at.line and at.column:
        region["startColumn"] = at.column
        if at.width:
            region["endColumn"] = at.column + at.width
    return {"physicalLocation": {"artifactLocation": _artifact(at.path), "region": region}}


def _artifact(path: str) -> dict[str, str]:
    return {"uri": quote(os.fsencode(path.replace(os.sep, "/")))}


def _results(findings: Sequence[Finding]) -> Iterator[dict[str, object]]:
    for finding, fingerprint in fingerprinted(findings):
        yield {
            "ruleId": finding.rule,
            "level": finding.level.value,
            "message": _text(in_words(finding)),
            "locations": [_location(finding.at)],
            "relatedLocations": [
                {"id": number, "message": _text(message), **_location(at)}
                for number, (message, at) in enumerate(finding.related, 1)
            ],
            "partialFingerprints": dict.fromkeys(_FINGERPRINTS, fingerprint),
            "properties": {"variants": finding.variants},
        } | ({"fixes": [_fix(finding)]} if finding.edits else {})


def _fix(finding: Finding) -> dict[str, object]:
    replacements = [
        {
            "deletedRegion": {"byteOffset": edit.start, "byteLength": edit.end - edit.start},
            "insertedContent": {"text": edit.text},
        }
        for edit in finding.edits
    ]
    change = {"artifactLocation": _artifact(finding.edits[0].path), "replacements": replacements}
    return {
        "description": _text(finding.fix),
        "artifactChanges": [change],
        "properties": {"safe": finding.safe},
    }


def _notices(report: Report) -> Iterator[dict[str, object]]:
    for path, message in report.errors:
        yield {"level": "error", "message": _text(message), "locations": [_location(Place(path))]}
    for item in report.undecided[:MAX_RESULTS]:
        text = _text(f"{item.rule} is undecided: {item.reason}")
        yield {"level": "note", "message": text, "locations": [_location(item.at)]}
