from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import suggesting


@rule("missing-patch", Severity.ERROR)
def missing_patch(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for build, _ in recipe.runs:
        for patch in (each for each in build.patches if each.is_missing):
            # The usual file systems of macOS and Windows ignore case.
            is_found = patch.namesake and not build.build_platform.startswith("linux")
            yield Finding(
                f"there is no file {patch.name} beside the recipe{suggesting(patch.namesake)}",
                patch.at,
                "Correct the name"
                if patch.namesake
                else "Add the file, or remove it from the patches",
                variants=(build.variant,),
                severity=Severity.WARNING if is_found or recipe.is_only_assumed(build) else None,
            )
