from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from msgspec import Struct

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import (
    BY_SONAME,
    blamed,
    listing,
    needs_of,
    search_path_of,
    subject,
)
from recipelint.checks.link._optional import is_optional, verdict
from recipelint.checks.link._providers import Providers, absent_dependencies
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Libraries, Supplier
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Member, Reach
from recipelint.model.binaries import Binary, library_stem
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.packages import Origin
from recipelint.model.places import Place


class Cause(Struct, frozen=True):
    #: The end of a sentence that starts "FILE needs LIBRARY, ".
    problem: str
    fix: str
    #: Whether the cure is in the recipe's requirements.
    is_in_requirements: bool = False


_NO_RPATH = Cause(
    "but has no RPATH that leads to a dependency's libraries",
    "Link with -Wl,-rpath for the folder that has the library",
)


@rule("missing-library", Severity.ERROR)
def missing_library(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """A file needs a library that installing the package does not bring."""
    libraries = knowledge.libraries
    providers = Providers(built, libraries)
    causes: dict[tuple[str, Cause], list[Binary]] = defaultdict(list)
    unknown: set[str] = set()
    for binary, member in built.direct_needs():
        if member.reach in (Reach.SYSTEM, Reach.CORRUPT) or member.is_optional:
            continue
        if member.binary and built.is_supplied(member.binary):
            continue
        if _is_excused(built, binary, member, providers, knowledge):
            continue
        if found := _cause(built, member, libraries):
            causes[member.name, found].append(binary)
        else:
            unknown.add(member.name.rpartition("/")[2])

    # Libraries that the same files lack for the same reason have one cure.
    together: dict[tuple[tuple[Binary, ...], Cause], list[str]] = defaultdict(list)
    for (name, cause), lacking in causes.items():
        together[tuple(sorted(lacking, key=built.is_plugin)), cause].append(name)
    for (binaries, cause), names in together.items():
        name = names[0]
        member = built.loads[binaries[0]].by_name[name]
        finding = Finding(
            f"{subject(binaries)} needs {listing(names)}, {cause.problem}",
            binaries[0].at,
            cause.fix,
            (needs_of(binaries[0]), search_path_of(binaries[0])),
            chain=(binaries[0].path, name),
            severity=_severity(built, binaries[0], member),
        )
        finding = blamed(built, finding, member.known.feature if member.known else None)
        at = _dependency_line(built, member) if cause.is_in_requirements else None
        yield replace(finding, at=at or finding.at)
    if unknown:
        verb = "was" if len(unknown) == 1 else "were"
        remedy = "pass --prefix with the dependencies"
        if len(built.site.everyone) > len(built.site.checked):
            remedy = "the prefix has no such file, so pass --prefix with the one that does"
        yield Undecided(f"{listing(sorted(unknown))} {verb} not given; {remedy}", built.package.at)


def _dependency_line(built: Built, member: Member) -> Place | None:
    """Where the recipe asks for the library's package, though only for the build."""
    owner = built.site.owner(member.binary, built.loader) if member.binary else None
    stem = library_stem(member.name)
    names = (owner.name,) if owner else (stem, stem.removeprefix("lib"))
    dependencies = (needed for build in built.builds for needed in build.dependencies)
    return next((needed.at for needed in dependencies if needed.name in names), None)


def _is_excused(
    built: Built, binary: Binary, member: Member, providers: Providers, knowledge: Knowledge
) -> bool:
    library = member.known
    if built.may_lack(member.name):
        return True
    if knowledge.libraries.paths.is_of_the_build(member.name):
        return False
    if library and library.supplier in (Supplier.LIBC, Supplier.DRIVER, Supplier.SYSTEM):
        return True
    if library and library.feature and library.is_for_gpu:
        by_design = built.is_plugin(binary) and not providers.is_extension(binary)
        if by_design or is_optional(built, library.feature):
            return True
        if verdict(built, binary, member, knowledge):
            return True
    owner = built.site.owner(member.binary, built.loader) if member.binary else None
    optional = {requirement.name for requirement in built.package.optional}
    return owner is not None and owner.name in optional and built.is_plugin(binary)


def _cause(built: Built, member: Member, libraries: Libraries) -> Cause | None:
    """None if something that was not given may supply the library."""
    if not member.parent:
        return None
    if not member.binary and (found := _own_fault(built, member, member.parent, libraries)):
        return found
    layout, searched = built.loader.layout, member.parent.searched
    absent = {requirement.name for requirement in built.closure.absent}
    if not built.package.has_metadata:
        if not member.binary:
            return None
    elif built.package.origin is Origin.CONDA:
        is_named = member.known and not absent.isdisjoint(member.known.packages)
        if is_named or absent_dependencies(built, libraries):
            # A program inherits no RPATH. The system has a copy of the compiler's libraries.
            is_lost = member.needer and member.needer.is_program and not is_named
            return _NO_RPATH if is_lost and not any(map(layout.is_in_prefix, searched)) else None
    elif not member.binary:
        # An external package's libraries may lie in the system's own folders.
        externals = {r.name for r in built.package.requires if r.external}
        is_elsewhere = member.is_path or not all(map(layout.is_given, searched))
        if is_elsewhere or externals.difference(libraries.libc.packages):
            return None
        if absent - externals:
            return _NO_RPATH
    if member.binary and (owner := built.site.owner(member.binary, built.loader)):
        problem = f"from {owner.name}, which is not a run dependency"
        return Cause(problem, f"Depend on {owner.name} at run time", is_in_requirements=True)
    fix = "Add the package that has it to the run dependencies"
    return Cause("which no run dependency supplies", fix, is_in_requirements=True)


def _own_fault(built: Built, member: Member, needer: Member, libraries: Libraries) -> Cause | None:
    """What no dependency could mend: a path of the build machine, or a broken copy of its own."""
    layout = built.loader.layout
    if member.is_path:
        folder = layout.resolve(folder_of(member.name)) or ""
        is_passing = not member.name.startswith("/") or libraries.paths.build_tree.search(folder)
        is_outside = built.package.origin is Origin.CONDA and not layout.is_in_prefix(folder)
        if is_passing or is_outside:
            return Cause("a path on the machine that built it", BY_SONAME)
        return None
    tree = built.package.tree
    own = {layout.location(tree, path): path for path in tree.libraries.get(member.name, ())}
    for location in filter(own.__contains__, layout.holding(member.name, needer.searched)):
        entry = layout.entry(location)
        if isinstance(entry, Binary):
            return Cause(
                f"but {own[location]} is for another machine: {entry.target.machine}",
                "Build both with the same compiler and target",
            )
        # A link may lead into a dependency, or into another output of the build.
        is_whole = not absent_dependencies(built, libraries) and not built.pairing.absent_outputs
        is_inside = layout.is_in_prefix(layout.resolve(location) or location)
        if entry is None and is_whole and is_inside and built.package.origin is not Origin.LOOSE:
            problem = f"but {own[location]} is a broken symlink"
            return Cause(problem, "Install the file that it names")
    return None


def _severity(built: Built, binary: Binary, member: Member) -> Severity:
    # An environment does not record which libraries a recipe left to the system on purpose.
    may_be_allowed = not built.builds and bool(built.package.installed or built.package.records)
    if not built.is_plugin(binary):
        return Severity.WARNING if may_be_allowed and not member.binary else Severity.ERROR
    # A plugin is an optional part, unless every file of the package needs the library.
    is_vital = all(member.name in load.by_name for load in built.loads.values())
    return Severity.NOTE if may_be_allowed and not is_vital else Severity.WARNING
