"""A feature that was asked for, and that the configuring step then went without."""

import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.logs._blame import blame, configuring, passed_flags, passing, stub_fix
from recipelint.checks.logs._features import features_asked
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.logs import Line, LoggedBuild, Verdict

_SEARCHED = re.compile(r"library containing (\w+)")
_OF_A_LIBRARY = re.compile(r" in -l|\.h\w*\.\.\.|for lib| library")


@rule("feature-turned-off", Severity.ERROR)
def feature_turned_off(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    by_feature: dict[str, list[Verdict]] = {}
    for verdict in logged.log.verdicts:
        by_feature.setdefault(verdict.feature, []).append(verdict)
    unknown = {rejected.key for rejected in logged.log.rejected}
    fatal = {name for e in logged.log.missing_libraries if not e.is_probe for name in e.names}

    for feature, flag in features_asked(logged).items():
        verdicts = by_feature.get(feature) or _on_its_libraries(logged, feature, knowledge)
        if not verdicts or flag.key in unknown or feature in fatal:
            continue
        decisions = [verdict for verdict in verdicts if verdict.final]
        last = (decisions or verdicts)[-1]
        # `checking whether to enable x... yes` may only repeat the option, before the real test.
        if last.on and _is_of_a_library(verdicts[-1]) and "checking " in last.line.text:
            last = verdicts[-1]
        # `--enable-mt` has nothing to do with libtool's search for a program of that name.
        may_be_other = flag.key.startswith("--enable") and not _is_of_a_library(last)
        if last.on or (may_be_other and not last.final):
            continue
        # A log may hold several projects' runs, and one test that fails may have a fall-back.
        certain = last.final and not any(verdict.on for verdict in decisions)
        outcome = "the feature was turned off" if last.final else "the last test for it failed"
        message = f"{flag.name} was passed, but {outcome}: {' '.join(last.line.text.split())}"
        severity = None if certain else Severity.WARNING
        yield from _report(logged, knowledge, flag, feature, message, last.line, severity)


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


@rule("feature-turned-off", Severity.ERROR)
def switched_off_in_cache(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    passed = {flag.key for flag in passed_flags(logged)}
    for feature, flag in features_asked(logged).items():
        entry = logged.log.cache.get(flag.option)
        if entry and flag.key in passed and Flag(f"-DX={entry.value}", flag.at).state is False:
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
    finding = Finding(message, line.at, fix, why, severity=severity)
    asking = passing(lambda each: each.key == flag.key and each.state is not False, explain=False)
    return blame(logged, finding, line, asking, configuring)
