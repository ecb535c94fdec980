from collections.abc import Iterator

from recipelint.checks.logs import rule
from recipelint.checks.logs._rejected import blamed
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild, Rejected
from recipelint.model.meanings import Tool, meaning_of


@rule("unknown-option", Severity.WARNING, supersedes=["near-miss-option"])
def unknown_option(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    for rejected in logged.log.rejected:
        if rejected.tool is not Tool.CMAKE:
            outcome = "stops" if rejected.fatal else "ignores it"
            message = f"{rejected.tool} does not know {_as_passed(rejected)}, and {outcome}"
            yield from blamed(logged, knowledge, rejected, message)


def _as_passed(rejected: Rejected) -> str:
    words = rejected.line.text.replace(",", " ").split()
    names = (meaning_of(word, rejected.tool) for word in words)
    return next((parts.name for parts in names if parts.key == rejected.key), rejected.key)
