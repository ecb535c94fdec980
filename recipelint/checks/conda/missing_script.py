from collections import defaultdict
from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import Builder, CondaBuild, CondaRecipe
from recipelint.model.findings import Finding, Severity


@rule("missing-script", Severity.ERROR)
def missing_script(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """With no script the builder does not complain, and makes an empty package."""
    builds = [build for build, _ in recipe.runs if build.is_built]
    scripted = {build.system for build in builds if build.has_script}
    has_files = any(name in recipe.file_names for name in ("build.sh", "bld.bat", "build.bat"))
    idle: dict[str, list[CondaBuild]] = defaultdict(list)
    for build in builds if scripted or has_files else ():
        # A package may be empty by design on a system that has the software already.
        compiles = any(each.function == "compiler" for each in build.dependencies)
        if build.system not in scripted and compiles and not build.noarch:
            idle[build.system].append(build)
    for system, lacking in idle.items():
        if not (recipe.variants_known or recipe.is_conda_forge):
            continue
        name = recipe.builder.default_script(system)
        other = next(each for each in Builder if each is not recipe.builder).default_script(system)
        yield Finding(
            f"{lacking[0].name} is built on {system}, and has no {name} and no script for it",
            lacking[0].at,
            f"Rename {other}" if other in recipe.file_names else f"Add {name}, or skip {system}",
            variants=tuple(build.variant for build in lacking),
            severity=None if recipe.variants_known else Severity.WARNING,
        )
