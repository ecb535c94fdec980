from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import once_each, resting_on, since_0_18
from recipelint.checks.spack._lookups import failing
from recipelint.knowledge import Knowledge
from recipelint.model.directives import DirectiveKind
from recipelint.model.events import VariantLookup
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.spack import SpackRecipe


@rule("unguarded-variant", Severity.ERROR)
def unguarded_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`spec.variants[name]` raises where a conditional variant does not exist."""
    return once_each(_unguarded(recipe))


def _unguarded(recipe: SpackRecipe) -> Iterator[tuple[str, Finding]]:
    build = recipe.build
    for lookup in failing(recipe.events(VariantLookup)):
        if label := build.label(lookup.fails):
            needed = build.space.describe(lookup.present)
            variant = recipe.variants[lookup.name]
            found = Finding(
                f'variants["{lookup.name}"] is read for specs that do not have that variant',
                lookup.at,
                f"Read it only where it exists: {needed}",
                (Related("the variant is declared here", variant.at),),
                (label,),
            )
            yield lookup.name, found if variant.own else _inherited(recipe, found)


def _inherited(recipe: SpackRecipe, found: Finding) -> Finding:
    """Base classes got their conditional variants when recipes did, and a parent changes too."""
    if not any(each.whens for each in recipe.directives.of(DirectiveKind.VARIANT)):
        found = since_0_18(recipe, found)
    return found if found.severity else resting_on(recipe, found, recipe.build.name)
