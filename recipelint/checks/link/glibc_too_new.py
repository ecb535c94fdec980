from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, listing, subject
from recipelint.checks.link._floors import libc_floor, libc_version, newest_libc_need
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.constraints import dotted
from recipelint.model.findings import Finding, Related, Severity


@rule("glibc-too-new", Severity.ERROR)
def glibc_too_new(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A file needs a newer C library than the oldest that the package installs on."""
    libc = knowledge.libraries.libc
    if (floor := libc_floor(built)) is None:
        return
    needs = {
        binary: need
        for binary in built.binaries
        if (need := newest_libc_need(binary, libc)) and libc_version(need, libc) > floor.version
    }
    if not needs:
        return
    binaries = sorted(needs, key=lambda b: libc_version(needs[b], libc), reverse=True)
    first, need = binaries[0], needs[binaries[0]]
    symbols = sorted(first.imports[need].each())
    wanted = dotted(libc_version(need, libc))
    finding = Finding(
        f"{subject(binaries)} needs {need.version}{f' for {listing(symbols)}' if symbols else ''}, "
        f"but {floor.said}",
        first.at,
        f"Build against the declared {libc.title}'s sysroot, or raise the minimum to {wanted}",
        tuple(Related(f"needs {needs[binary].version}", binary.at) for binary in binaries),
        severity=Severity.WARNING if all(map(built.is_plugin, binaries)) else None,
    )
    yield blamed(built, finding, words=floor.words)
