from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.projects import rule
from recipelint.checks.projects._pitfalls import pitfalls
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.findings import Severity


@rule("silently-disabled", Severity.ERROR)
def silently_disabled(build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    return pitfalls("silently-disabled", build, knowledge)
