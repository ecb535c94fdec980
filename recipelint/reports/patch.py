"""The fixes as a patch that `git apply` takes."""

import difflib
import os
from collections.abc import Iterator, Mapping

from recipelint.model.edits import Rewritten
from recipelint.model.findings import NOT_FIXED, Report
from recipelint.reports.lines import Line, Span, where


def patch_of(rewritten: Mapping[str, Rewritten]) -> bytes:
    return b"".join(line for path, each in rewritten.items() for line in _lines(path, each))


def _lines(path: str, file: Rewritten) -> Iterator[bytes]:
    name = os.fsencode(path.replace(os.sep, "/"))
    before, after = (content.splitlines(keepends=True) for content in file)
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def dropped_lines(report: Report) -> Iterator[Line]:
    for message, at in (related for finding in report.findings for related in finding.related):
        if message.startswith(NOT_FIXED):
            yield (Span(f"{where(at)}: {message}"),)
