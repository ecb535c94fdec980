from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conditions import NEVER, Condition
from recipelint.model.directives import DirectiveKind
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.space import Space
from recipelint.model.spack import SpackRecipe


@rule("impossible-variant", Severity.WARNING, supersedes=["conflicting-default", "unused-variant"])
def impossible_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """One that is off by default is often ruled out on purpose, until it can be supported."""
    directives = recipe.directives
    # For each switch, the specs that have it on and that the conflicts so far allow.
    allowed: dict[str, Condition] = {}
    for conflict in directives.of(DirectiveKind.CONFLICTS):
        specs = [*(conflict.specs or ()), *(conflict.whens or ())]
        names = {name for spec in specs for name, value in spec.root.settings if value is True}
        if len(names) != 1 or any(spec.dependencies for spec in specs):
            continue
        (name,) = names
        variant = next((v for v in directives.of(DirectiveKind.VARIANT) if v.text == name), None)
        on = directives.condition(f"+{name}")
        if not variant or on is NEVER:
            continue
        space, left = Space(directives.space.axes), allowed.get(name, on)
        allowed[name] = left & ~(conflict.when & conflict.holds)
        if not space.possible(allowed[name]) and space.possible(left):
            yield Finding(
                f"+{name} is ruled out for every spec",
                conflict.place_of(name),
                "Give the conflict a when=, or remove the variant",
                (Related("the variant", variant.at),),
                severity=Severity.NOTE if variant.keyword("default") is False else None,
            )
