from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, search_path_of, subject
from recipelint.checks.link._folders import SearchFolder, search_folders
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Libraries
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.model.binaries import Binary
from recipelint.model.findings import Finding, Related, Severity

_RPATH = r"(?i)\S*(rpath(?!-link)|RUN_PATH)"
# The surest first. libtool and CMake also make a run-time path of a folder that they link from.
_CAUSES = (
    rf"{_RPATH}\S*( +(-Wl,|-Xlinker +)?(?!-)\S*)?stubs?\b",
    rf"{_RPATH}.*?stubs?\b",
    r"(?i)\S*\bstubs?\b",
)


@rule("stub-in-rpath", Severity.WARNING)
def stub_in_rpath(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A link-time stub on the run-time search path can load in place of the driver."""
    for folder, binaries in search_folders(built).items():
        if not folder.is_stubs or _holds_other_stubs(built, folder, knowledge.libraries):
            continue
        message = f"{subject(binaries)} searches the stubs folder {folder.spelt} at run time"
        related = [search_path_of(binary) for binary in binaries]
        if loaded := _stub_that_loads(built, folder, binaries, knowledge.libraries):
            message += f", and loads the stub {loaded[0]} in place of the real library"
            related.insert(1, Related("the stub", loaded[1].at))
        finding = Finding(
            message,
            binaries[0].at,
            "Pass that folder with -L or -rpath-link, not -rpath",
            tuple(related),
            severity=Severity.ERROR if loaded else None,
        )
        feature = next((each.feature for each in knowledge.libraries.libraries if each.stubs), None)
        yield blamed(built, finding, feature, words=_CAUSES)


def _stub_that_loads(
    built: Built, folder: SearchFolder, binaries: list[Binary], libraries: Libraries
) -> tuple[str, Binary] | None:
    for member in (member for binary in binaries for member in built.loads[binary].members[1:]):
        if member.binary and folder_of(member.location) == folder.resolved:
            return member.name, member.binary
    # dlopen searches the same folders.
    for library in libraries.libraries:
        if library.stubs and folder.resolved:
            entry = built.loader.layout.entry(f"{folder.resolved}/{library.soname}")
            if isinstance(entry, Binary):
                return library.soname, entry
    return None


def _holds_other_stubs(built: Built, folder: SearchFolder, libraries: Libraries) -> bool:
    """The package's own libraries, in a folder that only has the name."""
    layout = built.loader.layout
    names = [
        name
        for name, paths in built.package.tree.libraries.items()
        if any(folder_of(layout.location(built.package.tree, p)) == folder.resolved for p in paths)
    ]
    return bool(names) and not any((k := libraries.named(n)) and k.feature for n in names)
