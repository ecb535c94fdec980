from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import nearest


@rule("misspelt-dependency", Severity.ERROR)
def misspelt_dependency(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    packages = knowledge.conda.cuda_packages
    own = {name for build in recipe.builds for name in (build.name, *build.outputs)}
    for build in recipe.builds:
        for dependency in build.dependencies:
            name = dependency.name
            if not packages.judged.match(name) or name in own or packages.others.fullmatch(name):
                continue
            if name in packages.names or name.partition("_")[0] in packages.names - {"cuda"}:
                continue
            if meant := nearest(name, packages.names, 1 + (len(name) > 12)):
                message = f"there is no package {name}; did you mean {meant}?"
                yield Finding(message, dependency.at, f"Write {meant}", variants=(build.variant,))
