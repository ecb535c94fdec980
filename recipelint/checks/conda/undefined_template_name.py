from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.conda import Conda
from recipelint.model.conda import REQUIREMENT_FUNCTIONS, Builder, CondaRecipe, FreeName
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import nearest, suggesting
from recipelint.model.text import hole

_MOST_NAMES = 100


def _is_no_key(free: FreeName, recipe: CondaRecipe, conda: Conda) -> bool:
    """Whether no channel's pinning would have it."""
    builders = conda.builders
    if builders.own_names.fullmatch(free.name):
        return True
    if builders.package_keys.fullmatch(free.name):
        return False
    whole = hole(f"{{{{ {free.name} }}}}")
    required = (each for build in recipe.builds for each in build.dependencies)
    return free.argument_of in REQUIREMENT_FUNCTIONS or any(each.name == whole for each in required)


@rule("undefined-template-name", Severity.ERROR)
def undefined_template_name(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A name with a capital may come from the environment, and `.ci_support` may be stale."""
    conda = knowledge.conda
    is_v1 = recipe.builder is Builder.RATTLER_BUILD
    given = conda.builders.habits[recipe.builder].template_names
    known = {*given, *recipe.template_names, *recipe.values, *conda.variable_names}
    known.update((conda.rattler_selectors if is_v1 else conda.selectors)("linux-64"))
    unknown = (each for each in recipe.free_names if each.name not in known)
    first: dict[str, FreeName] = {}
    for each in sorted(unknown, key=lambda each: each.is_conditional):
        first.setdefault(each.name, each)
    for name, free in list(first.items())[:_MOST_NAMES]:
        if not (free.is_called or name.islower()) or name.rstrip("0123456789") in ("py", "vc"):
            continue
        if free.is_called:
            meant = nearest(name, given, len(name) // 4)
            message, fix = f"{recipe.builder} has no function {name}", "Correct the name"
        else:
            meant = nearest(name, recipe.template_names, len(name) // 6)
            is_sure = recipe.variants_known and not free.is_conditional
            if not (is_sure or _is_no_key(free, recipe, conda)):
                continue
            message = f"nothing defines {name} for the recipe's templates"
            where = "under context" if is_v1 else "with {% set %}"
            fix = f"Define it {where}, or put it in quotes if it is text"
            fix += "; if it is a key of the pinning, rerender" * recipe.variants_known
        is_certain = not free.is_conditional and (free.is_called or recipe.variants_known)
        severity = None if is_certain else Severity.WARNING
        yield Finding(message + suggesting(meant), free.at, fix, severity=severity)
