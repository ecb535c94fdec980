from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Corrupt
from recipelint.model.findings import Finding, Severity
from recipelint.model.packages import Origin
from recipelint.model.subdirs import format_for


@rule("corrupt-elf", Severity.ERROR)
def corrupt_elf(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """No other check can judge a file that cannot be read, so it must not pass for clean."""
    package = built.package
    if package.origin is Origin.LOOSE:
        return  # The engine reports it as an input that could not be read.
    formats = set(map(format_for, built.site.subdirs(package)))
    for path, entry in package.entries():
        if not isinstance(entry, Corrupt) or knowledge.libraries.paths.passed_over.search(path):
            continue
        if not formats or entry.format in formats:
            yield Finding(
                f"{path} cannot be read as {entry.format}: {entry.reason}",
                package.tree.place(path),
                "Look at what rewrote or copied it last, such as strip or a tool that edits paths",
            )
