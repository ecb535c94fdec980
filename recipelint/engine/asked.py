"""Holds what an environment's spack.yaml names against the recipes."""

from collections.abc import Iterator, Sequence

from recipelint.checks.environments import CHECKS
from recipelint.engine.context import Context
from recipelint.model.environments import Asked, AskedPackage, Environment
from recipelint.model.findings import NOT_READ, Finding, Report, Undecided
from recipelint.model.spack_index import Index
from recipelint.model.specs import SpecNode
from recipelint.readers.spack.repository import Repository

MAX_FINDINGS = 500


def check_asked(
    environment: Environment, index: Index, repositories: Sequence[Repository], context: Context
) -> Report:
    report = Report()
    # The lock tells whose recipe Spack took. One that is not at hand is told of elsewhere.
    is_at_hand = {
        each.name: each.namespace in ("", _namespace_of(each.name, repositories))
        for each in environment.concrete or ()
    }
    hidden = next(_hidden(environment, repositories), "")

    def faults(nodes: Sequence[SpecNode], asked: Asked) -> Iterator[tuple[Finding, str]]:
        for node in (node for node in nodes if is_at_hand.get(node.name, True)):
            versions = environment.own_versions.get(node.name, ())
            found = context.check(CHECKS, AskedPackage(node, asked, index, versions), {})
            yield from ((finding, node.name) for finding in found.findings)

    for asked in environment.asked:
        if len(report.findings) + len(report.undecided) >= MAX_FINDINGS:
            reason = f"from here on it is not checked, past the limit of {MAX_FINDINGS} findings"
            report.undecided.append(Undecided(reason, asked.at, NOT_READ))
            break
        first, *others = (list(faults(nodes, asked)) for nodes in asked.readings)
        places = [{(finding.rule, finding.at) for finding, _ in other} for other in others]
        for finding, name in first:
            if not all((finding.rule, finding.at) in each for each in places):
                continue
            if hidden and name not in is_at_hand:
                fault = finding.message.partition("; ")[0]
                reason = f"{fault} in what was read, but {hidden}"
                report.undecided.append(Undecided(reason, finding.at, finding.rule))
            else:
                report.findings.append(finding)
    return report


def _hidden(environment: Environment, repositories: Sequence[Repository]) -> Iterator[str]:
    """Why there may be recipes besides those at hand. Spack's own settings can add repositories."""
    yield from (gap.reason for gap in environment.hidden)
    known = {"", "builtin", *(each.namespace for each in repositories)}
    for namespace in sorted({each.namespace for each in environment.concrete or ()} - known):
        yield f"spack.lock uses the repository {namespace}; name it with --spack-repo"


def _namespace_of(name: str, repositories: Sequence[Repository]) -> str:
    return next((each.namespace for each in repositories if each.recipe(name)), "")
