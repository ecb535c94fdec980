import posixpath
from collections import defaultdict
from collections.abc import Iterator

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
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Member, Reach
from recipelint.model.binaries import Binary, Corrupt, Format, is_anchored
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.packages import Origin


@rule("unreachable-library", Severity.ERROR)
def unreachable_library(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """A needed library is there, but in no folder that the loader searches."""
    causes: dict[tuple[str, Severity | None], dict[Binary, Member]] = defaultdict(dict)
    hosts = (load for binary, load in built.loads.items() if not built.is_plugin(binary))
    in_hosts = {m.name for load in hosts for m in load.members if m.reach is Reach.FOUND}
    for load in built.loads.values():
        for member in load.members:
            if (
                member.reach is Reach.STRAY
                and member.needer
                and _is_at_fault(built, load, member, in_hosts)
            ):
                key = (folder_of(member.location), _severity(built, load, member))
                causes[key].setdefault(load.root, member)

    for (folder, severity), members in causes.items():
        root, member = next(iter(members.items()))
        names = listing(sorted({each.name for each in members.values()}))
        if severity is None:
            reason = f"{root.path} may not find {names}: it searches folders that were not given"
            yield Undecided(f"{reason}; pass them with --prefix", root.at)
        elif member.needer and member.parent and member.binary:
            cause = "that folder is not searched"
            fix = _how_to_reach(built, folder, member.needer, member.parent.location)
            if "/" in member.name and not member.name.startswith("@rpath/"):
                cause, fix = "it asks for the path that it was linked by", BY_SONAME
            elif member.needer is not root:
                cause += f" for {member.needer.name}, which needs it"
            finding = Finding(
                f"{subject(list(members))} cannot find {names}, "
                f"in {folder_of(member.binary.at.path) or '.'}: {cause}",
                root.at,
                fix,
                (search_path_of(member.needer), Related("lies here", member.binary.at)),
                chain=member.chain,
                severity=severity,
            )
            yield blamed(built, finding)
    yield from (blamed(built, finding) for finding in _refused(built))


def _refused(built: Built) -> Iterator[Finding]:
    """The search ends at the first file of the name, even if the loader cannot use it."""
    users: dict[tuple[str, str, str], list[Binary]] = defaultdict(list)
    for binary, member in built.direct_needs():
        if not member.is_optional and (what := _unfit(built, binary, member)):
            shown = member.location.removeprefix(f"{built.loader.layout.root}/")
            users[member.name, shown, what].append(binary)
    for (name, shown, what), binaries in users.items():
        yield Finding(
            f"{subject(binaries)} needs {name}, but {shown} {what}",
            binaries[0].at,
            "Install the shared library itself under that name",
            tuple(map(needs_of, binaries)),
            chain=(binaries[0].path, name),
        )


def _unfit(built: Built, binary: Binary, member: Member) -> str:
    if member.binary:
        # A plugin may name the program that opens it, which is loaded by then.
        is_unfit = member.binary.is_program and binary.is_program and member.reach is Reach.FOUND
        return "is a program" if is_unfit and binary.format is Format.ELF else ""
    if member.reach is not Reach.CORRUPT:
        return ""
    entry = built.loader.layout.entry(member.location)
    if not isinstance(entry, Corrupt):
        return "is no shared library"
    checked = (package.entries() for package in built.site.checked)
    is_reported = any(other is entry for entries in checked for _, other in entries)
    return "" if is_reported else f"cannot be loaded: {entry.reason}"


def _how_to_reach(built: Built, folder: str, needer: Binary, location: str) -> str:
    if needer.format is Format.PE:
        return "Install DLLs in %LIBRARY_BIN%, or beside the program that needs them"
    rpath = "<the dependency's library folder>"
    if built.loader.layout.is_in_prefix(folder):
        origin = "$ORIGIN" if needer.format is Format.ELF else "@loader_path"
        path = posixpath.relpath(folder, folder_of(location))
        rpath = f"'{origin}'" if path == "." else f"'{origin}/{path}'"
    return f"Link {needer.name} with -Wl,-rpath,{rpath}"


def _is_at_fault(built: Built, load: Load, member: Member, in_hosts: set[str]) -> bool:
    """A program must start. A library is judged only if nothing that loads it finds the other."""
    target, needer = member.binary, member.needer
    if not (target and needer) or built.may_lack(member.name) or not built.is_supplied(target):
        return False
    if member.is_optional or _is_out_of_place(built, needer, target):
        return False
    if not load.root.is_program and _may_be_added(built, needer, target):
        return False
    if load.root.is_program:
        return True
    if needer is not load.root:
        return False
    # The loader reuses what a plugin's host has loaded already.
    is_host = _is_own_host(built, target) and not member.is_path
    if built.is_plugin(needer) and (member.name in in_hosts or is_host):
        return False
    return not any(
        other.root.is_program or _has_found(other, member.name) for other in built.users_of(needer)
    )


def _may_be_added(built: Built, needer: Binary, target: Binary) -> bool:
    """On Windows, code that opens a DLL can add folders to the search first."""
    if needer.format is not Format.PE:
        return False
    added = built.site.systems.windows.added_at_run_time
    return not built.is_for_conda or bool(added.fullmatch(target.path.lower()))


def _is_own_host(built: Built, library: Binary) -> bool:
    """As a virtual machine is, which a launcher opens and which then opens the rest."""
    return library in built.loads and library.opens_plugins


def _has_found(load: Load, name: str) -> bool:
    return name in load.by_name and load.by_name[name].reach is Reach.FOUND


def _is_out_of_place(built: Built, needer: Binary, target: Binary) -> bool:
    """A file that was copied out of its prefix has lost the place that its $ORIGIN stood for."""
    is_copy = (
        not built.package.has_metadata and "/" not in needer.path and target not in built.loads
    )
    return is_copy and any(map(is_anchored, needer.search_path))


def _severity(built: Built, load: Load, member: Member) -> Severity | None:
    """None if it cannot be told. Of a library it is unknown which program's RPATH it inherits."""
    layout, package = built.loader.layout, built.package
    if built.may_yet_be_found(member):
        return None
    if load.root.format is Format.PE:
        # A program that is not on PATH is started by something that may set PATH for it.
        on_path = built.site.systems.contents.programs.search(folder_of(load.root.path))
        return Severity.ERROR if load.root.is_program and on_path else Severity.WARNING
    if load.root.is_program:
        return Severity.ERROR
    # conda's programs have an RPATH to the prefix's lib, which the plugins they open inherit.
    inherits = load.root.runpath is None and folder_of(member.location) == f"{layout.root}/lib"
    if package.origin is Origin.CONDA and built.is_plugin(load.root) and inherits:
        return Severity.NOTE
    in_own_folder = member.binary in built.loads and package.origin is not Origin.CONDA
    is_sure = package.origin is Origin.SPACK or in_own_folder
    return Severity.ERROR if is_sure and built.is_public(load.root) else Severity.WARNING
