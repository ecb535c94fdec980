import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import example_of, report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe

_FIXES = {"variant": "Use its .value", "spec": "Use its .prefix, or another attribute"}
_COMMA_LIST = re.compile(r"-DCMAKE_\w+_ARCHITECTURES(:\w+)?=\{\w+,\.\.\.\}")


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
    for flag in recipe.build.flags:
        if "_ARCHITECTURES" in flag.text and _COMMA_LIST.fullmatch(str(flag)):
            message = f"{flag.option} is joined with commas, and CMake splits lists at semicolons"
            example = example_of(recipe, flag.when)
            yield Finding(
                message, flag.at, 'Join it with ";"', variants=example, severity=Severity.WARNING
            )
