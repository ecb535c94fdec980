from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.checks.flags.contradictory_flags import contradictions
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity


@rule("contradictory-flags", Severity.WARNING)
def contradictory_in_every_variant(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return contradictions(recipe.builds)
