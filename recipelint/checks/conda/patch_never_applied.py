from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place


@rule("patch-never-applied", Severity.WARNING)
def patch_never_applied(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A patch that is listed and missing is the same file under another name."""
    if any(patch.is_missing for build in recipe.builds for patch in build.patches):
        return
    for name in recipe.unnamed_patches:
        yield Finding(
            f"{name} lies beside the recipe, and nothing applies it",
            Place(recipe.path, 1),
            "List it under source/patches, or remove it",
        )
