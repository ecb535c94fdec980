from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("undefined-name", Severity.ERROR)
def undefined_name(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The star import of every recipe hides these from general Python linters."""
    for slip in recipe.slips_of(Oddity.UNBOUND_NAME, Oddity.NO_SUCH_HELPER):
        hint = f"; did you mean {slip.detail}?" if slip.detail else ""
        if slip.kind is Oddity.UNBOUND_NAME:
            message = f"nothing defines {slip.subject}{hint}"
        else:
            message = f"this build system has no helper {slip.subject}{hint}"
        yield report(recipe, slip, message, "Correct the name")
