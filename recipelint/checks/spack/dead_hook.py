from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("dead-hook", Severity.ERROR)
def dead_hook(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Whatever such a method passes or sets never reaches the build."""
    for hook in recipe.dead_hooks:
        hint = f"; did you mean {hook.instead}?" if hook.instead else ""
        fix = (
            f"Rename it to {hook.instead}"
            if hook.instead
            else "Move its work to a method that is called, or remove it"
        )
        yield Finding(f"{hook.name} is never used: {hook.reason}{hint}", hook.at, fix)
