import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.link._blame import blamed, listing, subject
from recipelint.checks.link._declared import declared_versions
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import LibcVersions
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, VersionNeed
from recipelint.model.constraints import lowest, numbers
from recipelint.model.findings import Finding, Related, Severity


@rule("glibc-too-new", Severity.ERROR)
def glibc_too_new(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A file needs a newer C library than the oldest that the package installs on."""
    libc = knowledge.libraries.libc
    stated = declared_versions(built, libc.packages, libc.version_key)
    floor = max(stated, key=lambda each: lowest(each.constraint), default=None)
    if floor is None or not (oldest := lowest(floor.constraint)):
        return
    needs = {
        binary: need
        for binary in built.binaries
        if (need := _newest(binary, libc)) and _version(need, libc) > oldest
    }
    if not needs:
        return
    binaries = sorted(needs, key=lambda b: _version(needs[b], libc), reverse=True)
    first, need = binaries[0], needs[binaries[0]]
    symbols = sorted(first.imports[need].each())
    wanted = ".".join(map(str, _version(need, libc)))
    finding = Finding(
        f"{subject(binaries)} needs {need.version}{f' for {listing(symbols)}' if symbols else ''}, "
        f"but {floor} is declared",
        first.at,
        f"Build against the declared {libc.title}'s sysroot, or raise the floor to {wanted}",
        tuple(Related(f"needs {needs[binary].version}", binary.at) for binary in binaries),
        severity=Severity.WARNING if all(map(built.is_plugin, binaries)) else None,
    )
    # A floor from the variant's key has no dependency of its name.
    named = [] if floor.name == libc.version_key else [re.escape(floor.name) + r"\b"]
    yield blamed(built, finding, words=[*named, r"stdlib\(.c.\)"])


def _version(need: VersionNeed, libc: LibcVersions) -> tuple[int, ...]:
    name = libc.aliases.get(need.version) or need.version.removeprefix(libc.prefix)
    return numbers(name) if need.version.startswith(libc.prefix) else ()


def _newest(binary: Binary, libc: LibcVersions) -> VersionNeed | None:
    return max(binary.imports, key=lambda need: _version(need, libc), default=None)
