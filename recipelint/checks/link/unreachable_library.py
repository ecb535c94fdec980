import posixpath
from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks import Outcome, rule
from recipelint.checks.link._blame import BY_SONAME, blamed, listing, search_path_of, subject
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Member, Reach
from recipelint.model.binaries import Binary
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
            rpath = _as_rpath(built, folder, member.parent.location)
            fix = f"Link {member.needer.name} with -Wl,-rpath,{rpath}"
            if "/" in member.name:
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


def _as_rpath(built: Built, folder: str, location: str) -> str:
    if not built.loader.layout.is_in_prefix(folder):
        return "<the dependency's library folder>"
    path = posixpath.relpath(folder, folder_of(location))
    return "'$ORIGIN'" if path == "." else f"'$ORIGIN/{path}'"


def _is_at_fault(built: Built, load: Load, member: Member, in_hosts: set[str]) -> bool:
    """A program must start. A library is judged only if nothing that loads it finds the other."""
    target, needer = member.binary, member.needer
    if not (target and needer) or built.may_lack(member.name) or not built.is_supplied(target):
        return False
    if _is_out_of_place(built, needer, target):
        return False
    if load.root.is_program:
        return True
    if needer is not load.root:
        return False
    # The loader reuses what a plugin's host has loaded already.
    if built.is_plugin(needer) and (member.name in in_hosts or _is_own_host(built, target)):
        return False
    return not any(
        other.root.is_program or _has_found(other, member.name) for other in built.users_of(needer)
    )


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
    return is_copy and any("ORIGIN" in entry for entry in needer.search_path)


def _severity(built: Built, load: Load, member: Member) -> Severity | None:
    """None if it cannot be told. Of a library it is unknown which program's RPATH it inherits."""
    layout, package = built.loader.layout, built.package
    searched = member.parent.searched if member.parent else ()
    lasting = (f for f in searched if not built.site.libraries.paths.build_tree.search(f))
    if not package.has_metadata and not all(map(layout.is_given, lasting)):
        return None
    if load.root.is_program:
        return Severity.ERROR
    # conda's programs have an RPATH to the prefix's lib, which the plugins they open inherit.
    inherits = load.root.runpath is None and folder_of(member.location) == f"{layout.root}/lib"
    if package.origin is Origin.CONDA and built.is_plugin(load.root) and inherits:
        return Severity.NOTE
    in_own_folder = member.binary in built.loads and package.origin is not Origin.CONDA
    is_sure = package.origin is Origin.SPACK or in_own_folder
    return Severity.ERROR if is_sure and built.is_public(load.root) else Severity.WARNING
