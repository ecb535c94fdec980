"""Says what was given as built files and could not be checked, so that it does not pass."""

import os
import re
from collections.abc import Iterator, Sequence

from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.model.binaries import (
    Binary,
    Corrupt,
    Inert,
    Other,
    StaticLibrary,
    StaticProgram,
    file_name,
    is_named_shared,
)
from recipelint.model.findings import Failure
from recipelint.model.packages import Origin, Package
from recipelint.model.places import Gap
from recipelint.readers.built.sources import is_package

_NOTHING = "nothing to lint: no recipe, package, program or library"
_UNPACK = "an archive of a kind that is not read; unpack it and give the folder"
_ARCHIVE = re.compile(r"\.(tar(\.\w+)?|t[bgx]z2?|zip|7z|rar|conda|whl)$")
_SYSTEM = re.compile(r"/(usr/(?!local/)|s?bin/|lib(32|64)?/|etc/|System/)")


def unusable(
    paths: Sequence[str], packages: Sequence[Package], failed: Sequence[Failure]
) -> list[Failure]:
    """The paths that hold nothing to check, and files named outright that cannot be read."""
    failures = [failure for package in packages for failure in _named_in_vain(package)]
    used = [failure.path for failure in (*failed, *failures)]
    for package in filter(is_of_use, packages):
        used += filter(None, (package.tree.shown, package.tree.view))
    folders = {os.path.realpath(path) + os.sep for path in used}
    for path in paths:
        start = os.path.realpath(path) + os.sep
        # Among many files named by a shell pattern, one that is no binary is only undecided.
        is_beside = os.path.isfile(path) and os.path.dirname(start[:-1]) + os.sep in folders
        is_alone = any(package.tree.shown == path for package in packages)
        if (is_alone or not is_beside) and not any(each.startswith(start) for each in folders):
            failures.append(Failure(path, _NOTHING))
    return failures


def is_of_use(package: Package) -> bool:
    entries = (entry for _, entry in package.entries())
    return package.is_described or any(entry not in (Other.DATA, Other.PACKED) for entry in entries)


def _named_in_vain(package: Package) -> Iterator[Failure]:
    for path, entry in package.entries() if package.origin is Origin.LOOSE else ():
        shown = package.tree.place(path).path
        if isinstance(entry, Corrupt):
            yield Failure(shown, f"cannot be read as {entry.format}: {entry.reason}")
        elif entry is Other.PACKED:
            yield Failure(shown, _UNPACK)


def gaps_in(built: Built) -> Iterator[Gap]:
    package = built.package
    yield from package.gaps
    passed_over = built.site.libraries.paths.passed_over
    foreign = [p for p, e in package.entries() if e is Other.FOREIGN and not passed_over.search(p)]
    yield from _gap(package, foreign, "is code in a format other than ELF, Mach-O and PE")
    if package.origin is Origin.LOOSE and is_of_use(package):
        others = [path for path, entry in package.entries() if entry is Other.DATA]
        yield from _gap(package, others, "is no program or library; leave it out")
    if package.is_described or package.installed:
        return
    if package.origin is Origin.PLAIN:
        yield from _gap(package, list(_archives(built)), f"is {_UNPACK}")
        remedy = "is a link out of the folder, which is not followed; give the folder it leads to"
        yield from _gap(package, list(_links_out(built)), remedy)
    if not built.binaries:
        yield from _nothing_loaded(built)


def gaps_in_earlier(before: Built) -> Iterator[Gap]:
    """No rule looks at the last release by itself, so its damage would go untold."""
    package, passed_over = before.package, before.site.libraries.paths.passed_over
    yield from gaps_in(before)
    damaged = (path for path, entry in package.entries() if isinstance(entry, Corrupt))
    paths = [path for path in damaged if not passed_over.search(path)]
    yield from _gap(package, paths, "cannot be read in the last release, so it is not compared")


def _gap(package: Package, paths: list[str], problem: str) -> Iterator[Gap]:
    if paths:
        others = f", like {len(paths) - 1:,} more," if len(paths) > 1 else ""
        yield Gap(f"{paths[0]}{others} {problem}", package.tree.place(paths[0]))


def _archives(built: Built) -> Iterator[str]:
    """Deeper in a prefix, an archive that is no package is one of its data files."""
    installers = built.site.systems.contents.installers
    passed_over = built.site.libraries.paths.passed_over
    for path, entry in built.package.entries():
        if entry in (Other.PACKED, Other.DATA) and not passed_over.search(path):
            is_installer = installers.search(path) and (entry is Other.PACKED or "/" not in path)
            if is_installer or is_package(path) or ("/" not in path and _ARCHIVE.search(path)):
                yield path


def _links_out(built: Built) -> Iterator[str]:
    """A staged install may link to the place where a file of its own is going to be."""
    tree, layout = built.package.tree, built.loader.layout
    programs = built.site.systems.contents.programs
    own = {file_name(path) for path in tree.entries if path not in tree.links}
    for path in tree.links:
        is_code = is_named_shared(path) or programs.search(folder_of(path)) or _ARCHIVE.search(path)
        target = layout.resolve(layout.location(tree, path)) if is_code or "/" not in path else None
        is_read = not target or layout.is_given(target) or file_name(target) in own
        if not is_read and not _SYSTEM.match(f"{target}/"):
            yield path


def _nothing_loaded(built: Built) -> Iterator[Gap]:
    """With a recipe, its switches are still held against static libraries."""
    package = built.package
    entries = dict(package.entries())
    if any(isinstance(entry, StaticProgram | Corrupt) for entry in entries.values()):
        return
    if skipped := [path for path, entry in entries.items() if isinstance(entry, Binary)]:
        problem = "lies among test data or a toolchain's files, which are passed over"
        yield from _gap(package, skipped, f"{problem}; give that folder itself")
    elif not built.builds:
        unlinked = [p for p, entry in entries.items() if isinstance(entry, StaticLibrary | Inert)]
        problem = "is not linked yet or holds no code, so it needs no library"
        yield from _gap(package, unlinked, f"{problem}; give its recipe, or what is linked from it")
