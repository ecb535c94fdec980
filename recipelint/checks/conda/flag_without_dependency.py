import re
from collections.abc import Collection, Iterable, Iterator

from recipelint.checks.conda import rule
from recipelint.checks.conda._features import having
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build, Role
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Call, Flag, last_by_key
from recipelint.model.text import Text, has_hole

# Such a switch is there for the variants that lack the feature.
_STAND_IN = re.compile(r"(?i)serial|stub|dummy|fake|uni$")


def _suppliers(
    flag: Flag, required: Collection[str], knowledge: Knowledge
) -> re.Pattern[str] | None:
    """The packages that the flag asks for: known ones, or its namesake among the requirements."""
    value = str(flag.value or "")
    in_prefix = value.startswith(("$PREFIX", "$BUILD_PREFIX"))
    if flag.text.startswith("--with-") and (known := knowledge.chain.suppliers_for(flag.option)):
        return known if in_prefix or not value else None
    stem = flag.option.removeprefix("lib")
    links = (flag.text.startswith("--with-") and in_prefix) or str(flag) == f"--enable-lib{stem}"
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


@rule("flag-without-dependency", Severity.WARNING, supersedes=["wrong-section"])
def flag_without_dependency(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Only a host dependency is linked against, and passes its run requirement on."""
    required = {d.name for build in recipe.builds for d in build.dependencies}
    required -= recipe.rendered.output_names
    suppliers: dict[Text, re.Pattern[str] | None] = {}
    for build in recipe.builds:
        for flag in build.flags:
            if flag.text not in suppliers:
                suppliers[flag.text] = _suppliers(flag, required, knowledge)
            packages = suppliers[flag.text]
            if packages and _lacks(build, flag, packages) and build.label(flag.when):
                misplaced = [d for d in build.dependencies if packages.fullmatch(d.name)]
                yield Finding(
                    f"{flag.name} is passed, but {flag.option} is not a host dependency",
                    flag.at,
                    "Add it to requirements/host, and point the flag at $PREFIX",
                    tuple(
                        Related(f"{d.name} is a {d.role} dependency", d.at) for d in misplaced[:1]
                    ),
                    (build.variant,),
                )


@rule("flag-without-dependency", Severity.WARNING, supersedes=["wrong-section"])
def enabled_without_feature(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The reverse: the flag reaches a variant that lacks what the other variants have."""
    for feature in knowledge.chain.variant_features if recipe.variants_known else ():
        variants = {run.build.variant for run in having(recipe, feature)}
        for build in recipe.builds if variants else ():
            needs = (d.name for d in build.dependencies)
            if build.variant in variants or any(map(feature.words.search, needs)):
                continue
            for flag in (flag for call in build.calls for flag in _last_words(call)):
                named = feature.name in flag.option.lower() and not _STAND_IN.search(flag.option)
                if (
                    named
                    and knowledge.chain.turns_on(flag.meaning, feature)
                    and build.label(flag.when)
                ):
                    yield Finding(
                        f"{flag.name} is passed in a variant that has no {feature.title}",
                        flag.at,
                        f"Pass it only where {feature.title} is a requirement",
                        variants=(build.variant,),
                    )


def _last_words(call: Call) -> Iterable[Flag]:
    return () if call.unknown_flags else last_by_key(call.flags).values()
