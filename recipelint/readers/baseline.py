"""Reads a baseline: the findings that a repository has agreed to live with for now."""

import json
import os

from recipelint.knowledge.tables import Table
from recipelint.model.findings import Severity
from recipelint.model.known import BASELINE_VERSION, Known
from recipelint.model.places import InputError
from recipelint.readers.files import decode, join

MAX_BASELINE_BYTES = 32 * 1024 * 1024
_SEVERITIES: dict[str, Severity | None] = {"undecided": None} | {s.value: s for s in Severity}


def read_baseline(path: str) -> list[Known]:
    if not os.path.isfile(path):
        raise InputError(path, "no such baseline; make one with --write-baseline")
    if os.path.getsize(path) > MAX_BASELINE_BYTES:
        raise InputError(path, f"larger than the limit of {MAX_BASELINE_BYTES >> 20} MiB")
    with open(path, "rb") as file:
        try:
            document = json.loads(decode(file.read()))
        except ValueError as error:
            raise InputError(path, f"not a baseline, since it is not JSON: {error}") from error
    if not isinstance(document, dict) or "known" not in document:
        raise InputError(path, "not a baseline; make one with --write-baseline")
    table = Table(path, document)
    if (version := table.get("version", int)) != BASELINE_VERSION:
        raise table.error("version", f"is {version}, and this recipelint reads {BASELINE_VERSION}")
    folder = os.path.dirname(path)
    return [_entry(entry, folder) for entry in table.tables("known")]


def _entry(entry: Table, folder: str) -> Known:
    if (severity := entry.text("severity")) not in _SEVERITIES:
        raise entry.error("severity", f"must be one of {', '.join(_SEVERITIES)}")
    return Known(
        os.path.relpath(join(folder, entry.text("path"))),
        entry.text("rule"),
        entry.text("message"),
        entry.text("code", ""),
        _SEVERITIES[severity],
    )
