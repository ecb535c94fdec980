"""A library that the recipe requires, and that the build took from the machine instead."""

from collections.abc import Iterator

from recipelint.checks.logs import rule
from recipelint.checks.logs._blame import blame, standing_on
from recipelint.checks.logs._looked_for import looked_for
from recipelint.knowledge import Knowledge
from recipelint.model.chain import Ecosystem
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild


@rule("found-in-system", Severity.WARNING)
def found_in_system(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    for build, dependency, verdicts in looked_for(logged, knowledge):
        located = [verdict for verdict in verdicts if verdict.path]
        if not located or not all(knowledge.log_words.is_of_the_system(v.path) for v in located):
            continue
        name, found = dependency.name, located[0]
        if build.variant:
            fix = (
                f"Point the build at $PREFIX: pass $CMAKE_ARGS, or the project's option for {name}"
            )
            is_external: bool | None = False
        else:
            fix = f'Pass spec["{name}"].prefix in the project\'s option for it'
            is_external = _is_external(name, logged, knowledge)
        if not is_external:
            message = f"{name} is required, but the build found the system's copy: {found.path}"
            doubt = "" if is_external is False else f". If {name} is an external, this is right"
            finding = Finding(message, found.line.at, fix + doubt)
            yield from blame(logged, finding, found.line, standing_on(dependency))


def _is_external(name: str, logged: LoggedBuild, knowledge: Knowledge) -> bool | None:
    """None if the log does not show. For a virtual, it shows the provider."""
    chain, externals = knowledge.chain, logged.log.externals
    known = chain.package(name, Ecosystem.SPACK)
    for package, is_external in externals.items():
        if package == name or (known and chain.is_met([known], [package], Ecosystem.SPACK)):
            return is_external
    # Spack hands CMake the prefix of every dependency that it built.
    lists_all = any(f.key == "-DCMAKE_PREFIX_PATH" for call in logged.calls for f in call.flags)
    return True if lists_all else None
