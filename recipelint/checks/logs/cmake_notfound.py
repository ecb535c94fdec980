"""A library or folder that CMake needed and did not find."""

from collections.abc import Iterator

from recipelint.checks.logs import rule
from recipelint.checks.logs._blame import asking_for, blame, configuring, known_fix
from recipelint.checks.logs._features import features_asked
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.logs import LoggedBuild, NotFound, words_in

_ROLES = frozenset({"lib", "libs", "library", "libraries", "include", "dir", "dirs", "path"})


@rule("cmake-notfound", Severity.ERROR, supersedes=["flag-without-dependency"])
def cmake_notfound(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    by_package: dict[object, list[NotFound]] = {}
    for variable in logged.log.not_found:
        by_package.setdefault(tuple(_subject(variable)) or variable, []).append(variable)
    for variables in by_package.values():
        variable, *others = sorted(variables, key=lambda each: not each.target)
        user = f"the target {variable.target}" if variable.target else "an include path"
        also = f", like {' and '.join(other.name for other in others[:3])}" if others else ""
        message = f"CMake stops: {variable.name} is NOTFOUND{also}, and {user} needs it"
        yield from _report(logged, knowledge, variable, message, Severity.ERROR)


@rule("cmake-notfound", Severity.WARNING)
def notfound_in_cache(logged: LoggedBuild, knowledge: Knowledge) -> Iterator[Finding]:
    """Every cache has NOTFOUND entries. They matter if nothing of a wanted feature was found."""
    if logged.log.not_found or not logged.log.cache:
        return
    paths = [
        (name, entry, set(words_in(name)))
        for name, entry in logged.log.cache.items()
        if entry.kind in ("PATH", "FILEPATH") and entry.value
    ]
    for feature, flag in features_asked(logged, knowledge).items():
        wanted = knowledge.libraries.named(f"lib{feature}")
        names = {feature}
        if wanted and wanted.feature:
            names.update(
                n[3:] for each in knowledge.libraries.of(wanted.feature) for n in each.names
            )
        about = [(name, entry, words) for name, entry, words in paths if words & names]
        if any(not entry.value.endswith("-NOTFOUND") for _, entry, _ in about):
            continue
        # A package's _DIR is NOTFOUND whenever a Find module, not its own config, located it.
        lacking = [(name, entry) for name, entry, words in about if words & (_ROLES - {"dir"})]
        lacking.sort(key=lambda pair: not known_fix(logged, pair[0], knowledge))
        for name, entry in lacking[:1]:
            message = f"{flag.name} is on, but CMake found nothing for it: {name} is NOTFOUND"
            yield from _report(logged, knowledge, NotFound(name, entry.line), message, None)


def _subject(variable: NotFound) -> list[str]:
    return [word for word in words_in(variable.name) if word not in _ROLES]


def _report(
    logged: LoggedBuild,
    knowledge: Knowledge,
    variable: NotFound,
    message: str,
    severity: Severity | None,
) -> list[Finding]:
    words = _subject(variable)
    library = next(filter(None, (knowledge.libraries.named(f"lib{w}") for w in words[::-1])), None)
    fix = known_fix(logged, variable.name, knowledge) or (
        "Add its package to the host (in Spack, link) dependencies, "
        f"or pass -D{variable.name}=<path>"
        + (f"; without a driver it is in {library.stubs}" if library and library.stubs else "")
    )
    searches = [search for word in words[:3] for search in asking_for(word, library)]
    finding = Finding(message, variable.line.at, fix, severity=severity)
    return blame(logged, finding, variable.line, *searches, configuring)
