"""Holds recipes against the logs of their builds."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from recipelint.engine.context import Context, failures_into
from recipelint.engine.pairing import PLATFORM
from recipelint.engine.recipes import NOT_READ
from recipelint.model.builds import Build, Recipe
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Failure, Finding, Report, Severity, Undecided
from recipelint.model.logged_calls import configuration, filled, likeliest
from recipelint.model.logs import Log, LoggedBuild
from recipelint.model.places import Gap
from recipelint.readers.logs import read_log_file

_ABOUT_OPTIONS = ("unknown-option", "unused-option", "wrong-case-option")
_RETOLD = ("cmake-notfound", "feature-turned-off")


class GivenLogs(NamedTuple):
    logs: list[Log]
    errors: list[Failure]


def given_logs(context: Context) -> GivenLogs:
    """The logs named by `--log`, read once, since one may be huge or come on standard input."""
    given = context.shared.get("logs")
    if not isinstance(given, GivenLogs):
        report, logs = Report(), []
        for path in dict.fromkeys(context.options.logs):
            with failures_into(report, path):
                logs.append(read_log_file(path))
        given = context.shared["logs"] = GivenLogs(logs, report.errors)
    return given


def fill_holes(recipe: Recipe, context: Context) -> Recipe:
    return with_logged_calls(recipe, given_logs(context).logs)


def lint_logs(paths: Sequence[str], recipes: Sequence[Recipe], context: Context) -> Report:
    given = given_logs(replace(context, options=replace(context.options, logs=tuple(paths))))
    report = check_logs(given.logs, recipes, context)
    report.errors += given.errors
    if context.options.source and recipes:
        from recipelint.engine.source import lint_source

        # The source says the same of an option, and can name the right one too.
        with failures_into(Report(), context.options.source):
            findings = lint_source(context.options.source, recipes, context).findings
            told = {f.at for f in findings if f.rule in _ABOUT_OPTIONS}
            report.findings = [
                f for f in report.findings if f.rule not in _ABOUT_OPTIONS or f.at not in told
            ]
    return report


def with_logged_calls(recipe: Recipe, logs: Sequence[Log]) -> Recipe:
    """Only the variant that a log is certainly of takes its words: another's may differ."""
    for log in logs:
        if not log.calls and not log.cache:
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
            recipe = replace(recipe, gaps=gaps)
            continue
        chosen = {id(build) for build in candidates}
        builds = [filled(b, log.calls, log.cache) if id(b) in chosen else b for b in recipe.builds]
        closed = _gaps(recipe.builds) - _gaps(builds)
        gaps = tuple(gap for gap in recipe.gaps if gap not in closed)
        recipe = replace(recipe, builds=tuple(builds), gaps=gaps)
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


def check_logs(
    logs: Sequence[Log], recipes: Sequence[Recipe], context: Context, installed: bool = False
) -> Report:
    """`installed` says that the build succeeded, so that no failed link in it mattered."""
    report = Report()
    builds = [build for recipe in recipes for build in recipe.builds]
    sources = {path: text for recipe in recipes for path, text in recipe.sources.items()}
    for log in logs:
        if installed:
            probes = tuple(error for error in log.missing_libraries if error.is_probe)
            log = replace(log, missing_libraries=probes, undefined_symbols=(), not_found=())
        calls = log.calls or tuple(call for other in logs for call in other.calls)
        candidates = tuple(
            replace(build, space=build.space.narrowed(configuration(build, calls)))
            for build in likeliest(builds, calls, log.variants)
        )
        said = context.check("logs", LoggedBuild(log, candidates, calls, sources), sources)
        report.findings = _without_repeats(report.findings, said.findings)
        report.add(replace(said, findings=[]))
        report.undecided += [Undecided(gap.reason, gap.at, NOT_READ) for gap in log.gaps]
        report.summary.update(logs=1)
    stop = next((log.stop for log in logs if log.stop), None)
    if stop and not installed and not report.count(Severity.ERROR):
        reason = f"the build stopped for a cause that no rule knows: {stop.text}"
        remedy = "; config.log may show it" if stop.text.startswith("configure: ") else ""
        report.undecided.append(Undecided(reason + remedy, stop.at, NOT_READ))
    return report


def _without_repeats(earlier: list[Finding], later: list[Finding]) -> list[Finding]:
    """Two logs of a build tell of one cause in different words. The graver account is kept."""
    ranks = {(f.rule, f.at): f.level.rank for f in earlier if f.rule in _RETOLD}
    later = [f for f in later if f.level.rank < ranks.get((f.rule, f.at), len(Severity))]
    graver = {(f.rule, f.at) for f in later} & ranks.keys()
    return [f for f in earlier if (f.rule, f.at) not in graver] + later


def _gaps(builds: Sequence[Build]) -> set[Gap]:
    return {gap for build in builds for gap in build.gaps}
