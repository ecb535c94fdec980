import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, renaming, reported
from recipelint.knowledge import Knowledge
from recipelint.model.conditions import NEVER
from recipelint.model.directives import DirectiveKind
from recipelint.model.events import SpecUse
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe

_FIX = "Write it as in name@1.2:1.4 +on ~off key=value ^dependency"


@rule("invalid-spec", Severity.ERROR)
def invalid_spec(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Spack raises when it meets a spec that does not parse."""
    return reported(recipe, (_fault(use) for use in recipe.events(SpecUse) if use.error))


def _fault(use: SpecUse) -> Fault:
    meant = re.sub(r"^(:|(?=\d[\d.]*:))@?", r"@\1", use.text)
    hint = f"; did you mean {meant}?" if meant != use.text else ""
    message = f'the spec "{use.text}" does not parse: {use.error}{hint}'
    return Fault(use, message, _FIX, mend=renaming(use, use.text, meant if hint else None))


@rule("invalid-spec", Severity.ERROR)
def invalid_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    unparsed = (
        each
        for each in recipe.directives.of(DirectiveKind.DEPENDS_ON)
        if each.text and each.specs is None
    )
    # Braces that were never filled in are `bad-format`'s.
    faulty = (each for each in unparsed if each.when is not NEVER and "{" not in (each.text or ""))
    for each in {each.at: each for each in faulty}.values():
        yield Finding(
            f'the spec "{each.text}" does not parse', each.place_of(each.text or ""), _FIX
        )
