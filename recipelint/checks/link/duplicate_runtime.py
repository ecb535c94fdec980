from collections.abc import Iterator
from itertools import combinations

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import blamed, subject
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.loads import Member
from recipelint.model.binaries import Binary, library_stem
from recipelint.model.constraints import numbers
from recipelint.model.findings import Finding, Related, Severity, Undecided

_MOST_COMPARED = 8


@rule("duplicate-runtime", Severity.WARNING)
def duplicate_runtime(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """Two copies of a runtime in one process keep two states, and calls go to either."""
    pairs: dict[tuple[str, ...], dict[Binary, tuple[Member, Member]]] = {}
    for root, load in built.loads.items():
        runtimes = [m for m in load.members[1:] if m.known and m.known.runtime][:_MOST_COMPARED]
        for one, other in combinations(runtimes, 2):
            # Where both come through one library, that library has the finding.
            if _kind(one) == _kind(other) and one.chain[1] != other.chain[1]:
                key = (_kind(one), *sorted((one.name, other.name)))
                pairs.setdefault(key, {})[root] = (one, other)

    for (kind, *names), cases in pairs.items():
        root, (one, other) = next(iter(cases.items()))
        both = " and ".join(names)
        if not _surely_differ(one, other):
            reason = f"{root.path} needs {both}, which may be links to one {kind}"
            yield Undecided(f"{reason}; pass --prefix with the dependencies", root.at)
            continue
        finding = Finding(
            f"{subject(list(cases))} loads more than one {kind}: {both}",
            root.at,
            f"Build it and its dependencies against the same {kind}",
            tuple(Related(" -> ".join(m.chain), (m.needer or root).at) for m in (one, other)),
            chain=other.chain,
        )
        yield blamed(built, finding, one.known.feature if one.known else None)


def _kind(member: Member) -> str:
    return member.known.runtime if member.known else ""


def _surely_differ(one: Member, other: Member) -> bool:
    """A load holds each given file once. Of others only their major versions can tell."""
    if one.binary and other.binary:
        return True
    majors = {numbers(member.name.partition(".so.")[2])[:1] for member in (one, other)}
    return library_stem(one.name) == library_stem(other.name) and len(majors - {()}) == 2
