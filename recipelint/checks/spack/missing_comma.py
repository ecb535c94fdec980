from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("missing-comma", Severity.ERROR)
def missing_comma(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Python joins adjacent literals, so two members of a list become one."""
    for slip in recipe.slips_of(Oddity.JOINED_LITERALS):
        message = f'no comma between "{slip.subject}" and "{slip.detail}", so they are one string'
        yield report(recipe, slip, message, "Add the comma")
    for slip in recipe.slips_of(Oddity.JOINED_FLAGS):
        message = f"no blank between {slip.subject} and {slip.detail}, so they are one flag"
        yield report(recipe, slip, message, "Start the second string with a blank")
