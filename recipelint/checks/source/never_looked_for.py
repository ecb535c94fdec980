import re
from collections.abc import Iterator

from recipelint.checks.source import rule
from recipelint.checks.source._wanted import systems_of
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.chain import Ecosystem, Kind, KnownPackage
from recipelint.model.findings import Finding, Severity
from recipelint.model.source import SourcedBuild


@rule("never-looked-for", Severity.NOTE)
def never_looked_for(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    """A setup.py or a build.rs is not read, so only a configuring step's files can show this."""
    build, text = sourced.build, sourced.source.folded_text
    if not (text and any(used.call for used in systems_of(sourced, knowledge))):
        return
    text += " ".join(map(str, build.flags)).lower()
    for each in {each.name: each for each in build.dependencies if each.role is Role.HOST}.values():
        package = knowledge.chain.package(each.name, Ecosystem.of(build))
        if not package or package.kind is not Kind.LIBRARY or each.at == build.at:
            continue
        virtuals = knowledge.chain.names.virtuals
        provided = (v.name for v in virtuals if v.is_met_by(each.name, Ecosystem.of(build)))
        is_named = any(word in text for word in (each.name, *_words(package), *provided))
        if not is_named and (label := sourced.label(each.when)):
            yield Finding(
                f"no build file of the source names {each.name}",
                each.at,
                "Remove it, unless another requirement needs it to be there",
                variants=(label,),
            )


def _words(package: KnownPackage) -> Iterator[str]:
    names = (package.name, *package.libraries, *package.cmake, *package.pkg_config)
    return (re.split(r"[-_.]", name.lower().removeprefix("lib"))[0] for name in names)
