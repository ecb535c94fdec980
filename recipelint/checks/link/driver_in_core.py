from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, needs_of
from recipelint.checks.link._optional import Verdict, verdict
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.loads import Member
from recipelint.model.binaries import Binary
from recipelint.model.findings import Finding, Severity

_ORDER = list(Severity)


@rule("driver-in-core", Severity.ERROR)
def driver_in_core(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    """A GPU library that should be optional is needed by what everything else loads."""
    causes: dict[Binary, list[tuple[Binary, Member, Verdict]]] = defaultdict(list)
    for root, load in built.loads.items():
        for member in load.members[1:]:
            if not (member.known and member.known.is_for_gpu and member.parent and member.needer):
                continue
            if member.is_optional:
                continue
            above = member.parent.known
            if (not above or not above.is_for_gpu) and (
                found := verdict(built, root, member, knowledge)
            ):
                causes[member.needer].append((root, member, found))

    for needer, cases in causes.items():
        if needer not in built.loads and _is_reported_elsewhere(built, needer, cases, knowledge):
            continue
        root, member, found = min(
            cases,
            key=lambda case: (
                _ORDER.index(case[2].severity),
                case[0].is_program,
                -len(case[1].chain),
            ),
        )
        through = "" if needer is root else f" through {needer.soname or needer.name}"
        feature = member.known.feature if member.known else None
        device = feature.device_package if feature and found.severity is not Severity.ERROR else ""
        finding = Finding(
            f"{root.path} needs {member.name}{through}, so {found.reason}",
            needer.at if needer in built.loads else root.at,
            "Build the GPU code as a plugin, or open the library with dlopen"
            + (f"; if the package is only for GPU nodes, require {device}" if device else ""),
            (needs_of(needer),),
            chain=member.chain,
            severity=found.severity,
        )
        yield blamed(built, finding, feature)


def _is_reported_elsewhere(
    built: Built, needer: Binary, cases: list[tuple[Binary, Member, Verdict]], knowledge: Knowledge
) -> bool:
    """The package that holds the cause is being checked too, and has the finding."""
    owner = built.site.owner(needer, built.loader)
    if owner is None or owner not in built.site.checked:
        return False
    theirs = verdict(Built(owner, built.site), needer, cases[0][1], knowledge)
    ours = min(_ORDER.index(found.severity) for _, _, found in cases)
    return theirs is not None and _ORDER.index(theirs.severity) <= ours
