"""A library that the recipe requires, and that the configuring step went on without."""

from collections.abc import Iterator

from recipelint.checks.logs import rule
from recipelint.checks.logs._blame import blame, passed_flags, standing_on
from recipelint.checks.logs._features import features_asked
from recipelint.checks.logs._looked_for import looked_for
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild, Verdict, feature_key, words_in
from recipelint.model.meanings import State


@rule("dependency-not-found", Severity.WARNING, supersedes=["flag-without-dependency"])
def dependency_not_found(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    if logged.log.has_failed:
        return
    # A switch that is on is feature-turned-off's, and one that is off explains the answer.
    switched = set(features_asked(logged, knowledge))
    for flag in passed_flags(logged):
        if flag.state is State.OFF:
            switched.update((feature_key(flag.option), *words_in(flag.option)))
    for _, dependency, verdicts in looked_for(logged, knowledge):
        if _is_found(verdicts) or any(verdict.feature in switched for verdict in verdicts):
            continue
        last = verdicts[-1]
        finding = Finding(
            f"{dependency.name} is required, but the build went on without it: {last.line.brief}",
            last.line.at,
            f"Turn {last.subject} on with the project's option, so that the build fails without "
            f"it, and tell the build where it is. If it is not wanted, drop {dependency.name}",
        )
        yield from blame(logged, finding, last.line, standing_on(dependency))


def _is_found(verdicts: list[Verdict]) -> bool:
    """A project's own last word outranks its tests, of which one success is enough."""
    decisions = [verdict for verdict in verdicts if verdict.final]
    return any(verdict.on for verdict in decisions or verdicts)
