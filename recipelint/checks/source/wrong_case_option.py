from collections.abc import Iterator

from recipelint.checks.source import rule
from recipelint.checks.source._options import (
    GUESSES,
    other_case,
    spelt_like,
    undeclared,
)
from recipelint.knowledge import Knowledge
from recipelint.knowledge.options import CommonOptions
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.source import SourcedBuild


@rule("wrong-case-option", Severity.ERROR, supersedes=GUESSES)
def wrong_case_option(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    build, common = sourced.build, CommonOptions.load(knowledge)
    project = knowledge.projects.of(build)
    told = {key.lower() for s in (project.spellings if project else ()) for key in s.keys}
    for call in build.calls:
        if source := sourced.source.declared.get(call.tool):
            for flag in undeclared(build, call, source, common):
                right = None if flag.key.lower() in told else other_case(flag, source)
                if right and (label := sourced.label(flag.when)):
                    yield Finding(
                        f"{flag.name} is {spelt_like(flag, right)} in the wrong case",
                        flag.at,
                        f"Write {spelt_like(flag, right)}",
                        (Related(f"{right} is declared here", source.options[right]),),
                        variants=(label,),
                    )
