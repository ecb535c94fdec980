from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import requirements
from recipelint.knowledge import Knowledge
from recipelint.model.directives import Requirement
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("self-referential-dependency", Severity.WARNING)
def self_referential_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """With `patches=` there is no other way to write it, so Spack's own audit allows that."""
    for each in requirements(recipe):
        tested = (node for spec in each.whens or () for node in spec.dependencies)
        own = next((n for n in tested if n.name == each.name and n.sigil == "^"), None)
        if own and not own.virtuals and not each.gives("patches") and _is_alone(each, recipe):
            yield Finding(
                f"{each.name} is required only when ^{each.name} holds, so the solver is free "
                "to add it or not",
                each.at,
                f"Test ^[virtuals=NAME] {each.name} for a provider, or else use requires()",
                # Before 0.21 there was no other way to constrain a provider.
                severity=Severity.NOTE if recipe.may_predate_spack_1 else None,
            )


def _is_alone(requirement: Requirement, recipe: SpackRecipe) -> bool:
    """Where another line adds the dependency, this one is there to constrain it."""
    return all(
        any(node.name == each.name for spec in each.whens or () for node in spec.dependencies)
        for each in recipe.directives.requiring(requirement.name)
    )
