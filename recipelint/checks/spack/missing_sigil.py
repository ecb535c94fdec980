from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe
from recipelint.model.versions import BRANCHES


@rule("missing-sigil", Severity.ERROR)
def missing_sigil(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A bare word in a spec is a package's name, and the spec is not that package's."""
    for slip in recipe.slips_of(Oddity.BARE_NAME, Oddity.BARE_NAME_IN):
        word = slip.subject
        if word in recipe.variants and "@" not in slip.detail:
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
            and not word[0].isdigit()
            and _may_be_there(recipe, word)
        ):
            continue
        message = f'"{slip.detail}" names a package called {word}, so it never matches'
        yield report(recipe, slip, f"{message}; did you mean {meant}?", f"Write {meant}")


def _may_be_there(recipe: SpackRecipe, name: str) -> bool:
    around = recipe.surroundings
    asked: dict[str, str] = {}
    for each in recipe.build.dependencies:
        if each.role is not Role.BUILD:
            asked[each.name] = asked.get(each.name, "") + " " + each.constraint.replace("~", " ")
    return not around.at_hand(list(asked)) or around.supplier(asked, name) is not None
