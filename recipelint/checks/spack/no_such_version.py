from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._absent import version_fault
from recipelint.checks.spack._directives import can_apply, requirements
from recipelint.checks.spack._faults import example_of, once_each
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.spack import SpackRecipe


@rule("no-such-version", Severity.ERROR)
def no_such_version(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return once_each(_unsatisfied(recipe, knowledge))


def _unsatisfied(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[tuple[str, Finding]]:
    """A directive in a loop is one fault, however many of its rounds miss."""
    first_at: dict[tuple[str, Place], str] = {}
    for each in requirements(recipe):
        if each.constraint and each.name not in knowledge.spack_conventions.virtuals:
            fault = version_fault(recipe.index, each.name, each.constraint)
            if fault and can_apply(recipe, each):
                at, example = each.place_of(each.constraint), example_of(recipe, each.when)
                if first_at.setdefault((each.name, each.at), fault[0]) == fault[0]:
                    yield fault[0], Finding(fault[0], at, fault[1], variants=example)
