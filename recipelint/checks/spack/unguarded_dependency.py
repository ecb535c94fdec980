from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.spack import rule
from recipelint.checks.spack._lookups import failing, merged, outcome_of
from recipelint.knowledge import Knowledge
from recipelint.model.events import DependencyLookup
from recipelint.model.findings import Severity
from recipelint.model.spack import SpackRecipe


@rule("unguarded-dependency", Severity.ERROR)
def unguarded_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Outcome]:
    """It is declared, but not for every spec that gets here."""
    outcomes = []
    for lookup in failing(recipe.events(DependencyLookup)):
        if lookup.name in recipe.surroundings.dependency_names():
            message = f'spec["{lookup.name}"] is read for specs that do not depend on {lookup.name}'
            fix = f'Read it only under spec.satisfies("^{lookup.name}"), or widen its depends_on'
            outcomes.append((lookup.name, outcome_of(recipe, lookup, message, fix)))
    return merged(outcomes)
