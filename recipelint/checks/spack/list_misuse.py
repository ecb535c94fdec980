from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("list-misuse", Severity.ERROR)
def list_misuse(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A string given where a list is wanted, or the reverse."""
    for slip in recipe.slips_of(Oddity.STRING_SPREAD):
        message = f'"{slip.subject}" is added to the list one character at a time'
        yield report(recipe, slip, message, "Use append(), or put the string in a list")
    for slip in recipe.slips_of(Oddity.NESTED_LIST):
        holding = f" (with {slip.detail})" if slip.detail else ""
        message = f"{slip.subject}{holding} is a list, and is added as one argument"
        yield report(recipe, slip, message, "Use extend() or +=")
    for slip in recipe.slips_of(Oddity.ARGUMENT_COUNT):
        message = (
            f"{slip.subject}() takes one argument, so this call with {slip.detail or 'none'} raises"
        )
        yield report(recipe, slip, message, "Pass extend() one list")
    for slip in recipe.slips_of(Oddity.METHOD_INDEXED):
        message = f"{slip.subject} is indexed, not called, which raises"
        yield report(recipe, slip, message, "Use round brackets")
    for slip in recipe.slips_of(Oddity.LIST_LOST):
        message = f"{slip.subject} is set to the result of a list method, which is None"
        yield report(recipe, slip, message, "Call the method without assigning its result")
    for slip in recipe.slips_of(Oddity.STRING_JOINED):
        message = f"{slip.subject} joins the characters of one string"
        yield report(recipe, slip, message, "Use the string as it is")
    for slip in recipe.slips_of(Oddity.NOT_CALLED):
        message = f"{slip.subject} is a method, and is used as a list without being called"
        yield report(recipe, slip, message, "Add ()")
