from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity


@rule("missing-patch", Severity.ERROR)
def missing_patch(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for build, _ in recipe.runs:
        for patch in (each for each in build.patches if each.is_missing):
            yield Finding(
                f"there is no file {patch.name} beside the recipe",
                patch.at,
                "Add the file, or remove it from the patches",
                variants=(build.variant,),
            )
