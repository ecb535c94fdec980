import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, renaming, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import SpecUse
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("invalid-spec", Severity.ERROR)
def invalid_spec(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Spack raises when it meets a spec that does not parse."""
    return reported(recipe, (_fault(use) for use in recipe.events(SpecUse) if use.error))


def _fault(use: SpecUse) -> Fault:
    meant = re.sub(r"^(:|(?=\d[\d.]*:))@?", r"@\1", use.text)
    hint = f"; did you mean {meant}?" if meant != use.text else ""
    message = f'the spec "{use.text}" does not parse: {use.error}{hint}'
    fix = "Write it as in name@1.2:1.4 +on ~off key=value ^dependency"
    return Fault(use, message, fix, mend=renaming(use, use.text, meant if hint else None))
