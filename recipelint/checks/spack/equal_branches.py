from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("equal-branches", Severity.WARNING)
def equal_branches(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A test that decides nothing, as when one branch was copied and not changed."""
    for slip in recipe.slips_of(Oddity.EQUAL_ARMS):
        code = " ".join(slip.detail.split())
        message = f"both branches of {slip.subject} give {code[:100]}"
        yield report(recipe, slip, message, "Correct one branch, or remove the test")
