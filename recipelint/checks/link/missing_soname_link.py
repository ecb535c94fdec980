from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed
from recipelint.checks.link._providers import absent_dependencies
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, file_name, is_named_shared, library_stem
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.packages import Origin


@rule("missing-soname-link", Severity.WARNING)
def missing_soname_link(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """What links a library asks for its SONAME at run time, whatever the file is called."""
    if built.package.origin is Origin.LOOSE or built.package.wheel_tags:
        return
    is_whole = not absent_dependencies(built, knowledge.libraries)
    own_needs = {file_name(name) for binary in built.binaries for name in binary.needed}
    for name, binary in _without_link(built).items():
        if name in own_needs and built.package.has_metadata and is_whole:
            continue  # That is missing-library's.
        # `libx.so` may be a copy for the linker, of a library that a dependency has.
        is_real_file = len(binary.name) > len(name)
        if built.pairing.absent_outputs or not (is_whole or is_real_file):
            reason = f"{binary.path} calls itself {name}, and no package that was given has that"
            yield Undecided(f"{reason}; pass its other outputs and --prefix", binary.at)
            continue
        finding = Finding(
            f"{binary.path} calls itself {name}, and no file or link has that name",
            binary.at,
            f"Install a link {name} to {binary.name}",
            (Related("what links it asks for that name", binary.at),),
        )
        yield blamed(built, finding)


def _without_link(built: Built) -> dict[str, Binary]:
    """One with another library's name stands in for it, and is put in place some other way."""
    found = {}
    for binary in sorted(filter(built.is_public, built.binaries), key=lambda b: len(b.name)):
        name = file_name(binary.soname)
        is_own = is_named_shared(name) and library_stem(name) == library_stem(binary.name)
        if is_own and not _exists(built, name):
            found[name] = binary
    return found


def _exists(built: Built, name: str) -> bool:
    layout, trees = built.loader.layout, built.loader.trees
    paths = (layout.location(tree, path) for tree in trees for path in tree.libraries.get(name, ()))
    others = (each.tree for each in built.site.checked if each.name != built.package.name)
    return any(layout.entry(path) is not None for path in paths) or any(
        name in tree.libraries for tree in others if tree not in trees
    )
