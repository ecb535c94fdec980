"""Flags that are known to go wrong in some versions of a project."""

from collections.abc import Iterator

from recipelint.checks import Outcome
from recipelint.checks.projects._verdict import depends_on_unread
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.findings import Finding
from recipelint.model.projects import citing


def pitfalls(rule_id: str, build: Build, knowledge: Knowledge) -> Iterator[Outcome]:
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
