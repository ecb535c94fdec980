from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe

_NEVER_EQUAL = {
    "variant": ("compares the variant object, which never equals a value", "Compare its .value"),
    "tuple": (
        "compares the tuple of a multi-valued variant with a string, and they are never equal",
        'Test spec.satisfies("name=value"), or use `in`',
    ),
    "string": (
        "compares a variant's value, which is a string, with something else",
        "Compare it with a string",
    ),
    "version": ("compares a Version with a string", 'Test spec.satisfies("@...")'),
    "object": ("compares a spec or a compiler with a string", "Compare its .name"),
    "spec": ("looks for a spec among the names of the variants", "Test it with spec.satisfies()"),
}


@rule("constant-condition", Severity.ERROR)
def constant_condition(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A test whose outcome is the same for every spec."""
    for slip in recipe.slips_of(Oddity.STRING_TESTED):
        message = f'the string "{slip.subject}" is itself the test, and it is always true'
        is_spec = slip.subject[0] in "+~@%^" or "=" in slip.subject
        fix = (
            f'Write spec.satisfies("{slip.subject}")'
            if is_spec
            else "Compare it with something, or use a boolean"
        )
        yield report(recipe, slip, message, fix)
    for slip in recipe.slips_of(Oddity.OBJECT_TESTED):
        message = f"{slip.subject} is always true: it is {slip.detail}"
        yield report(recipe, slip, message, "Test the value that it gives")
    for slip in recipe.slips_of(Oddity.NEVER_EQUAL):
        fault, fix = _NEVER_EQUAL[slip.detail]
        # A guard against `none` that fails is often harmless, as conflicts() rules `none` out.
        severity = Severity.WARNING if slip.detail in ("tuple", "version") else None
        yield report(recipe, slip, f"{slip.subject} {fault}", fix, severity)
    for slip in recipe.slips_of(Oddity.REPEATED_TEST):
        message = f"{slip.subject} is never true here: an earlier branch has the same test"
        yield report(recipe, slip, message, "Correct one of the tests, or merge the branches")
    for slip in recipe.slips_of(Oddity.WHEN_IN_METHOD):
        message = f"with {slip.subject} does not branch inside a method: its body always runs"
        yield report(recipe, slip, message, f"Write if self.spec.satisfies{slip.subject[4:]}:")
