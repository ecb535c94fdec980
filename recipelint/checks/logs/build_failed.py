"""A failed build whose cause has no rule of its own, or is not known at all."""

from collections.abc import Sequence

from recipelint.checks import Outcome
from recipelint.checks.logs import rule
from recipelint.checks.logs._stopped import explanation_of, on_the_step, stopped_by
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.logs import LoggedBuild
from recipelint.model.meanings import Tool


@rule("build-failed", Severity.ERROR)
def build_failed(logged: LoggedBuild, knowledge: Knowledge) -> Sequence[Outcome]:
    stop = logged.log.stop
    if not stop or not (stop.is_certain or stop.is_suspect) or explanation_of(logged, knowledge):
        return stopped_by(Kind.OTHER, logged, knowledge)
    if stop.is_suspect:
        reason = "the log does not show whether the build stopped at its last line"
        return [Undecided(f"{reason}: {stop.first.brief}", stop.first.at)]
    fix = "No known cause fits this error. Read the log from that line on"
    if stop.tool == Tool.CONFIGURE:
        fix += ", or pass config.log with --log to see the test that failed"
    finding = Finding(f"the build stops: {stop.first.brief}", stop.first.at, fix)
    return on_the_step(logged, knowledge, stop, finding)
