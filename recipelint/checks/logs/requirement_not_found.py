"""A build that stopped for want of a header, a package, a module or a program."""

from recipelint.checks.logs import rule
from recipelint.checks.logs._stopped import stopped_by
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild


@rule("requirement-not-found", Severity.ERROR)
def requirement_not_found(logged: LoggedBuild, knowledge: Knowledge) -> list[Finding]:
    return stopped_by(Kind.REQUIREMENT, logged, knowledge)
