from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, needs_of, subject
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Library, Supplier
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary
from recipelint.model.findings import Finding, Severity


@rule("unversioned-driver", Severity.ERROR)
def unversioned_driver(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A driver's unversioned name is for the linker, and many nodes do not have it."""
    users: dict[tuple[str, Library], list[Binary]] = defaultdict(list)
    for binary, member in built.direct_needs():
        library = member.known
        if library and library.supplier is Supplier.DRIVER and member.name.endswith(".so"):
            users[member.name, library].append(binary)
    for (name, library), binaries in users.items():
        finding = Finding(
            f"{subject(binaries)} needs {name}, but the driver is sure to supply only "
            f"{library.soname}",
            binaries[0].at,
            f"Link against the toolkit's stub, whose SONAME is {library.soname}",
            tuple(map(needs_of, binaries)),
            chain=(binaries[0].path, name),
            severity=Severity.NOTE if built.may_lack(name) else None,
        )
        yield blamed(built, finding, library.feature)
