from collections.abc import Iterator

from recipelint.checks.logs import rule
from recipelint.checks.logs._rejected import blamed
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.flags import Tool
from recipelint.model.logs import LoggedBuild
from recipelint.model.spelling import did_you_mean


@rule("unused-option", Severity.WARNING)
def unused_option(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    declared = [f"-D{n}" for n, entry in logged.log.cache.items() if entry.kind != "UNINITIALIZED"]
    for rejected in logged.log.rejected:
        if rejected.tool is Tool.CMAKE:
            message = f"CMake never read {rejected.key}{did_you_mean(rejected.key, declared)}"
            yield from blamed(logged, knowledge, rejected, message)
