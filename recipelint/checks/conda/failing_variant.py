from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.conda._explain import why
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.conditions import NEVER
from recipelint.model.findings import Finding, Related, Severity


@rule("dead-condition", Severity.WARNING)
def failing_variant(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """No branch takes the variant, which falls through to the script's own `exit 1`."""
    for trace, variants in recipe.traces.items() if recipe.variants_known else ():
        last = next((t for t in reversed(trace.tests) if not t.source.endswith(" == *")), None)
        if not (trace.failure and last and last.outcome is NEVER):
            continue
        # A test of a variable that nothing sets is reported as that.
        if any(operand.variable in recipe.values for operand in last.operands):
            yield Finding(
                f"the script gives up in this variant: {why(last, trace)}",
                last.at,
                "Add a branch for it, or skip the variant",
                (Related("it fails here", trace.failure),),
                variants,
            )
