from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe
from recipelint.model.versions import BRANCHES


@rule("missing-sigil", Severity.ERROR)
def missing_sigil(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A bare word in a spec is a package's name, and the spec is not that package's."""
    for slip in recipe.slips_of(Oddity.BARE_NAME, Oddity.BARE_NAME_IN):
        word = slip.subject
        if word in recipe.variants:
            meant = f"+{word}" if recipe.variants[word].values == () else f"{word}=VALUE"
        elif word in knowledge.spack.compilers:
            meant = f"%{word}"
        elif word in knowledge.spack.platforms:
            meant = f"platform={word}"
        else:
            owners = (v.name for v in recipe.variants.values() if word in (v.values or ()))
            sigil = "@" if word[0].isdigit() or word in BRANCHES else "^"
            meant = next((f"{owner}={word}" for owner in owners), sigil + word)
        if (
            slip.kind is Oddity.BARE_NAME_IN
            and recipe.surroundings.is_package(word) is not False
            and _may_be_there(recipe, word)
        ):
            continue
        message = f'"{slip.detail}" names a package called {word}, so it never matches; did you mean {meant}?'
        yield report(recipe, slip, message, f"Write {meant}")


def _may_be_there(recipe: SpackRecipe, name: str) -> bool:
    names = {dependency.name for dependency in recipe.build.dependencies}
    return any(recipe.surroundings.brings(each, name) is not False for each in sorted(names))
