from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe

_FIXES = {"variant": "Use its .value", "spec": "Use its .prefix, or another attribute"}


@rule("object-in-flag", Severity.ERROR)
def object_in_flag(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Python's printed form of a list, a variant or a spec is of no use to a build tool."""
    for slip in recipe.slips_of(Oddity.MISPRINTED):
        kind, _, code = slip.detail.partition(" ")
        message = f"{slip.subject} gets {code}, a {kind}, as Python prints it"
        fix = _FIXES.get(kind, 'Join its members, as with ";".join(...) or self.define()')
        yield report(recipe, slip, message, fix, Severity.WARNING if kind == "spec" else None)
    for slip in recipe.slips_of(Oddity.TUPLE_SPREAD):
        message = f'"{slip.subject}" % {slip.detail} raises once that tuple has two values'
        fix = 'Join its members, as with ";".join(...) or self.define()'
        yield report(recipe, slip, message, fix, Severity.WARNING)
