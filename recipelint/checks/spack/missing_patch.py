from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.knowledge import Knowledge
from recipelint.model.answers import Answer
from recipelint.model.directives import DirectiveKind
from recipelint.model.edits import Replace, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.spelling import nearest, suggesting

_MOST_SUGGESTIONS = 10


@rule("missing-patch", Severity.ERROR)
def missing_patch(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Spack looks for the file as it loads the recipe, whatever the `when=`."""
    directives, count = recipe.directives, 0
    patches = (*directives.of(DirectiveKind.PATCH), *directives.of(DirectiveKind.DEPENDENCY_PATCH))
    for each in patches:
        name = each.text
        if name and "://" not in name and directives.has_file(name) is Answer.NO:
            count += 1
            meant = None
            if count <= _MOST_SUGGESTIONS:
                unused = set(directives.files_beside(name)) - {other.text for other in patches}
                meant = nearest(name, unused, 3)
            at = each.place_of(name)
            fix = f"Write {meant}" if meant else f"Add {name} to the recipe's folder"
            yield Finding(
                f"there is no file {name} beside the recipe{suggesting(meant)}",
                at,
                fix,
                mend=unsafe(Replace(at, name, meant)) if meant else None,
            )
