from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.contents import rule
from recipelint.checks.link._blame import blamed, subject
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, Format
from recipelint.model.findings import Finding, Related, Severity

_REWRITTEN = "Look at what rewrote it last: an old patchelf, or strip after patchelf, does this"


@rule("unmappable-segment", Severity.ERROR)
def unmappable_segment(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A segment's address and its place in the file must agree within a page."""
    faults: dict[tuple[str, str, Severity], list[Binary]] = defaultdict(list)
    for binary in built.binaries:
        if binary.format is Format.ELF and (fault := _fault(built, binary)):
            faults[fault].append(binary)
    for (problem, fix, severity), binaries in faults.items():
        finding = Finding(
            f"{subject(binaries)} has a segment that is not aligned {problem}",
            binaries[0].at,
            fix,
            tuple(Related("see the LOAD lines of readelf -l", binary.at) for binary in binaries),
            severity=severity,
        )
        yield blamed(built, finding, words=[r"\bpatchelf\b.*", r"max-page-size=\w+"])


def _fault(built: Built, binary: Binary) -> tuple[str, str, Severity] | None:
    sizes, paging = built.site.systems.linux.page_sizes(binary.target.machine), binary.paging
    if paging.largest_page < min(sizes):
        return "to a page, so it cannot be loaded", _REWRITTEN, Severity.ERROR
    # The kernel maps a program, and does not look at the stated alignment.
    if not paging.is_as_stated and not binary.is_program:
        return "as its header says, so glibc before 2.35 refuses it", _REWRITTEN, Severity.WARNING
    if paging.largest_page < max(sizes):
        problem = f"to {max(sizes) >> 10} KiB, so it cannot be loaded where pages are that large"
        return problem, f"Link with -Wl,-z,max-page-size={max(sizes)}", Severity.WARNING
    return None
