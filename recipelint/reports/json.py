"""The JSON report. Its fields are a contract: add to them, never rename or remove one."""

import json

from recipelint.model.findings import Finding, Report

FORMAT_VERSION = 1


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "rule": finding.rule,
        "severity": finding.level.value,
        "message": finding.message,
        "fix": finding.fix,
        "path": finding.at.path,
        "line": finding.at.line,
        "column": finding.at.column,
        "variants": finding.variants,
        "related": [
            {"path": at.path, "line": at.line, "message": message}
            for message, at in finding.related
        ],
        "chain": finding.chain,
    }


def render_json(report: Report) -> str:
    document = {
        "version": FORMAT_VERSION,
        "findings": [_finding(finding) for finding in report.findings],
        "undecided": [
            {"rule": item.rule, "path": item.at.path, "line": item.at.line, "reason": item.reason}
            for item in report.undecided
        ],
        "errors": [error._asdict() for error in report.errors],
        "summary": {"recipes": 0, "variants": 0, "elf_files": 0, **report.summary},
    }
    return json.dumps(document, indent=1) + "\n"
