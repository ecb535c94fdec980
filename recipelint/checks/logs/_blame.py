"""Finds the recipe line behind a line of a log."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from msgspec import Struct

from recipelint.knowledge import Knowledge
from recipelint.knowledge.libraries import Library
from recipelint.model.binaries import library_stem
from recipelint.model.builds import Build, Dependency
from recipelint.model.commands import BUILDING, naming_library, naming_output, written_at
from recipelint.model.conditions import ALWAYS, Condition
from recipelint.model.findings import Finding, Related
from recipelint.model.flags import Flag, State
from recipelint.model.logs import LoggedBuild, feature_key, words_in
from recipelint.model.places import Place
from recipelint.model.projects import citing
from recipelint.model.stops import Line


class Suspect(Struct, frozen=True):
    at: Place
    when: Condition = ALWAYS
    what: str = ""


Search = Callable[[Build], Iterable[Suspect]]


def blame(logged: LoggedBuild, finding: Finding, line: Line, *searches: Search) -> list[Finding]:
    """The finding on what the first fruitful search turns up, or else on the log line.

    It is given once for each variant with that line. A log is of one build, so one line will do.
    """
    finding = replace(finding, related=(Related(line.text, line.at), *finding.related))
    for search in searches:
        found = []
        for build in logged.builds:
            if suspect := next((s for s in search(build) if build.space.possible(s.when)), None):
                label = build.label(suspect.when) or build.variant or build.name
                cause = f" ({suspect.what})" if suspect.what else ""
                message = finding.message + cause
                found.append(replace(finding, message=message, at=suspect.at, variants=(label,)))
        if found:
            return [each for each in found if each.at == found[0].at]
    return [finding]


def passing(wanted: Callable[[Flag], bool], explain: bool = True) -> Search:
    def search(build: Build) -> Iterator[Suspect]:
        for call in build.calls:
            for flag in filter(wanted, (*call.flags, *call.environment)):
                yield Suspect(flag.at, flag.when, f"{flag} is passed here" if explain else "")

    return search


def standing_on(dependency: Dependency) -> Search:
    return lambda build: [Suspect(dependency.at, dependency.when)]


def written(logged: LoggedBuild, word: str) -> Search:
    """For the commands that are no configuring call, such as make and the compiler."""
    at = written_at(logged.sources, word)
    return lambda build: [Suspect(at)] if at else []


def linking(logged: LoggedBuild, name: str, library: Library | None, target: str) -> list[Search]:
    """Searches for the line behind a link that failed for want of a library."""
    word = re.escape(name) if "/" in name else naming_library(f"-l{name}")
    short = library_stem(name).removeprefix("lib") if "/" in name else name
    return [
        passing(lambda flag: bool(re.search(word, flag.text.marked))),
        written(logged, word),
        *([written(logged, naming_output(library_stem(target)))] if target else []),
        *asking_for(short, library),
        _configured,
        written(logged, BUILDING),
        configuring,
    ]


def asking_for(name: str, library: Library | None) -> list[Search]:
    """Searches for what made the build want a library or package, the most direct first."""
    key, feature = feature_key(name), library.feature if library else None

    def depending(build: Build) -> Iterator[Suspect]:
        for needed in build.dependencies:
            if key in words_in(needed.name) or (feature and feature.is_packaged_as(needed.name)):
                yield Suspect(needed.at, needed.when, f"{needed.name} is required here")

    def is_on(flag: Flag) -> bool:
        return flag.text.startswith("-") and flag.state is not State.OFF

    return [
        passing(lambda flag: is_on(flag) and feature_key(flag.option) == key),
        passing(lambda f: is_on(f) and bool(feature and feature.options.fullmatch(f.option))),
        passing(lambda flag: is_on(flag) and key in words_in(flag.option)),
        depending,
    ]


def _configured(build: Build) -> Iterator[Suspect]:
    return (Suspect(call.at, call.when) for call in reversed(build.calls))


def configuring(build: Build) -> Iterator[Suspect]:
    """The last resort: the call that set the build up, or else the recipe."""
    yield from _configured(build)
    yield Suspect(build.at)


def passed_flags(logged: LoggedBuild) -> Iterator[Flag]:
    """What was really passed, or failing that what every build that the log may be of passes."""
    if logged.calls:
        return (flag for call in logged.calls for flag in call.flags)
    certain = [
        {flag.text: flag for flag in build.flags if build.space.certain(flag.when)}
        for build in logged.builds
    ]
    return (f for first in certain[:1] for t, f in first.items() if all(t in c for c in certain))


def stub_fix(logged: LoggedBuild, library: Library | None) -> str:
    """How to link a driver's library on a machine that has only its stub."""
    if not library or not library.stubs:
        return ""
    folder = library.stubs.rpartition("/")[2]
    for flag in passed_flags(logged):
        if flag.text.startswith("-") and str(flag.value or "").rstrip("/").endswith(f"/{folder}"):
            where = str(flag).partition("=")[2]
            if " " not in where and not where.startswith("-"):
                return f"{flag.name} does not reach this link: add -L{where} to LDFLAGS as well"
    return (
        f"A machine without the driver has only a stub of {library.names[0]}: add "
        f"-L{library.stubs} to LDFLAGS, and keep that folder out of the RPATH"
    )


def known_fix(logged: LoggedBuild, name: str, knowledge: Knowledge) -> str:
    """What the project data says to do when a log shows this name as not found."""
    known = [knowledge.projects.as_upstream(build) for build in logged.builds]
    for project in knowledge.projects.all:
        for pitfall in (p for p in project.pitfalls if name in p.log_names):
            fix = citing(pitfall.fix, pitfall.source)
            if not any(known):
                return f"If this is {project.title} {pitfall.versions}: {fix}"
            for its, build in filter(None, known):
                if its is project and build.space.possible(build.version_in(pitfall.versions)):
                    return fix
    return ""
