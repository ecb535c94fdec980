import re
from collections.abc import Collection, Iterable, Iterator

from recipelint.checks.conda import rule
from recipelint.checks.conda._features import having
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build, Role
from recipelint.model.chain import Claim
from recipelint.model.conda import CondaBuild, CondaRecipe
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Call, Flag, State, last_by_key
from recipelint.model.text import Text, has_hole


def _suppliers(
    flag: Flag, required: Collection[str], knowledge: Knowledge
) -> re.Pattern[str] | None:
    """The packages that the flag asks for: known ones, or its namesake among the requirements."""
    value = str(flag.value or "")
    in_prefix = value.startswith(("$PREFIX", "$BUILD_PREFIX"))
    if flag.text.startswith("--with-") and (known := knowledge.chain.suppliers_for(flag.option)):
        return known if in_prefix or not value else None
    if word := _library_asked_for(flag, knowledge):
        return knowledge.chain.suppliers_for(word)
    stem = flag.option.removeprefix("lib")
    links = (flag.text.startswith("--with-") and in_prefix) or str(flag) == f"--enable-lib{stem}"
    if links and (stem in required or f"lib{stem}" in required):
        return re.compile(f".*{re.escape(stem)}.*")
    return None


def _library_asked_for(flag: Flag, knowledge: Knowledge) -> str:
    """The last word of a switch such as -DUSE_HDF5=ON, if its packages are known."""
    word = re.split("[-_]", flag.option.lower())[-1]
    is_known = flag.text.startswith(("-D", "--enable-")) and knowledge.chain.suppliers_for(word)
    switch = knowledge.chain.switch(flag) if is_known else None
    is_asked = switch and switch.state is State.ON and switch.claim is Claim.USE
    return word if switch and is_asked and word in switch.subjects[:1] else ""


def _may_be_bundled(build: Build, flag: Flag, word: str) -> bool:
    """Whether another flag names it too, as -DDOWNLOAD_HDF5=ON does."""
    others = (each for each in build.flags if each.at != flag.at and word in each.option.lower())
    return any(not (each.value and "PREFIX" in str(each.value)) for each in others)


def _lacks(build: CondaBuild, suppliers: re.Pattern[str], recipe: CondaRecipe) -> bool:
    roles = (Role.HOST, Role.BUILD) if build.merges_build_host else (Role.HOST,)
    host = [d.name for d in build.dependencies if d.role in roles]
    host += recipe.maybe_required
    host += [n.rpartition("-")[0] for n in host if n.endswith(("-static", "-devel", "-dev"))]
    return not (any(map(suppliers.fullmatch, host)) or any(map(has_hole, host)))


def _is_fetched(build: CondaBuild, library: str) -> bool:
    """A recipe that fetches it among its sources builds it into the prefix itself."""
    return any(library in url.lower() for url in build.urls[1:])


@rule("flag-without-dependency", Severity.WARNING, supersedes=["wrong-section"])
def flag_without_dependency(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Only a host dependency is linked against, and passes its run requirement on."""
    required = {d.name for build in recipe.builds for d in build.dependencies}
    required -= recipe.rendered.output_names
    suppliers: dict[Text, re.Pattern[str] | None] = {}
    for build, _ in recipe.runs:
        for flag in build.flags:
            if flag.text not in suppliers:
                suppliers[flag.text] = _suppliers(flag, required, knowledge)
            packages = suppliers[flag.text]
            if packages and _lacks(build, packages, recipe) and build.label(flag.when):
                word = _library_asked_for(flag, knowledge)
                library = word or flag.option
                given = knowledge.conventions.in_c_library(build.system)
                if _is_fetched(build, library) or any(map(packages.fullmatch, given)):
                    continue
                if word and (packages.fullmatch(build.name) or _may_be_bundled(build, flag, word)):
                    continue
                # A channel that builds with the machine's compilers may take its libraries too.
                is_machines = not (recipe.channel.has_known_compilers or flag.value)
                is_slight = is_machines or recipe.may_not_build(build)
                misplaced = [d for d in build.dependencies if packages.fullmatch(d.name)]
                yield Finding(
                    f"{flag.name} is passed, but {library} is not a host dependency",
                    flag.at,
                    "Add it to requirements/host" + ", and point the flag at $PREFIX" * (not word),
                    tuple(
                        Related(f"{d.name} is a {d.role} dependency", d.at) for d in misplaced[:1]
                    ),
                    (build.variant,),
                    severity=Severity.NOTE if is_slight else None,
                )


@rule("flag-without-dependency", Severity.WARNING, supersedes=["wrong-section"])
def enabled_without_feature(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The reverse: the flag reaches a variant that lacks what the other variants have."""
    for feature in knowledge.chain.variant_features if recipe.variants_known else ():
        variants = {run.build.variant for run in having(recipe, feature)}
        # Elsewhere the machine may have it.
        for build in recipe.builds if variants or recipe.is_conda_forge else ():
            if build.variant in variants:
                continue
            for flag in (flag for call in build.calls for flag in _last_words(call)):
                if (
                    feature.name in flag.option.lower()
                    and knowledge.chain.turns_on(flag.meaning, feature)
                    and not any(feature.words.search(each.name) for each in build.dependencies)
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
