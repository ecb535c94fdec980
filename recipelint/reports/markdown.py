"""The step summary of a GitHub job. All that comes from a recipe stands inside code fences."""

import re
from collections.abc import Iterable
from dataclasses import replace

from msgspec import structs

from recipelint.model.findings import Report
from recipelint.model.listing import Listing
from recipelint.reports.flags_text import listing_lines
from recipelint.reports.lines import Line, patch_lines, plain
from recipelint.reports.summary import summary_line
from recipelint.reports.text import failure_lines, finding_lines, undecided_list

#: GitHub drops a summary of more than 1 MiB whole. This is for each of its five sections.
MAX_SECTION_BYTES = 200 * 1024
_WIDTH = 110


def render_summary(report: Report, diff: Listing | None, patch: bytes, with_notes: bool) -> str:
    findings = sorted(report.shown(with_notes), key=lambda finding: finding.level.rank)
    parts = [
        f"## recipelint\n\n{summary_line(report, with_notes)}\n",
        _section("Not read", failure_lines(report.errors)),
        _section("Findings", (line for f in findings for line in finding_lines(f, report, _WIDTH))),
        _section("Fixes, from `--fix --unsafe-fixes`", patch_lines(patch), "diff"),
        _section("Flags", _as_diff(diff), "diff") if diff else "",
        _section("Undecided", undecided_list(report.undecided, True, _WIDTH)),
    ]
    return "\n".join(filter(None, parts)) + "\n"


def _as_diff(diff: Listing) -> Iterable[Line]:
    """With the signs in the first column, where the highlighter looks for them."""
    for line in listing_lines(replace(diff, gaps=[]), _WIDTH):
        if line and re.match(r"  [-+~] ", line[0].text):
            line = (structs.replace(line[0], text=line[0].text[2:]), *line[1:])
        yield line


def _section(title: str, lines: Iterable[Line], language: str = "text") -> str:
    text = plain(lines).rstrip("\n")
    if not text:
        return ""
    if len(data := text.encode()) > MAX_SECTION_BYTES:
        kept = data[:MAX_SECTION_BYTES].rpartition(b"\n")[0].decode()
        text = f"{kept}\n\nCut here, to stay within GitHub's limit on a summary."
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"### {title}\n\n{fence}{language}\n{text}\n{fence}\n"
