"""A build that stopped over a GPU architecture."""

from recipelint.checks.logs import rule
from recipelint.checks.logs._stopped import stopped_by
from recipelint.knowledge import Knowledge
from recipelint.knowledge.causes import Kind
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild


@rule("gpu-arch-refused", Severity.ERROR)
def gpu_arch_refused(logged: LoggedBuild, knowledge: Knowledge) -> list[Finding]:
    return stopped_by(Kind.GPU, logged, knowledge)
