"""Flags that are known to go wrong in some versions of a project."""

from collections.abc import Iterator

from recipelint.checks import Outcome, rule
from recipelint.checks.projects._verdict import depends_on_unread
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.findings import Finding, Severity
from recipelint.model.projects import citing


@rule("known-build-failure", Severity.ERROR)
def known_build_failure(build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    return _pitfalls("known-build-failure", build, knowledge)


@rule("silently-disabled", Severity.ERROR)
def silently_disabled(build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    return _pitfalls("silently-disabled", build, knowledge)


@rule("unknown-option", Severity.WARNING)
def unknown_option(build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    return _pitfalls("unknown-option", build, knowledge)


def _pitfalls(rule_id: str, build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
    if not (known := knowledge.projects.as_upstream(build)):
        return
    project, build = known
    for pitfall in (p for p in project.pitfalls if p.rule == rule_id):
        affected = build.version_in(pitfall.versions)
        for call in build.calls:
            for flag, passed, rest in pitfall.situation.arises(build, call):
                when = affected & passed & rest
                message = pitfall.message.replace("{flag}", str(flag))
                if label := build.label(when):
                    yield Finding(
                        message,
                        flag.at,
                        citing(pitfall.fix, pitfall.source),
                        variants=(label,),
                        severity=pitfall.severity,
                    )
                elif build.space.possible(when):
                    question = f"whether {flag.name} meets a known fault of {project.title}"
                    yield depends_on_unread(flag, question, when)
