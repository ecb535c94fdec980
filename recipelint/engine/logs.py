"""Holds recipes against the logs of their builds."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from recipelint.checks.logs import CHECKS
from recipelint.engine.context import Context
from recipelint.engine.pairing import PLATFORM
from recipelint.engine.retold import told_once
from recipelint.engine.shelf import Shelf
from recipelint.model.builds import Build, Recipe
from recipelint.model.chain import Ecosystem
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import NOT_READ, Report, Undecided
from recipelint.model.flags import Call
from recipelint.model.logged_calls import configuration, filled, likeliest
from recipelint.model.logs import Log, LoggedBuild
from recipelint.model.places import Gap

#: A log that names no package is held against at most this many recipes.
_MOST_UNNAMED = 200


def with_logged_calls(recipe: Recipe, logs: Sequence[Log]) -> Recipe:
    """Only the variant that a log is certainly of takes its words: another's may differ."""
    names = recipe.package_names
    for log in logs:
        is_anothers = _is_named(log) and names.isdisjoint(log.subject.names)
        if is_anothers or not (log.calls or log.cache):
            continue
        candidates = likeliest(recipe.builds, log.calls, log.variants)
        if isinstance(recipe, CondaRecipe) and not recipe.variants_known:
            candidates = _one_of_the_assumed(candidates, recipe)
        if len({build.variant for build in candidates}) > 1:
            holes = (f for b in candidates for call in b.calls for f in call.unknown_flags)
            reason = (
                f"{log.path} fits several variants; name its own with --variant to fill this in"
            )
            gaps = (*recipe.gaps, *{Gap(reason, flag.at) for flag in holes})
            recipe = structs.replace(recipe, gaps=gaps)
            continue
        chosen = {id(build) for build in candidates}
        builds = [filled(b, log.calls, log.cache) if id(b) in chosen else b for b in recipe.builds]
        closed = _gaps(recipe.builds) - _gaps(builds)
        gaps = tuple(gap for gap in recipe.gaps if gap not in closed)
        recipe = structs.replace(recipe, builds=tuple(builds), gaps=gaps)
    return recipe


def _one_of_the_assumed(builds: list[Build], recipe: Recipe) -> list[Build]:
    """Where only our defaults tell variants apart, take the first platform's last one."""
    texts = (text for path, text in recipe.sources.items() if path.endswith("config.yaml"))
    stated = set(re.findall(r"(?m)^\w+", "\n".join(texts)))
    if not builds or any(len({b.settings.get(key) for b in builds}) > 1 for key in stated):
        return builds
    platform = builds[0].settings.get(PLATFORM)
    *_, last = (build.variant for build in builds if build.settings.get(PLATFORM) == platform)
    return [build for build in builds if build.variant == last]


def check_given_logs(shelf: Shelf, context: Context) -> Report:
    """Each build in the logs of `--log`, with the recipe that it is of."""
    # A user's causes are validated whether or not a build has failed.
    if context.options.rules:
        _ = context.knowledge.causes
    by_package: dict[tuple[str, ...], list[Log]] = defaultdict(list)
    named = {log.subject.names for log in context.logs if _is_named(log)}
    for log in context.logs:
        # A config.log has no heading, and belongs to the one package that the other logs name.
        only = next(iter(named)) if len(named) == 1 else ()
        by_package[log.subject.names if _is_named(log) else only].append(log)
    report = Report()
    for names, logs in by_package.items():
        report.add(_checked(logs, _recipes_for(names, logs, shelf), context))
    report.summary.update(logs=len({log.path for log in context.logs}))
    return report


def check_logs(logs: Sequence[Log], recipes: Sequence[Recipe], context: Context) -> Report:
    """The logs that a package carries of its own build."""
    report = _checked(logs, recipes, context)
    report.summary.update(logs=len({log.path for log in logs}))
    # Nobody asked for these, so one that says nothing is no loss.
    report.undecided = [each for each in report.undecided if each.at.line]
    return report


def _is_named(log: Log) -> bool:
    return bool(log.subject.names) and not log.subject.is_inferred


def _recipes_for(names: tuple[str, ...], logs: Sequence[Log], shelf: Shelf) -> list[Recipe]:
    inferred = (name for log in logs for name in log.subject.names)
    found = {r.path: r for name in names or inferred for r in shelf.making(name)}
    if found or (names and logs[0].subject.ecosystem is Ecosystem.SPACK):
        return list(found.values())
    # A conda recipe's name may be one that we could not read. Among many, none is the likelier.
    return shelf.all() if len(shelf) <= (1 if names else _MOST_UNNAMED) else []


def _checked(logs: Sequence[Log], recipes: Sequence[Recipe], context: Context) -> Report:
    report = Report()
    sources = {path: text for recipe in recipes for path, text in recipe.sources.items()}
    runs = (run for recipe in recipes if isinstance(recipe, CondaRecipe) for run in recipe.runs)
    commands = {(build.name, build.variant): trace.commands for build, trace in runs}
    accounts = []
    for log in logs:
        others = (other for other in logs if other.path != log.path)
        calls = log.calls or tuple(call for other in others for call in other.calls)
        builds = _candidates(log, calls, recipes)
        own = sources if len(recipes) == 1 else _sources_of(builds, recipes)
        said = context.check(CHECKS, LoggedBuild(log, builds, calls, own, commands), sources)
        accounts.append((log, said.findings))
        report.add(replace(said, findings=[]))
        report.undecided += [Undecided(gap.reason, gap.at, NOT_READ) for gap in log.gaps]
    report.findings = told_once(accounts)
    return report


def _sources_of(builds: Sequence[Build], recipes: Sequence[Recipe]) -> dict[str, str]:
    paths = {build.at.path for build in builds}
    return {p: t for r in recipes if not paths.isdisjoint(r.sources) for p, t in r.sources.items()}


def _candidates(log: Log, calls: Sequence[Call], recipes: Sequence[Recipe]) -> tuple[Build, ...]:
    builds = [build for recipe in recipes for build in recipe.builds]
    system, output = log.subject.system, log.stop.step.output if log.stop else ""
    if system:
        builds = [
            b for b in builds if b.settings.get(PLATFORM, system).startswith(system)
        ] or builds
    if output:
        builds = [b for b in builds if output == b.name or output in b.outputs] or builds
    narrowed = []
    for build in likeliest(builds, calls, log.variants):
        seen = configuration(build, calls)
        version = build.version_in(f"={log.subject.version}") if log.subject.version else seen
        if not build.variant and build.space.example(seen & version) is not None:
            seen &= version
        narrowed.append(structs.replace(build, space=build.space.narrowed(seen)))
    return tuple(narrowed)


def _gaps(builds: Sequence[Build]) -> set[Gap]:
    return {gap for build in builds for gap in build.gaps}
