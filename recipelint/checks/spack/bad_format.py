import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import example_of, report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe

_FIELD = re.compile(r"(?<==)%s\b|(?<![$\w])\{\d?\}")


@rule("bad-format", Severity.ERROR)
def bad_format(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A string that does not get the values that were meant for it."""
    for slip in recipe.slips_of(Oddity.UNFORMATTED):
        message = f'"{slip.subject}" is not an f-string, so {slip.detail} stays as it is'
        yield report(recipe, slip, message, "Put f before the string")
    for slip in recipe.slips_of(Oddity.FORMAT_FAILS):
        message = f'formatting "{slip.subject}" raises: {slip.detail}'
        yield report(
            recipe, slip, message, "Give each field one value; % fills %s and format() fills {}"
        )
    for slip in recipe.slips_of(Oddity.FORMAT_UNUSED):
        message = f'"{slip.subject}" has no {{}} field, so the value given to format() is left out'
        yield report(recipe, slip, message, "Write {} where the value belongs")
    for slip in recipe.slips_of(Oddity.BARE_ELSE):
        message = f'"{slip.subject}" binds before the if, so the else gives a bare {slip.detail}'
        yield report(recipe, slip, message, "Put brackets round the whole conditional expression")
    for flag in recipe.build.flags:
        if ("%" in flag.text or "{" in flag.text) and (field := _FIELD.search(flag.text)):
            message = f"{flag} reaches the build with its {field[0]} not filled in"
            fix = "Give the string its value, with % or format()"
            yield Finding(message, flag.at, fix, variants=example_of(recipe, flag.when))
