from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.link import rule
from recipelint.checks.link._blame import listing, needs_of, subject
from recipelint.checks.link._dependency_switches import (
    Judge,
    Judgement,
    confirmed,
    judge_of,
    unverified,
)
from recipelint.checks.link._intent import feature_request, how_to_narrow
from recipelint.checks.link._switches import Asked, verdict_on
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.loader.traces import Trace, Traces
from recipelint.model.binaries import Binary, Corrupt, Other, StaticLibrary
from recipelint.model.chain import Feature
from recipelint.model.findings import Finding, Related, Severity, Undecided
from recipelint.model.flags import State
from recipelint.model.switches import SwitchStatus
from recipelint.model.text import show


@rule("feature-not-built", Severity.ERROR)
def feature_not_built(built: Built, knowledge: Knowledge) -> Iterator[Outcome]:
    """A switch is on and no file shows what it asks for, or it is off and a file needs that."""
    judge = judge_of(built, knowledge.chain)
    asked = judge.asked
    if not built.package.has_code:
        status, reason = SwitchStatus.UNVERIFIED, "the package has no compiled file"
        yield from (verdict_on(built, each.switch.flag, status, reason) for each in asked)
        return
    outcomes: dict[tuple[Feature, bool], Judgement] = {}
    for feature in dict.fromkeys(filter(None, (each.switch.feature for each in asked))):
        trace = _trace(feature, judge)
        outcomes[feature, True], open_question = _feature_on(built, feature, judge.traces, trace)
        outcomes[feature, False] = _feature_off(built, feature)
        findings = (outcomes[feature, on].finding for on in (True, False))
        yield from filter(None, (open_question, *findings))
    told = set()
    for each in asked:
        switch = each.switch
        if switch.feature:
            judged = _for_flag(each, outcomes[switch.feature, switch.state is not State.OFF])
        else:
            judged = judge(each)
            # Two switches for one dependency, such as a variant and its flag, are one cause.
            supply = judge.supply(switch)
            cause = (supply and (supply.declared or supply.title), switch.state)
            if judged.finding and cause not in told:
                told.add(cause)
                yield judged.finding
        yield verdict_on(built, switch.flag, judged.status, judged.reason, judged.is_undecided)


def _for_flag(asked: Asked, of_feature: Judgement) -> Judgement:
    if asked.switch.state is State.AUTO:
        return unverified("it is left to detection")
    if asked.switch.state is State.UNKNOWN:
        return unverified("its value is not known")
    return of_feature if asked.certain else unverified("not every variant that fits passes it")


def _trace(feature: Feature, judge: Judge) -> Trace | None:
    """That a dependency can use a GPU says nothing of whether this package does."""
    trace = judge.traces.of_feature(feature)
    supply = None if trace or feature.gpu else judge.supplies.named([feature.name])
    return next(judge.traces.through(supply), None) if supply else trace


def _feature_on(
    built: Built, feature: Feature, traces: Traces, trace: Trace | None
) -> tuple[Judgement, Undecided | None]:
    asked = feature_request(built, feature, on=True)
    entries = traces.entries.values()
    code = [entry for entry in entries if isinstance(entry, Binary | StaticLibrary)]
    if trace:
        return confirmed(trace), None
    if not asked or asked.flag.state is State.AUTO or not code or Other.FOREIGN in entries:
        return unverified("no compiled file could be read"), None
    what = f"no file shows {feature.title}, though {asked.flag}"
    given = {package.name for package in traces.packages}
    if any(isinstance(entry, Corrupt) for entry in entries):
        doubt = f"{what} is set; a corrupt file may hold it"
    elif not asked.certain:
        doubt = f"{what} may be set: {how_to_narrow(built)}"
    elif not built.siblings:
        doubt = f"{what} is set; pass the whole folder or package"
    elif absent := [name for name in built.pairing.absent_outputs if name not in given]:
        doubt = f"{what} is set; pass the outputs {listing(absent)} too"
    else:
        pruned = (show(word).lower() for build in built.builds for word in build.pruned)
        on_purpose = any(feature.name in word and "lib" in word for word in pruned)
        # A variant that sets no flag may only be there to choose the dependencies.
        on_purpose |= asked.flag.text.startswith("+") and not feature.gpu
        evidence = f"no compiled file needs, calls or opens {feature.title} ({len(code):,} read)"
        finding = Finding(
            f"{asked.flag} asks for {feature.title}, but the built files have no trace of it",
            asked.flag.at,
            f"Read configure's or CMake's output: {feature.title} was probably not found, "
            "and the build went on without it",
            (Related(evidence, built.siblings[0].at),),
            built.variants,
            severity=Severity.WARNING if on_purpose else None,
        )
        return Judgement(SwitchStatus.CONTRADICTED, evidence, finding=finding), None
    return unverified(doubt), Undecided(doubt, asked.flag.at)


def _feature_off(built: Built, feature: Feature) -> Judgement:
    needs = [
        (binary, member.name, member.known)
        for binary, member in built.direct_needs()
        if member.known and member.known.feature is feature and member.binary not in built.loads
    ]
    if not needs:
        return confirmed(f"no file links a {feature.title} library")
    calling = [need for need in needs if any(map(need[2].matches, need[0].imported()))]
    binaries = list(dict.fromkeys(binary for binary, _, _ in calling or needs))
    name = (calling or needs)[0][1]
    asked = feature_request(built, feature, on=False)
    if not asked or not asked.certain:
        return unverified(f"{binaries[0].path} links {name}, as another switch may ask")
    finding = Finding(
        f"{asked.flag} turns {feature.title} off, but {subject(binaries)} "
        f"needs {name}{'' if calling else ', which it does not call'}",
        asked.flag.at,
        "Check the option's name and what else finds the library"
        if calling
        else "A dependency's flags probably brought it in; link with -Wl,--as-needed",
        (needs_of(binaries[0]),),
        built.variants,
        (binaries[0].path, name),
        None if calling else Severity.WARNING,
    )
    return Judgement(SwitchStatus.CONTRADICTED, f"{binaries[0].path} links {name}", finding=finding)
