import re
from collections.abc import Iterator

from recipelint.checks.link._blame import blamed, listing
from recipelint.checks.releases import rule
from recipelint.knowledge import Knowledge
from recipelint.loader.releases import Release
from recipelint.model.binaries import Binary
from recipelint.model.constraints import allows
from recipelint.model.demangling import demangled
from recipelint.model.findings import Finding, Related, Severity

# What a compiler adds or leaves out as it likes: reserved names, the C++ library's, and locals.
_INCIDENTAL = re.compile(r"_[^Z]|_Z(T[VISTHWChvc]|G[VR]|Z)|_ZN?K?(S[tsaoid]|9__gnu)|.*[.$]")


_FEW_EXPORTS = 200


@rule("lost-symbols", Severity.WARNING)
def lost_symbols(release: Release, knowledge: Knowledge) -> Iterator[Finding]:
    """What was linked against the last release loads this library, and then fails."""
    before, now = release.before, release.now
    by_soname = {binary.soname: binary for binary in now.binaries if binary.soname}
    for old in filter(before.is_public, before.binaries):
        if (new := by_soname.get(old.soname)) is None:
            continue
        lost = _interface(old).difference(*(b.exported() for b in now.loads[new].binaries))
        if not (lost := lost - new.forwarded.keys()) or _is_shut_out(release):
            continue
        names = [demangled(name) for name in sorted(lost, key=lambda s: (s[0] == "_", len(s), s))]
        finding = Finding(
            f"{new.path} keeps the name {new.soname}, and has lost {listing(names)} "
            f"since {release.earlier}",
            new.at,
            "If others use these, give the library a new SONAME or tighten run_exports",
            (Related("in the last release", old.at),),
            severity=None if _is_promised(release, old, lost) else Severity.NOTE,
        )
        yield blamed(now, finding, words=["run_exports"])


def _interface(library: Binary) -> set[str]:
    groups = (g for g in library.exports if not g.weak and "PRIVATE" not in g.version.upper())
    names = {name for group in groups for name in group.names.each() if not _INCIDENTAL.match(name)}
    # Which GPU kernels get a symbol is up to the compiler.
    return {name for name in names if name[:2] != "_Z"} if library.gpu_code else names


def _is_shut_out(release: Release) -> bool:
    """Whether what was built against the last release is pinned away from this one."""
    old, new = release.before.package, release.now.package
    pins = (each for each in old.run_exports if each.name == old.name)
    return any(not allows(pin.constraint, new.version, new.build_id) for pin in pins)


def _is_promised(release: Release, library: Binary, lost: set[str]) -> bool:
    """Many libraries export their insides. Then only a user shows what is public."""
    users = (b for p in release.now.site.everyone for b in release.now.site.binaries_of(p))
    linking = (binary for binary in users if library.soname in binary.needed)
    if any(not lost.isdisjoint(binary.imported()) for binary in linking):
        return True
    return bool(library.versions) or len(_interface(library)) <= _FEW_EXPORTS
