from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.projects import rule
from recipelint.checks.projects._pitfalls import pitfalls
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.findings import Severity


@rule("known-build-failure", Severity.ERROR)
def known_build_failure(build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    return pitfalls("known-build-failure", build, knowledge)
