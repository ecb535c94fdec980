from collections.abc import Iterator

from recipelint.checks.link._blame import blamed, listing
from recipelint.checks.link._floors import libc_floor, libc_version, newest_libc_need
from recipelint.checks.releases import rule
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.releases import Release
from recipelint.model.binaries import Binary
from recipelint.model.constraints import Numbers, dotted
from recipelint.model.findings import Finding, Related, Severity


@rule("raised-floor", Severity.WARNING)
def raised_floor(release: Release, knowledge: Knowledge) -> Iterator[Finding]:
    """The last release ran with an older C library than this build does."""
    before, now = _needs(release.before), _needs(release.now)
    stated_before, stated = libc_floor(release.before), libc_floor(release.now)
    if not (before and now):
        return
    was = max([*before.values(), *([stated_before.version] if stated_before else [])])
    binary = max(now, key=now.__getitem__)
    # A need above the stated floor is glibc-too-new.
    version = stated.version if stated else now[binary]
    if version <= was:
        return
    libc = knowledge.libraries.libc
    need = newest_libc_need(binary, libc)
    symbols = sorted(binary.imports[need].each()) if need else []
    finding = Finding(
        f"this build needs {libc.title} {dotted(version)}, and {release.earlier} ran with "
        f"{dotted(was)}",
        binary.at,
        "" if stated else "Build against the older sysroot, or declare the new floor",
        (Related(f"needs {dotted(now[binary])} for {listing(symbols)}", binary.at),)
        * bool(symbols),
        severity=Severity.NOTE if stated and _is_in_recipe(release) else None,
    )
    yield blamed(release.now, finding, words=stated.words if stated else ())


def _is_in_recipe(release: Release) -> bool:
    """Whether the variant's key, or a wheel's tag, asks for the new floor."""
    key = release.now.site.libraries.libc.version_key
    old, new = (
        {side.package.settings.get(key), *(build.settings.get(key) for build in side.builds)}
        for side in (release.before, release.now)
    )
    return bool(new - old - {None} or release.now.package.wheel_tags)


def _needs(built: Built) -> dict[Binary, Numbers]:
    libc = built.site.libraries.libc
    needs = ((binary, newest_libc_need(binary, libc)) for binary in built.binaries)
    return {b: version for b, need in needs if need and (version := libc_version(need, libc))}
