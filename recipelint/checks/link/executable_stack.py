from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, subject
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.findings import Finding, Related, Severity


@rule("executable-stack", Severity.WARNING)
def executable_stack(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """Since glibc 2.41, dlopen refuses a library that asks for an executable stack."""
    binaries = [binary for binary in built.binaries if binary.executable_stack]
    binaries.sort(key=lambda binary: binary.is_program)
    if binaries:
        finding = Finding(
            f"{subject(binaries)} asks for an executable stack",
            binaries[0].at,
            "Link with -Wl,-z,noexecstack, unless the code runs trampolines on the stack",
            tuple(Related("PT_GNU_STACK is executable or absent", b.at) for b in binaries),
            severity=Severity.NOTE if binaries[0].is_program else None,
        )
        yield blamed(built, finding, words=[r"-z[, ]?execstack"])
