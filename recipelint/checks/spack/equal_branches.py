import ast
from collections.abc import Iterator, Sequence

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import Branch
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.syntax import Node, Source


@rule("equal-branches", Severity.WARNING)
def equal_branches(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A test that decides nothing, as when one branch was copied and not changed."""
    return reported(recipe, _faults(recipe))


def _faults(recipe: SpackRecipe) -> Iterator[Fault]:
    source = recipe.source
    for branch in recipe.events(Branch):
        node = branch.node
        yes, no = (arm if isinstance(arm, list) else [arm] for arm in (node.body, node.orelse))
        if _are_equal(source, yes, no):
            code = " ".join(source.segment(no[0]).split())
            message = f"both branches of {source.label(node.test)} give {code[:100]}"
            yield Fault(branch, message, "Correct one branch, or remove the test", node=no[0])


def _are_equal(source: Source, yes: Sequence[Node], no: Sequence[Node]) -> bool:
    if len(yes) != len(no) or type(yes[0]) is not type(no[0]) or isinstance(yes[0], ast.Pass):
        return False
    return all(source.segment(a) == source.segment(b) for a, b in zip(yes, no, strict=True))
