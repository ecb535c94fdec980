"""What the configuring step said of each library that the recipe requires."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build, Dependency, Role
from recipelint.model.chain import Ecosystem, KnownPackage, Need
from recipelint.model.logs import LoggedBuild, Verdict, feature_key


class LookedFor(NamedTuple):
    build: Build
    dependency: Dependency
    #: In the order of the log.
    verdicts: list[Verdict]


def looked_for(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[LookedFor]:
    """Only for a dependency that the logged build had, whichever of the builds that was."""
    log = logged.log
    verdicts = (*log.verdicts, *log.cached_paths) if logged.builds else ()
    named = [(verdict, _packages(verdict, knowledge)) for verdict in verdicts]
    if not named:
        return
    first, *others = (_certain(build) for build in logged.builds)
    ecosystem = Ecosystem.of(logged.builds[0])
    for name, dependency in first.items():
        if all(name in other for other in others):
            about = [
                verdict
                for verdict, packages in named
                if verdict.feature == feature_key(name)
                or (packages and knowledge.chain.is_met(packages, [name], ecosystem))
            ]
            if about:
                yield LookedFor(logged.builds[0], dependency, about)


def _certain(build: Build) -> dict[str, Dependency]:
    hosted = (each for each in build.dependencies if each.role is Role.HOST)
    return {each.name: each for each in hosted if build.space.certain(each.when)}


def _packages(verdict: Verdict, knowledge: Knowledge) -> tuple[KnownPackage, ...]:
    chain, name = knowledge.chain, verdict.subject
    supplying = (
        chain.supplying(need, name) for need in (Need.CMAKE, Need.PKG_CONFIG, Need.LIBRARY)
    )
    known = next(filter(None, supplying), ())
    return known or chain.supplying(Need.HEADER, f"{name}.h") or chain.named_by(name)
