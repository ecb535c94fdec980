import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("invalid-spec", Severity.ERROR)
def invalid_spec(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Spack raises when it meets a spec that does not parse."""
    for slip in recipe.slips_of(Oddity.BAD_SPEC):
        text = slip.subject
        meant = re.sub(r"^(:|(?=\d[\d.]*:))@?", r"@\1", text)
        hint = f"; did you mean {meant}?" if meant != text else ""
        message = f'the spec "{text}" does not parse: {slip.detail}{hint}'
        yield report(
            recipe, slip, message, "Write it as in name@1.2:1.4 +on ~off key=value ^dependency"
        )
