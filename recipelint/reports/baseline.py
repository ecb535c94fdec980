"""A report as a baseline, with no line numbers and in an order that keeps its diffs small."""

import json
import os

from recipelint.model.findings import Report
from recipelint.model.known import BASELINE_VERSION, known_in


def render_baseline(report: Report, path: str) -> str:
    """Paths are from the baseline's own folder, so it holds in any working directory."""
    folder = os.path.dirname(os.path.abspath(path))
    entries = [
        {
            "path": os.path.relpath(known.path, folder).replace(os.sep, "/"),
            "rule": known.rule,
            "severity": known.severity or "undecided",
            "message": known.message,
            "code": known.code,
        }
        for known in known_in(report)
    ]
    entries.sort(key=lambda entry: tuple(entry.values()))
    return json.dumps({"version": BASELINE_VERSION, "known": entries}, indent=1) + "\n"
