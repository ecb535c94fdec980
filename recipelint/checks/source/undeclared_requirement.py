"""The source requires something under this build's flags, and the recipe does not declare it."""

from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.source import rule
from recipelint.checks.source._supply import adding, place_for, supply_of
from recipelint.checks.source._wanted import wanted
from recipelint.knowledge import Knowledge
from recipelint.model.conditions import any_of
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.source import SourcedBuild
from recipelint.model.text import has_hole
from recipelint.model.wants import Sought

_SYMPTOMS = ["missing-build-tool", "missing-compiler", "missing-language", "requirement-not-found"]


@rule("undeclared-requirement", Severity.WARNING, supersedes=_SYMPTOMS)
def undeclared_requirement(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Outcome]:
    """It is no error, since the build machine or a package that we do not know may have it."""
    build, said = sourced.build, set()
    is_unread = any(has_hole(each.name) for each in build.dependencies)
    for want, used in wanted(sourced, knowledge):
        is_language = want.sought is Sought.LANGUAGE
        if not want.is_required or (is_language and not sourced.declares_languages):
            continue
        # The recipe alone shows that the build system itself is missing.
        supply = supply_of(want, build, knowledge)
        if supply.is_given or want.name == used.system or (supply.name or want.name) in said:
            continue
        met = any_of(each.when for each in (*supply.direct, *supply.indirect))
        if not (label := sourced.label(want.when & ~met)):
            continue
        said.add(supply.name or want.name)
        if is_unread or not supply.name:
            yield Undecided(
                f"{want.at} requires {want.name}, and what supplies it is not known", build.at
            )
            continue
        what = f"a {want.name} compiler" if is_language else want.name
        packaged = "" if is_language or supply.name == want.name else f" ({supply.name})"
        yield Finding(
            f"the source requires {what}{packaged}, and the recipe does not declare it",
            place_for(supply, build),
            adding(supply, build),
            (Related("it is required here", want.at),),
            (label,),
        )
