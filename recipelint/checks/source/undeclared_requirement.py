"""The source requires something under this build's flags, and the recipe does not declare it."""

from collections.abc import Iterable, Iterator

from recipelint.checks import Outcome
from recipelint.checks.source import rule
from recipelint.checks.source._supply import Supply, adding, place_for, supply_of
from recipelint.checks.source._wanted import Used, folder_of, systems_of, wanted
from recipelint.knowledge import Knowledge
from recipelint.model.conditions import any_of
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.source import SourcedBuild
from recipelint.model.text import has_hole
from recipelint.model.wants import Sought, System, Want

_SYMPTOMS = [
    "missing-build-tool",
    "missing-compiler",
    "missing-language",
    "requirement-not-found",
    "flag-without-dependency",
]


@rule("undeclared-requirement", Severity.WARNING, supersedes=_SYMPTOMS)
def undeclared_requirement(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Outcome]:
    """It is no error, since the build machine or a package that we do not know may have it."""
    build, said = sourced.build, set[str]()
    yield from _not_followed(sourced, knowledge)
    is_unread = any(has_hole(each.name) for each in build.dependencies)
    for want, supply, label in _unmet(wanted(sourced, knowledge), sourced, knowledge, said):
        if is_unread or not supply.name or supply.may_come_along:
            yield Undecided(
                f"{want.at} requires {want.name}, and what supplies it is not known", build.at
            )
            continue
        is_language = want.sought is Sought.LANGUAGE
        what = f"a {want.name} compiler" if is_language else want.name
        packaged = "" if is_language or supply.name == want.name else f" ({supply.name})"
        yield Finding(
            f"the source requires {what}{packaged}, and the recipe does not declare it",
            place_for(supply, build),
            adding(supply, build),
            (Related("it is required here", want.at),),
            (label,),
        )
    by_default = wanted(sourced, knowledge, by_default=True)
    for want, _, _ in _unmet(by_default, sourced, knowledge, said):
        reason = f"{want.at} requires {want.name}, unless a file of settings that was not read"
        yield Undecided(f"{reason} turns that off", build.at)


def _unmet(
    wants: Iterable[tuple[Want, Used]], sourced: SourcedBuild, knowledge: Knowledge, said: set[str]
) -> Iterator[tuple[Want, Supply, str]]:
    for want, used in wants:
        is_language = want.sought is Sought.LANGUAGE
        if not want.is_required or (is_language and not sourced.declares_languages):
            continue
        # The recipe alone shows that the build system itself is missing.
        supply = supply_of(want, sourced.build, knowledge)
        if supply.is_given or want.name == used.system or (supply.name or want.name) in said:
            continue
        met = any_of(each.when for each in (*supply.direct, *supply.indirect))
        if label := sourced.label(want.when & ~met):
            said.add(supply.name or want.name)
            yield want, supply, label


def _not_followed(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Undecided]:
    for used in systems_of(sourced, knowledge):
        if gap := used.wants.gap:
            yield Undecided(f"not all its requirements were read: {gap.reason}", gap.at)
    for call in sourced.build.calls:
        projects = sourced.source.projects.get(System(call.tool), frozenset())
        folders = (folder_of(each, sourced) for each in sourced.build.calls)
        if projects and folder_of(call, sourced) not in projects and projects.isdisjoint(folders):
            reason = f"which of the source's {call.tool} projects this builds is not known"
            yield Undecided(f"{reason}, so its requirements were not read", call.at)
