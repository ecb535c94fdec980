from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, listing, needs_of
from recipelint.checks.link._floors import libc_floor
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import link_flag
from recipelint.loader.built import Built
from recipelint.loader.loads import Load
from recipelint.model.binaries import ANYWHERE, Format, Names, library_stem
from recipelint.model.constraints import dotted
from recipelint.model.findings import Finding, Severity


@rule("underlinked-at-floor", Severity.ERROR)
def underlinked_at_floor(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """Had the linker found such a function in the C library, it would have a version."""
    floor = libc_floor(built)
    parts = [p for p in built.site.systems.linux.parts if floor and floor.version < p.merged_in]
    for binary, load in built.loads.items() if parts else ():
        unversioned = binary.imports.get(ANYWHERE, Names()).each()
        if binary.format is not Format.ELF or not unversioned or not _is_all_known(built, load):
            continue
        loaded = {library_stem(member.name) for member in load.members}
        for part in parts:
            if part.name in loaded or (part.is_in_hosts and built.is_plugin(binary)):
                continue
            used = set(filter(part.symbols.fullmatch, unversioned))
            if names := sorted(s for s in used if not any(b.defines(s) for b in load.binaries)):
                flag = link_flag(part.name)
                finding = Finding(
                    f"{binary.path} uses {listing(names)} without {flag}, which glibc needs "
                    f"before {dotted(part.merged_in)}, and {floor and floor.said}",
                    binary.at,
                    f"Link with {flag}, after the objects",
                    (needs_of(binary),),
                    severity=Severity.WARNING if part.is_in_hosts else None,
                )
                yield blamed(built, finding)


def _is_all_known(built: Built, load: Load) -> bool:
    """A library that was not given may load the missing part."""
    plain = built.site.systems.linux.loading_no_part
    return all(member.binary or plain.fullmatch(member.name) for member in load.members)
