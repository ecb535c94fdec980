from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("wrong-hook-parameters", Severity.ERROR)
def wrong_hook_parameters(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A package's phases and a Builder's take different parameters, and copying mixes them up."""
    for slip in recipe.slips_of(Oddity.WRONG_PARAMETERS):
        message = f"{slip.subject} cannot take the arguments that Spack calls it with"
        yield report(recipe, slip, message, f"Write def {slip.subject}({slip.detail})")
