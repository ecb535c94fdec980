from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("list-overwritten", Severity.WARNING)
def list_overwritten(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`=` where `+=` was meant."""
    for slip in recipe.slips_of(Oddity.OVERWRITTEN):
        if label := recipe.build.label(slip.when):
            message = (
                f"{slip.subject} is overwritten, which discards {slip.detail} and all else in it"
            )
            yield Finding(message, slip.at, "Use += or extend()", variants=(label,))
