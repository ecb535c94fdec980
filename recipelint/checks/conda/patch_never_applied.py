from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.text import is_literal


@rule("patch-never-applied", Severity.WARNING)
def patch_never_applied(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A patch that is listed and missing is the same file under another name."""
    listed = [patch for build in recipe.builds for patch in build.patches]
    if any(patch.is_missing or not is_literal(patch.name) for patch in listed):
        return
    for name in sorted({*recipe.unnamed_patches} - {patch.name for patch in listed}):
        yield Finding(
            f"{name} lies beside the recipe, and nothing applies it",
            Place(recipe.path, 1),
            "List it under source/patches, or remove it",
        )
