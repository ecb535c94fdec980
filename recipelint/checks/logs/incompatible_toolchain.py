"""A build that stopped because the source does not fit its compiler, CMake or Python."""

from recipelint.checks.logs import rule
from recipelint.checks.logs._stopped import stopped_by
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild


@rule("incompatible-toolchain", Severity.ERROR)
def incompatible_toolchain(logged: LoggedBuild, knowledge: Knowledge) -> list[Finding]:
    return stopped_by(Kind.TOOLCHAIN, logged, knowledge)
