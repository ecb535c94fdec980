from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import once_each
from recipelint.checks.spack._lookups import failing
from recipelint.knowledge import Knowledge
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
            yield (
                lookup.name,
                Finding(
                    f'variants["{lookup.name}"] is read for specs that do not have that variant',
                    lookup.at,
                    f"Read it only where it exists: {needed}",
                    (Related("the variant is declared here", recipe.variants[lookup.name].at),),
                    (label,),
                ),
            )
