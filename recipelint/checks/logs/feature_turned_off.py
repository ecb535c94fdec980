"""A feature that was asked for, and that the configuring step then went without."""

import re
from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.logs import rule
from recipelint.checks.logs._blame import blame, configuring, passing, stub_fix
from recipelint.checks.logs._features import features_asked
from recipelint.checks.logs._stopped import cure, explanation_of
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.logs import LoggedBuild, Verdict, feature_key
from recipelint.model.meanings import State, Tool, meaning_of
from recipelint.model.stops import Line
from recipelint.model.switches import SwitchStatus, SwitchVerdict

_SEEN_IN_FILES = ("feature-not-built", "plugin-not-built")
_SEARCHED = re.compile(r"library containing (\w+)")
_OF_A_LIBRARY = re.compile(r" in -l|\.h\w*\.\.\.|for lib| library")


@rule("feature-turned-off", Severity.ERROR, supersedes=_SEEN_IN_FILES)
def feature_turned_off(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Outcome]:
    by_feature: dict[str, list[Verdict]] = {}
    for verdict in logged.log.verdicts:
        by_feature.setdefault(verdict.feature, []).append(verdict)
    unknown = {rejected.key for rejected in logged.log.rejected}
    fatal = {name for e in logged.log.missing_libraries if not e.is_probe for name in e.names}

    for feature, flag in features_asked(logged, knowledge).items():
        verdicts = by_feature.get(feature) or _on_its_libraries(logged, feature, knowledge)
        yield from _verdict(logged, flag, SwitchStatus.UNVERIFIED, "the log does not decide it")
        if not verdicts or flag.key in unknown or feature in fatal:
            continue
        decisions = [verdict for verdict in verdicts if verdict.final]
        last = (decisions or verdicts)[-1]
        # `checking whether to enable x... yes` may only repeat the option, before the real test.
        if last.on and _is_of_a_library(verdicts[-1]) and "checking " in last.line.text:
            last = verdicts[-1]
        # `--enable-mt` has nothing to do with libtool's search for a program of that name.
        may_be_other = flag.key.startswith("--enable") and not _is_of_a_library(last)
        said = f"the log says: {' '.join(last.line.text.split())}"
        if last.on and _shows_it_on(last, decisions, may_be_other):
            yield from _verdict(logged, flag, SwitchStatus.CONFIRMED, said)
        if last.on or (may_be_other and not last.final):
            continue
        # A log may hold several projects' runs, and one test that fails may have a fall-back.
        certain = last.final and not any(verdict.on for verdict in decisions)
        outcome = "the feature was turned off" if last.final else "the last test for it failed"
        message = f"{flag.name} was passed, but {outcome}: {' '.join(last.line.text.split())}"
        severity = None if certain else Severity.WARNING
        if certain:
            yield from _verdict(logged, flag, SwitchStatus.CONTRADICTED, said)
        yield from _report(logged, knowledge, flag, feature, message, last.line, severity)


def _shows_it_on(last: Verdict, decisions: list[Verdict], may_be_other: bool) -> bool:
    is_echo = "checking " in last.line.text and not _is_of_a_library(last)
    return not is_echo and (last.final or not may_be_other) and all(each.on for each in decisions)


def _verdict(
    logged: LoggedBuild, flag: Flag, status: SwitchStatus, reason: str
) -> Iterator[SwitchVerdict]:
    """Only where the log is known to be of one variant."""
    if len({build.variant for build in logged.builds}) == 1:
        build = next((each for each in logged.builds if flag in each.flags), logged.builds[0])
        yield SwitchVerdict(build.name, str(flag), status, reason, flag.at, build.variant)


def _is_of_a_library(verdict: Verdict) -> bool:
    return bool(_OF_A_LIBRARY.search(verdict.line.text))


def _on_its_libraries(logged: LoggedBuild, name: str, knowledge: Knowledge) -> list[Verdict]:
    """The tests for a known feature's libraries and symbols, if every one of them failed."""
    libraries, found = knowledge.libraries, []
    for verdict in logged.log.verdicts if any(f.name == name for f in libraries.features) else ():
        symbol = _SEARCHED.search(verdict.line.text)
        library = (
            libraries.matching(symbol[1]) if symbol else libraries.named(f"lib{verdict.feature}")
        )
        if library and library.feature and library.feature.name == name and not verdict.final:
            found.append(verdict)
    return [] if any(verdict.on for verdict in found) else found


@rule("feature-turned-off", Severity.ERROR, supersedes=_SEEN_IN_FILES)
def switched_off_in_cache(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    for feature, flag in features_asked(logged, knowledge).items():
        if not (entry := logged.log.cache.get(flag.option)):
            continue
        if meaning_of(f"{flag.name}={entry.value}", Tool.CMAKE).state is State.OFF:
            message = f"{flag.name} was passed as on, but CMake's cache has {entry.line.text}"
            yield from _report(logged, knowledge, flag, feature, message, entry.line, None)


def _report(
    logged: LoggedBuild,
    knowledge: Knowledge,
    flag: Flag,
    feature: str,
    message: str,
    line: Line,
    severity: Severity | None,
) -> list[Finding]:
    library = knowledge.libraries.named(f"lib{feature}")
    probes = [e for e in logged.log.missing_libraries if e.is_probe and feature in e.names]
    fix = (
        f"Add {feature} to the host (in Spack, link) dependencies or say where it is; "
        "the lines above this one in the log, or in config.log, say which test failed"
    )
    if library and library.stubs:
        fix = (
            stub_fix(logged, library)
            if probes
            else f"{fix}. Without a driver, {library.names[0]} is only in {library.stubs}"
        )
    why = tuple(Related(probe.line.text, probe.line.at) for probe in probes[:1])
    # When the build then stops for want of the feature, this is the one finding for both.
    stop = explanation_of(logged, knowledge)
    if stop and stop.cause.lacks and feature in feature_key(stop.values.get("name", "")):
        fix, severity = cure(stop, logged, knowledge), None
        why += () if stop.line.at == line.at else (Related(stop.line.quoted, stop.line.at),)
    finding = Finding(message, line.at, fix, why, severity=severity)
    asking = passing(lambda f: f.key == flag.key and f.state is not State.OFF, explain=False)
    return blame(logged, finding, line, asking, configuring)
