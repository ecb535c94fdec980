"""The last line of a report: what was found, what was read and what stayed undecided."""

from collections import Counter
from typing import NamedTuple

from recipelint.model.findings import Report, Severity
from recipelint.reports.lines import counted
from recipelint.reports.switch_table import switch_count

_READ = {
    "environments": "environment",
    "recipes": "recipe",
    "variants": "variant",
    "packages": "package",
    "elf_files": "ELF file",
    "macho_files": "Mach-O file",
    "pe_files": "PE file",
    "previous_packages": "earlier build",
    "logs": "log",
    "source_files": "source file",
}
_ASIDE = {
    "fixed": "fixed",
    "existing": "already at the base",
    "baselined": "in the baseline",
    "suppressed": "suppressed",
}
_UNDECIDED_ASIDE = ("existing_undecided", "baselined_undecided")


def summary_line(report: Report, with_notes: bool) -> str:
    if report.errors and not (report.findings or any(report.summary[key] for key in _READ)):
        return f"Nothing was checked: {_unread(report)}."
    return f"{_found(report, with_notes)}. {_read(report)}; {_left(report)}."


def _found(report: Report, with_notes: bool) -> str:
    parts = [counted(n, level.value) for level in Severity if (n := report.count(level))]
    if report.count(Severity.NOTE) and not with_notes:
        parts[-1] += " (listed by --show-notes)"
    aside = [f"{n:,} {words}" for key, words in _ASIDE.items() if (n := report.summary[key])]
    return "; ".join([", ".join(parts) or "No findings", *_fixable(report, with_notes), *aside])


def _fixable(report: Report, with_notes: bool) -> list[str]:
    safe, either = (len(report.fixable(with_notes, unsafe)) for unsafe in (False, True))
    if either == safe:
        return [f"{safe:,} fixable with --fix"] if safe else []
    if safe:
        return [f"{safe:,} fixable with --fix, {either - safe:,} more with --unsafe-fixes"]
    return [f"{either:,} fixable with --fix --unsafe-fixes"]


def _read(report: Report) -> str:
    summary = report.summary.copy()
    if summary["variants"] <= summary["recipes"]:
        del summary["variants"]
    parts = [counted(summary[key], noun) for key, noun in _READ.items() if summary[key]]
    if parts or report.errors or report.undecided:
        return f"Read {', '.join(parts) or 'nothing'}"
    return "Every recipe is excluded" if summary["excluded"] else "No recipe is affected"


def _left(report: Report) -> str:
    parts = [f"{counted(len(report.undecided), 'check')} undecided"]
    if known := sum(report.summary[key] for key in _UNDECIDED_ASIDE):
        parts[0] += f", besides {known:,} known"
    if number := report.summary["not_checked"]:
        parts.append(f"{counted(number, 'file')} of another format not checked")
    if report.errors:
        parts.append(_unread(report))
    if report.switches:
        parts.append(switch_count(report.switches))
    return "; ".join(parts)


def _unread(report: Report) -> str:
    return f"{counted(len(report.errors), 'input')} could not be read"


class Tally(NamedTuple):
    rule: str
    severity: Severity
    findings: int
    fixable: int


def tallies(report: Report, with_notes: bool) -> list[Tally]:
    """The commonest first."""
    found = Counter((f.rule, f.level) for f in report.shown(with_notes))
    fixable = Counter((f.rule, f.level) for f in report.fixable(with_notes, with_unsafe=True))
    ranked = sorted(found, key=lambda key: (-found[key], key))
    return [Tally(*key, found[key], fixable[key]) for key in ranked]
