from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("missing-return", Severity.ERROR)
def missing_return(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Spack adds a hook's result to a list, and raises if it is None."""
    for slip in recipe.slips_of(Oddity.NO_RETURN, Oddity.NOT_A_LIST):
        if label := recipe.build.label(slip.when):
            fault = (
                f"returns {slip.detail}, not a list" if slip.detail else "can end without a return"
            )
            fix = "Return the arguments on every path"
            yield Finding(f"{slip.subject} {fault}", slip.at, fix, variants=(label,))
