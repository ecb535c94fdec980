from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("dropped-result", Severity.ERROR)
def dropped_result(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """An argument that is made and never passed."""
    for slip in recipe.slips_of(Oddity.DROPPED):
        message = f"{slip.subject} is worked out and then thrown away"
        yield report(recipe, slip, message, "Add it to the list of arguments, or assign it")
    for slip in recipe.slips_of(Oddity.NOT_RUN):
        message = f"{slip.subject} stands alone as a statement, which does nothing"
        yield report(recipe, slip, message, "Add () to call it")
    for slip in recipe.slips_of(Oddity.NEVER_USED):
        message = f"{slip.detail} is put in {slip.subject}, which is never used"
        yield report(recipe, slip, message, "Add it to the list that is returned or passed on")
