from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.text import has_hole, show


@rule("flag-without-dependency", Severity.WARNING)
def flag_without_dependency(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Only a host dependency is linked against, and passes its run requirement on."""
    provided_by = knowledge.conda.provided_by
    for build in recipe.builds:
        # With no host section, conda-build has one environment for both.
        host = [d.name for d in build.dependencies if d.role is Role.HOST]
        for flag in build.flags if host and not any(map(has_hole, host)) else ():
            if not flag.text.startswith("--with-") or flag.option not in provided_by:
                continue
            packages = provided_by.pattern(flag.option)
            in_prefix = show(flag.value or "$PREFIX").startswith(("$PREFIX", "$BUILD_PREFIX"))
            if not in_prefix or any(map(packages.fullmatch, host)) or not build.label(flag.when):
                continue
            # A recipe that fetches it among its sources builds it into the prefix itself.
            if any(flag.option in url.lower() for url in build.urls[1:]):
                continue
            misplaced = [d for d in build.dependencies if packages.fullmatch(d.name)]
            yield Finding(
                f"{flag.name} is passed, but {flag.option} is no host dependency",
                flag.at,
                "Add it to requirements/host, and point the flag at $PREFIX",
                tuple(Related(f"{d.name} is a {d.role} dependency", d.at) for d in misplaced[:1]),
                (build.variant,),
            )
