from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, listing, needs_of, subject
from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Supplier
from recipelint.loader.built import Built
from recipelint.loader.loads import Member, Reach
from recipelint.model.binaries import Binary, file_name, is_named_shared
from recipelint.model.constraints import is_pinned_to
from recipelint.model.findings import Finding, Severity
from recipelint.model.packages import Origin, Package


@rule("indirect-dependency", Severity.WARNING)
def indirect_dependency(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A file calls into a library that only a dependency's dependency brings."""
    package = built.package
    if not package.has_metadata or (package.installed and not built.builds):
        return
    direct = _asked_for(built)
    paths = {file_name(path).lower() for each in direct for path in each.files}
    owners: dict[Binary, dict[str, str]] = defaultdict(dict)
    for binary, member in built.direct_needs():
        owner, name = _owner(built, member), file_name(member.name)
        is_indirect = owner in built.closure.given and owner not in direct
        # A virtual such as BLAS has the name, as a link to its provider's file.
        is_indirect &= name.lower() not in paths and not built.may_lack(member.name)
        if owner and is_indirect and _calls(binary, member):
            owners[binary][name] = owner.name
    if not owners:
        return
    libraries = {name: owner for each in owners.values() for name, owner in each.items()}
    missing = sorted(set(libraries.values()))
    is_spack = package.origin is Origin.SPACK
    finding = Finding(
        f"{subject(list(owners))} calls into {listing(sorted(libraries))}, which only a "
        "dependency's dependency brings",
        next(iter(owners)).at,
        f"Add {'depends_on for' if is_spack else 'to host'}: {', '.join(missing)}",
        tuple(map(needs_of, owners)),
        # Spack builds again whenever anything below changes.
        severity=Severity.NOTE if is_spack else None,
    )
    yield blamed(built, finding, words=[r"\bhost:"])


def _asked_for(built: Built) -> list[Package]:
    """The direct dependencies, and the packages that those are split into or stand for."""
    given = {each.name: each for each in built.closure.given}
    found = [given[r.name] for r in built.package.requires if r.direct and r.name in given]
    for package in found:
        is_empty = not any(is_named_shared(path) for path in package.files)
        for needed in package.requires if package.origin is Origin.CONDA else ():
            is_part = is_empty or is_pinned_to(needed.constraint, package.version)
            if is_part and needed.name in given and given[needed.name] not in found:
                found.append(given[needed.name])
    return found


def _owner(built: Built, member: Member) -> Package | None:
    is_toolchain = member.known is not None and member.known.supplier is not Supplier.PACKAGE
    if member.reach is not Reach.FOUND or not member.binary or is_toolchain:
        return None
    return built.site.owner(member.binary, built.loader)


def _calls(binary: Binary, member: Member) -> bool:
    return member.binary is not None and not set(binary.imported()).isdisjoint(
        member.binary.exported()
    )
