"""The finding for a build that stopped, from what the data on causes says of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from recipelint.checks.logs._blame import Search, Suspect, blame, passing, stub_fix, written
from recipelint.checks.logs._requirements import (
    Wanted,
    cure_for,
    declaring,
    requiring,
    section_for,
    wanted_for,
)
from recipelint.checks.logs._steps import running, shown_by_spack
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Explanation, Kind, Lack, Where
from recipelint.model.builds import Build, Role
from recipelint.model.chain import Ecosystem, Need
from recipelint.model.findings import Finding, Related
from recipelint.model.logs import LoggedBuild
from recipelint.model.stops import Line, Stop


def explanation_of(logged: LoggedBuild, knowledge: Knowledge) -> Explanation | None:
    return knowledge.causes.explain(logged.log.stop) if logged.log.stop else None


def stopped_by(kind: Kind, logged: LoggedBuild, knowledge: Knowledge) -> list[Finding]:
    """Nothing unless the build stopped for a cause of this kind."""
    stop, found = logged.log.stop, explanation_of(logged, knowledge)
    if not (stop and found and found.cause.kind is kind):
        return []
    searches = [_search(where, text, found, logged, knowledge) for where, text in found.cause.at]
    if wanted := _wanted(found, logged, knowledge):
        searches += requiring(wanted)
    message, fix = found.filled(found.cause.means), cure(found, logged, knowledge)
    return on_the_step(logged, knowledge, stop, Finding(message, found.line.at, fix), *searches)


def on_the_step(
    logged: LoggedBuild, knowledge: Knowledge, stop: Stop, finding: Finding, *searches: Search
) -> list[Finding]:
    """The finding is at one of the stop's lines. It quotes that, and the first error."""
    line = next(each for each in (*stop.messages, *stop.near) if each.at == finding.at)
    also = () if line is stop.first else (Related(stop.first.quoted, stop.first.at),)
    # With no recipe to stand on, only the message can say whose build it was.
    whose = "" if logged.builds else "".join(f"{name}: " for name in logged.log.subject.names[:1])
    finding = Finding(whose + finding.message, finding.at, finding.fix, also)
    searches = (shown_by_spack(logged, stop), *searches, *running(logged, stop, knowledge))
    return blame(logged, finding, Line(line.quoted, line.at), *searches)


def cure(found: Explanation, logged: LoggedBuild, knowledge: Knowledge) -> str:
    wanted = _wanted(found, logged, knowledge)
    if wanted and wanted.lack is Lack.LIBRARY:
        stem = wanted.name.removeprefix("-l").removeprefix("lib")
        library = knowledge.libraries.named(f"lib{stem}")
        if stubs := stub_fix(logged, library):
            return stubs

    def in_words_of(ecosystem: Ecosystem) -> str:
        adding = cure_for(wanted, logged, ecosystem) if wanted else ""
        return ". ".join(filter(None, (adding, found.filled(found.cause.cures[ecosystem]))))

    return for_its_ecosystem(logged, in_words_of)


def known_cure(kind: Kind, name: str, line: Line, logged: LoggedBuild, knowledge: Knowledge) -> str:
    """For a library or a symbol that a link lacks; empty if no cause is about it."""
    found = knowledge.causes.about(kind, name, line)
    return cure(found, logged, knowledge) if found else ""


def supplying_library(file: str, logged: LoggedBuild, knowledge: Knowledge) -> str:
    """Empty if its package is not known."""
    if not knowledge.chain.supplying(Need.LIBRARY, file):
        return ""
    wanted = wanted_for(Lack.LIBRARY, file, logged, knowledge)
    return for_its_ecosystem(logged, lambda ecosystem: cure_for(wanted, logged, ecosystem))


def for_its_ecosystem(logged: LoggedBuild, words: Callable[[Ecosystem], str]) -> str:
    """For both, if neither a recipe nor the log shows which it is."""
    if ecosystem := logged.ecosystem:
        return words(ecosystem)
    conda, spack = words(Ecosystem.CONDA), words(Ecosystem.SPACK)
    return conda if conda == spack else f"In conda: {conda}. In Spack: {spack}"


def _wanted(found: Explanation, logged: LoggedBuild, knowledge: Knowledge) -> Wanted | None:
    lack = found.cause.lacks
    return wanted_for(lack, found.filled("{name}"), logged, knowledge) if lack else None


def _search(
    where: Where, text: str, found: Explanation, logged: LoggedBuild, knowledge: Knowledge
) -> Search:
    if where is Where.SECTION:
        return section_for(Role(text))
    if where is Where.LIBRARY:
        wanted = wanted_for(Lack.LIBRARY, found.filled(text), logged, knowledge)
        return lambda build: (Suspect(each.at, each.when) for each in declaring(wanted, build))
    pattern = found.pattern(text)
    if where is Where.TEXT:
        return written(logged, pattern.pattern)
    if where is Where.FLAG:
        return passing(lambda flag: bool(pattern.search(str(flag))), explain=False)

    def search(build: Build) -> Iterator[Suspect]:
        if where is Where.CALL:
            things = [(c.at, c.when) for c in build.calls if pattern.match(c.tool)]
        elif where is Where.PATCH:
            things = [(p.at, p.when) for p in build.patches if pattern.search(p.name)]
        else:
            things = [(d.at, d.when) for d in build.dependencies if pattern.fullmatch(d.name)]
        # What a Spack base class declares stands on the class, and is not the recipe's to change.
        return (Suspect(*each) for each in things if each[0] != build.at)

    return search
