from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Corrupt
from recipelint.model.findings import Finding, Severity
from recipelint.model.packages import Origin


@rule("corrupt-elf", Severity.ERROR)
def corrupt_elf(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """No other check can judge a file that cannot be read, so it must not pass for clean."""
    package = built.package
    if package.origin is Origin.LOOSE:
        return  # The engine reports it as an input that could not be read.
    for path, entry in package.entries():
        if isinstance(entry, Corrupt) and not knowledge.libraries.paths.passed_over.search(path):
            yield Finding(
                f"{path} cannot be read as ELF: {entry.reason}",
                package.tree.place(path),
                "Look at what rewrote or copied it last, such as patchelf or strip",
            )
