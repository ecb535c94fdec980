import re
from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.link._blame import blamed, listing, needs_of
from recipelint.checks.releases import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.chain import Chain
from recipelint.knowledge.libraries import Supplier
from recipelint.knowledge.names import plain
from recipelint.loader.loads import Member, Reach
from recipelint.loader.releases import Release
from recipelint.model.binaries import Binary, file_name
from recipelint.model.chain import Need
from recipelint.model.findings import Finding, Related, Severity

_FIX = "Read the build's output for what it did not find; if the loss is meant, say so with a flag"
_SHORTEST_WORD = 3
_ALWAYS_THERE = (Supplier.LIBC, Supplier.TOOLCHAIN)


@rule("lost-feature", Severity.WARNING, supersedes=["unused-dependency"])
def lost_feature(release: Release, knowledge: Knowledge) -> Iterator[Finding]:
    """The last release linked a library or had a plugin, and this one does not."""
    chain = knowledge.chain
    gone = _gone_plugins(release)
    # Libraries that the same files used went for one reason.
    together: dict[tuple[Binary, ...], list[str]] = defaultdict(list)
    for name, users in _lost_libraries(release, chain).items():
        together[tuple(users)].append(name)
    for binaries, names in together.items():
        plugins = [binary.path for binary in binaries if binary in gone]
        message = f"{release.earlier} linked {listing(names)}, and this build does not"
        message += f": {listing(plugins)} {'are' if plugins[1:] else 'is'} gone" if plugins else ""
        words = [word for name in names for word in _words_for(name, chain)]
        yield _finding(release, message, binaries, words, is_sure=True)
    told = {binary for binaries in together for binary in binaries}
    if left := [plugin for plugin in gone if plugin not in told]:
        message = (
            f"{release.earlier} had {listing([b.path for b in left])}, and this build does not"
        )
        words = [plain(word) for each in left for word in re.split(r"[-_.]", each.name)[:-1]]
        # A new version may well have dropped it.
        is_rebuild = release.before.package.version == release.now.package.version
        yield _finding(release, message, tuple(left), words, is_sure=is_rebuild)


def _finding(
    release: Release, message: str, binaries: tuple[Binary, ...], words: list[str], is_sure: bool
) -> Finding:
    words = [word for word in words if len(word) >= _SHORTEST_WORD]
    changes = [str(flag) for flag in release.changed_flags if _names(flag.option, words)]
    changes += [
        f"no {name}" for name in sorted(release.dropped_requirements) if _names(name, words)
    ]
    finding = Finding(
        message + (f"; the recipe changed: {listing(changes)}" if changes else ""),
        release.now.package.at,
        "" if changes else _FIX,
        (Related("in the last release", binaries[0].at), needs_of(binaries[0])),
        severity=None if is_sure and not changes else Severity.NOTE,
    )
    lines = [rf"(?<=- )(lib)?{re.escape(word)}\b" for word in words]
    return blamed(release.now, finding, words=lines)


def _names(text: str, words: list[str]) -> bool:
    return any(word in plain(text) for word in words)


def _words_for(library: str, chain: Chain) -> list[str]:
    packages = chain.supplying(Need.LIBRARY, library)
    return [plain(word) for word in (chain.key(library), *(each.name for each in packages))]


def _lost_libraries(release: Release, chain: Chain) -> dict[str, list[Binary]]:
    """Those whose code it called, and of which no trace is left in any form."""
    lost: dict[str, list[Binary]] = defaultdict(list)
    if not (unlinked := list(_no_longer_linked(release))):
        return lost
    now = release.binaries
    names = {name for b in now for name in (*b.needed, *(b.mentioned or ()))}
    names |= {binary.soname for binary in now if binary.soname.startswith("lib")}
    kept = set(map(chain.key, names))
    # Of a package with several libraries, one may have given way to another.
    packages = {each for key in kept for each in chain.supplying(Need.LIBRARY, f"lib{key}")}
    for binary, member in unlinked:
        name = file_name(member.name)
        if chain.key(name) in kept:
            continue
        if not packages.isdisjoint(chain.supplying(Need.LIBRARY, name)):
            continue
        called = set(binary.imported())
        if member.binary:
            called.intersection_update(member.binary.exported())
        for each in now:
            called = called and called.difference(each.used(), each.exported())
        if called:
            lost[name].append(binary)
    return lost


def _no_longer_linked(release: Release) -> Iterator[tuple[Binary, Member]]:
    """The last release's links to other packages, less those that are there under the same name."""
    before = release.before
    same = {name for binary in release.now.binaries for name in binary.needed}
    for binary, member in before.direct_needs():
        known = member.known
        is_system = known.supplier in _ALWAYS_THERE if known else member.reach is Reach.SYSTEM
        if not (is_system or member.name in same or member.binary in before.loads):
            yield binary, member


def _gone_plugins(release: Release) -> list[Binary]:
    """One that was renamed, or moved into a library, has left its own symbols there."""
    plugins = [b for b in release.before.binaries if release.before.is_plugin(b)]
    if set(map(_stem, plugins)) <= set(map(_stem, release.now.binaries)):
        return []
    stems = {_stem(binary) for binary in release.binaries}
    defined = {name for binary in release.binaries for name in binary.exported()}
    shared = {name for each in plugins if _stem(each) in stems for name in each.exported()}
    return [
        plugin
        for plugin in plugins
        if _stem(plugin) not in stems
        and defined.isdisjoint(n for n in plugin.exported() if n[:1] != "_" and n not in shared)
    ]


def _stem(binary: Binary) -> str:
    return re.sub(r"-[\d-]+$|-[0-9a-f]{8}$", "", binary.name.partition(".")[0])
