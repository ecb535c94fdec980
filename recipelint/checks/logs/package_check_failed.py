"""A package that was built, and that its builder then rejected."""

from recipelint.checks.logs import rule
from recipelint.checks.logs._stopped import stopped_by
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild


@rule("package-check-failed", Severity.ERROR)
def package_check_failed(logged: LoggedBuild, knowledge: Knowledge) -> list[Finding]:
    return stopped_by(Kind.PACKAGE, logged, knowledge)
