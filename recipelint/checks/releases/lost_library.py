import re
from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.link._blame import blamed, listing
from recipelint.checks.link._providers import absent_dependencies
from recipelint.checks.releases import rule
from recipelint.checks.releases._interfaces import interface
from recipelint.knowledge import Knowledge
from recipelint.knowledge.names import plain
from recipelint.loader.releases import Release
from recipelint.model.binaries import Binary, file_name, is_named_shared, library_key
from recipelint.model.constraints import is_pinned_to, numbers
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.packages import Origin, Package

_FIX = "Read the build's output for why it was left out; if that is meant, tighten run_exports"
_SHORTEST_WORD = 3


@rule("lost-library", Severity.WARNING)
def lost_library(release: Release, knowledge: Knowledge) -> Iterator[Outcome]:
    """What was linked against one of the last release's libraries no longer starts."""
    now = release.now
    if now.package.origin is Origin.LOOSE or not (gone := _gone(release)):
        return
    message = f"{release.earlier} had {listing([binary.path for binary in gone])}"
    if heirs := _unseen_heirs(release, knowledge):
        reason = f"{message}, which may have moved to {listing(heirs)}"
        yield Undecided(f"{reason}; give that too", now.package.at)
        return
    changes = _changes(release, gone)
    is_meant = _may_break_users(release) or all(
        _changes(release, [binary]) or _lives_on(binary, release) for binary in gone
    )
    finding = Finding(
        f"{message}, and this build does not"
        + (f"; the recipe changed: {listing(changes)}" if changes else ""),
        now.package.at,
        "" if is_meant else _FIX,
        tuple(Related("in the last release", binary.at) for binary in gone),
        severity=Severity.NOTE if is_meant else None,
    )
    yield blamed(now, finding)


def _gone(release: Release) -> list[Binary]:
    """A link or a damaged file of the name counts as the library."""
    old = list(filter(release.before.is_public, release.before.binaries))
    kept: set[str] = set()
    for package in _heirs(release):
        if not (old := [binary for binary in old if kept.isdisjoint(_families(binary))]):
            break
        names = filter(is_named_shared, map(file_name, package.files))
        kept.update(map(_family, names))
    return [binary for binary in old if kept.isdisjoint(_families(binary))]


def _heirs(release: Release) -> Iterator[Package]:
    """Another variant of the package is not installed together with it."""
    now, package = release.now, release.now.package
    yield package
    yield from now.closure.given
    for other in now.site.checked:
        if other.subdirs == package.subdirs and not (other.name and other.name == package.name):
            yield other


def _families(binary: Binary) -> set[str]:
    return {_family(name) for name in (binary.name, binary.soname) if name}


def _family(name: str) -> str:
    """One name for a library and its successors, such as `libx15.so.15` and `libx16.so.16`."""
    return re.sub(r"[\d._-]+", "", library_key(name))


def _unseen_heirs(release: Release, knowledge: Knowledge) -> list[str]:
    """The outputs that were not given, and dependencies that are new or move in step with it."""
    now, before = release.now, release.before.package
    if now.package.is_described and not before.is_described:
        return ["another package of that prefix"]
    absent = absent_dependencies(now, knowledge.libraries)
    had = {requirement.name for requirement in before.requires}
    names = {
        each.name
        for each in now.closure.absent
        if each.name in absent
        and (each.name not in had or is_pinned_to(each.constraint, now.package.version))
    }
    return sorted(names.union(now.pairing.absent_outputs))


def _may_break_users(release: Release) -> bool:
    """Such a version may well drop a library, but hardly all of them."""
    now, before = release.now, release.before
    is_major = numbers(now.package.version)[:1] != numbers(before.package.version)[:1]
    return (is_major or release.is_shut_out) and any(map(now.is_public, now.binaries))


def _lives_on(library: Binary, release: Release) -> bool:
    """Whether it was renamed or merged into another, which is done on purpose."""
    symbols = interface(library)
    today = (b for package in _heirs(release) for b in release.now.site.binaries_of(package))
    left = symbols.difference(*(binary.exported() for binary in today))
    return len(left) * 2 < len(symbols)


def _changes(release: Release, gone: list[Binary]) -> list[str]:
    """The changed flags and dropped requirements that name a part of a library's name."""
    parts = {word for binary in gone for word in re.split(r"[-_.]", library_key(binary.name))}
    own = plain(release.now.package.name)
    words = [word for word in parts if len(word) >= _SHORTEST_WORD and word not in own]
    changes = {str(flag): flag.option for flag in release.changed_flags}
    changes |= {f"no {name}": name for name in sorted(release.dropped_requirements)}
    return [text for text, name in changes.items() if any(word in plain(name) for word in words)]
