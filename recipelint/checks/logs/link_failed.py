"""A link that failed for another reason than a missing library or symbol."""

from recipelint.checks.logs import rule
from recipelint.checks.logs._stopped import stopped_by
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild


@rule("link-failed", Severity.ERROR)
def link_failed(logged: LoggedBuild, knowledge: Knowledge) -> list[Finding]:
    return stopped_by(Kind.LINK, logged, knowledge)
