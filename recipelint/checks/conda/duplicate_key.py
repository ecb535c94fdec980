from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import Builder, CondaRecipe
from recipelint.model.findings import Finding, Related, Severity


@rule("duplicate-key", Severity.WARNING)
def duplicate_key(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """conda-build keeps the last value and says nothing, which recipes use for `skip`."""
    for key in recipe.rendered.repeated_keys:
        first = (Related("it is first given here", key.first),)
        if recipe.builder is Builder.RATTLER_BUILD:
            message = f"{key.name} is given twice, which rattler-build refuses"
            yield Finding(message, key.at, "Join the two", first, severity=Severity.ERROR)
        elif key.loses_text and not key.is_override:
            message = f"{key.name} is given twice, so what the first one holds is lost"
            yield Finding(
                message,
                key.at,
                "Join the two, or give them selectors that exclude each other",
                first,
            )
