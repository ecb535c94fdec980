from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import requirements
from recipelint.knowledge import Knowledge
from recipelint.model.answers import Answer
from recipelint.model.conditions import ALWAYS
from recipelint.model.events import SpecUse
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.spack import SpackRecipe

_TEST = frozenset({"test"})


@rule("platform-only-dependency", Severity.WARNING)
def platform_only_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The recipe provides for a platform, and always requires a package that refuses it."""
    directives, provided = recipe.directives, {}
    for use in recipe.events(SpecUse, "satisfies", "in", "when"):
        for name, values in use.spec.root.settings if use.spec else ():
            if name == "platform" and not isinstance(values, bool):
                provided[values[0]] = use
    for platform, use in provided.items():
        if directives.space.example(directives.condition(f"platform={platform}")) is None:
            continue
        for each in (e for e in requirements(recipe) if e.when is ALWAYS and e.types != _TEST):
            if recipe.index.allows_platform(each.name, platform) is Answer.NO:
                yield Finding(
                    f"{each.name} is always required, and conflicts with platform={platform}",
                    each.at,
                    "Give it a when= for the platforms that need it",
                    (Related(f"the recipe has code for {platform} here", use.at),),
                    # A site builds for its own machines, whatever the recipe was copied with.
                    severity=Severity.NOTE if recipe.index.has_sites else None,
                )
