import re
from collections.abc import Collection, Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build, Role
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.text import has_hole, show


def _suppliers(
    flag: Flag, required: Collection[str], knowledge: Knowledge
) -> re.Pattern[str] | None:
    """The packages that the flag asks for: known ones, or its namesake among the requirements."""
    provided_by, value = knowledge.conda.provided_by, show(flag.value or "")
    in_prefix = value.startswith(("$PREFIX", "$BUILD_PREFIX"))
    if flag.text.startswith("--with-") and flag.option in provided_by:
        return provided_by.pattern(flag.option) if in_prefix or not value else None
    stem = flag.option.removeprefix("lib")
    links = (flag.text.startswith("--with-") and in_prefix) or flag.text == f"--enable-lib{stem}"
    if links and (stem in required or f"lib{stem}" in required):
        return re.compile(f".*{re.escape(stem)}.*")
    return None


def _lacks(build: Build, flag: Flag, suppliers: re.Pattern[str]) -> bool:
    # With no host section, conda-build has one environment for both.
    host = [d.name for d in build.dependencies if d.role is Role.HOST]
    if not host or any(map(suppliers.fullmatch, host)) or any(map(has_hole, host)):
        return False
    # A recipe that fetches it among its sources builds it into the prefix itself.
    return not any(flag.option in url.lower() for url in build.urls[1:])


@rule("flag-without-dependency", Severity.WARNING)
def flag_without_dependency(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Only a host dependency is linked against, and passes its run requirement on."""
    required = {d.name for build in recipe.builds for d in build.dependencies}
    suppliers: dict[str, re.Pattern[str] | None] = {}
    for build in recipe.builds:
        for flag in build.flags:
            if flag.text not in suppliers:
                suppliers[flag.text] = _suppliers(flag, required, knowledge)
            packages = suppliers[flag.text]
            if packages and _lacks(build, flag, packages) and build.label(flag.when):
                misplaced = [d for d in build.dependencies if packages.fullmatch(d.name)]
                yield Finding(
                    f"{flag.name} is passed, but {flag.option} is no host dependency",
                    flag.at,
                    "Add it to requirements/host, and point the flag at $PREFIX",
                    tuple(
                        Related(f"{d.name} is a {d.role} dependency", d.at) for d in misplaced[:1]
                    ),
                    (build.variant,),
                )
