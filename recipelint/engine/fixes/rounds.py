"""Checks and mends in turn until nothing is left to mend, so that a second run changes nothing."""

import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from recipelint.engine.context import Context, failures_into
from recipelint.engine.fixes.trials import contents_after, try_out
from recipelint.engine.inputs import Input
from recipelint.engine.writing import replace_file
from recipelint.model.edits import Rewritten
from recipelint.model.findings import NOT_FIXED, Finding, Related, Report
from recipelint.readers.files import EditedFiles, read_text

#: One round does all but the edits that touch one another.
MOST_ROUNDS = 20
Checker = Callable[[Context], tuple[Report, Sequence[Input]]]


def check_and_mend(check: Checker, context: Context) -> Report:
    """The report on the mended recipes. Only `options.fix` writes them."""
    options = context.options
    contents: dict[str, bytes] = {}
    originals: dict[str, bytes] = {}
    fixed: Counter[str] = Counter()
    names: dict[str, str] = {}
    for rounds_left in reversed(range(MOST_ROUNDS)):
        now = structs.replace(context, files=EditedFiles(context.files, contents), shared={})
        report, recipes = check(now)
        report.findings = [_under_one_name(finding, names) for finding in report.findings]
        wanted = report.fixable(options.show_notes, options.unsafe_fixes)
        if not (wanted and rounds_left):
            break
        # Pinned, so that a file that changes on disk from here on is noticed when it is written.
        for path in {finding.edits[0].path for finding in wanted} - contents.keys():
            contents[path] = originals[path] = now.files.read(path) or b""
        now = structs.replace(now, files=EditedFiles(context.files, contents))
        verdicts = try_out([f for f in wanted if _is_current(f, report, now)], recipes, now)
        if not verdicts.accepted:
            report.findings = [_without_edits(f, verdicts.dropped.get(f)) for f in report.findings]
            break
        contents |= contents_after(verdicts.accepted, now)
        fixed.update(finding.edits[0].path for finding in verdicts.accepted)
    changed = (path for path in sorted(contents) if contents[path] != originals[path])
    rewritten = {path: Rewritten(originals[path], contents[path]) for path in changed}
    failed = Report()
    if options.fix and len(written := _written(rewritten, failed)) < len(rewritten):
        # What could not be written still has its faults.
        report, _ = check(
            structs.replace(context, files=EditedFiles(context.files, written), shared={})
        )
        report.errors += failed.errors
        fixed = Counter({path: fixed[path] for path in written})
    report.rewritten = rewritten
    report.summary["fixed" if options.fix else "fixed_by_patch"] = sum(fixed.values())
    return report


def _written(rewritten: Mapping[str, Rewritten], failed: Report) -> dict[str, bytes]:
    written = {}
    for path, (before, after) in rewritten.items():
        with failures_into(failed, path):
            replace_file(path, after, expected=before)
            written[path] = after
    return written


def _under_one_name(finding: Finding, names: dict[str, str]) -> Finding:
    """A file that links give several names is edited under the first."""
    if not finding.edits:
        return finding
    path = finding.edits[0].path
    name = names.setdefault(os.path.realpath(path), path)
    return replace(finding, edits=tuple(edit._replace(path=name) for edit in finding.edits))


def _is_current(finding: Finding, report: Report, context: Context) -> bool:
    path = finding.edits[0].path
    return read_text(context.files, path) == report.sources.get(path)


def _without_edits(finding: Finding, objection: str | None) -> Finding:
    if objection is None:
        return finding
    remark = Related(NOT_FIXED + objection, finding.at)
    return replace(finding, mend=None, edits=(), safe=False, related=(*finding.related, remark))
