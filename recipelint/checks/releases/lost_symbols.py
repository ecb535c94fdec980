from collections.abc import Iterator

from recipelint.checks.link._blame import blamed, listing
from recipelint.checks.releases import rule
from recipelint.checks.releases._interfaces import interface
from recipelint.knowledge import Knowledge
from recipelint.loader.releases import Release
from recipelint.model.binaries import Binary
from recipelint.model.demangling import demangled
from recipelint.model.findings import Finding, Related, Severity

_FEW_EXPORTS = 200


@rule("lost-symbols", Severity.WARNING)
def lost_symbols(release: Release, knowledge: Knowledge) -> Iterator[Finding]:
    """What was linked against the last release loads this library, and then fails."""
    before, now = release.before, release.now
    # A library with no SONAME is linked by its file's name.
    by_name = {b.name: b for b in now.binaries if not b.soname and now.is_public(b)}
    by_name |= {binary.soname: binary for binary in now.binaries if binary.soname}
    for old in filter(before.is_public, before.binaries):
        if (new := by_name.get(old.soname or old.name)) is None:
            continue
        lost = interface(old).difference(*(b.exported() for b in now.loads[new].binaries))
        if not (lost := lost - new.forwarded.keys()) or release.is_shut_out:
            continue
        names = [demangled(name) for name in sorted(lost, key=lambda s: (s[0] == "_", len(s), s))]
        finding = Finding(
            f"{new.path} keeps the name {new.soname or new.name}, and has lost {listing(names)} "
            f"since {release.earlier}",
            new.at,
            "If others use these, give the library a new SONAME or tighten run_exports",
            (Related("in the last release", old.at),),
            severity=None if _is_promised(release, old, lost) else Severity.NOTE,
        )
        yield blamed(now, finding, words=["run_exports"])


def _is_promised(release: Release, library: Binary, lost: set[str]) -> bool:
    """Many libraries export their insides. Then only a user shows what is public."""
    users = (b for p in release.now.site.everyone for b in release.now.site.binaries_of(p))
    linking = (binary for binary in users if (library.soname or library.name) in binary.needed)
    if any(not lost.isdisjoint(binary.imported()) for binary in linking):
        return True
    return bool(library.versions) or len(interface(library)) <= _FEW_EXPORTS
