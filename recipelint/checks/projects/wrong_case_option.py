"""An option that the project knows, in a case that this version of it does not take."""

from collections.abc import Iterator

from recipelint.checks.projects import rule
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.conditions import any_of
from recipelint.model.findings import Finding, Severity
from recipelint.model.projects import Spellings, citing


@rule("wrong-case-option", Severity.ERROR, supersedes=["near-miss-option"])
def wrong_case_option(build: Build, knowledge: Knowledge) -> Iterator[Finding]:
    if not (known := knowledge.projects.as_upstream(build)):
        return
    project, build = known
    by_folded: dict[str, list[tuple[str, Spellings]]] = {}
    for spellings in project.spellings:
        for key in spellings.keys:
            by_folded.setdefault(key.lower(), []).append((key, spellings))

    for flag in build.flags:
        alike = by_folded.get(flag.key.lower(), [])
        settled = any_of(build.version_in(s.versions) for key, s in alike if key == flag.key)
        for key, spellings in alike:
            applies = build.version_in(spellings.versions)
            if label := build.label(flag.when & applies & ~settled):
                yield Finding(
                    f"{flag.name} is {key} in the wrong case: {spellings.otherwise}",
                    flag.at,
                    citing(f"Write {key}", spellings.source),
                    variants=(label,),
                )
            settled |= applies
