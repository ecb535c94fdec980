from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe

_FAULTS = {
    Oddity.UNBOUND_NAME: "nothing defines",
    Oddity.NO_SUCH_HELPER: "this build system has no helper",
    Oddity.NO_SUCH_ATTRIBUTE: "there is no attribute",
}


@rule("undefined-name", Severity.ERROR)
def undefined_name(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The star import of every recipe hides these from general Python linters."""
    for slip in recipe.slips_of(*_FAULTS):
        hint = f"; did you mean {slip.detail}?" if slip.detail else ""
        yield report(recipe, slip, f"{_FAULTS[slip.kind]} {slip.subject}{hint}", "Correct the name")
    for slip in recipe.slips_of(Oddity.OBJECT_CALLED):
        yield report(recipe, slip, f"{slip.subject} calls a spec, which raises", "Add .satisfies")
