"""A component that the flags make a plugin, and that the package does not have as one."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from recipelint.checks.link import rule
from recipelint.knowledge import Knowledge
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary
from recipelint.model.builds import Build
from recipelint.model.conditions import any_of
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Flag
from recipelint.model.plugins import Fate, Plugins, identifier
from recipelint.model.text import has_hole, show


class _Expected(NamedTuple):
    flag: Flag
    #: Whether configure always builds it once asked. Others may be dropped for good reason.
    is_sure: bool


@rule("plugin-not-built", Severity.ERROR)
def plugin_not_built(built: Built, knowledge: Knowledge) -> Iterator[Finding]:
    known = [knowledge.projects.as_upstream(build) for build in built.builds]
    if not known or not known[0] or not (plugins := known[0][0].plugins):
        return
    globs = known[0][0].core
    core = [b for b in built.binaries if any(fnmatchcase(b.name, glob) for glob in globs)]
    if not core:
        return
    first, *others = (dict(_expected(plugins, each[1])) if each else {} for each in known)
    files = [path for package in built.siblings or (built.package,) for path in package.files]
    # The output that runs the script gets all that it installs, whatever others there are.
    is_whole = built.is_whole or all(build.name == built.package.name for build in built.builds)

    faults: dict[tuple[Flag, Binary | None], list[str]] = {}
    for name, (flag, is_sure) in first.items():
        file = plugins.file.replace("{name}", identifier(name))
        if any(name not in other for other in others) or _holds(files, file):
            continue
        symbol = plugins.symbol.replace("{name}", identifier(name))
        host = next((binary for binary in core if symbol and _defines(binary, symbol)), None)
        if host or (is_sure and is_whole and not _may_drop(built, file)):
            faults.setdefault((flag, host), []).append(name)

    for (flag, host), names in faults.items():
        fate = f"{host.path} has them built in" if host else "the package does not have them"
        example = plugins.file.replace("{name}", identifier(names[0]))
        yield Finding(
            f"with {flag}, {', '.join(names)} should be built as plugins, but {fate}",
            flag.at,
            "See configure's output for the mode that each component got, and whether it was built",
            (Related(f"there is no {example}", host.at if host else built.package.at),),
            built.variants,
        )


def _expected(plugins: Plugins, build: Build) -> Iterator[tuple[str, _Expected]]:
    for call in build.calls:
        for group, asked, wanted in (*plugins.listed(call), *plugins.wanted(build, call)):
            for name in group.names:
                placements = plugins.placements(name, group, build, call)
                made = [p for p in placements if p.fate is Fate.PLUGIN]
                if made and build.space.certain(wanted & any_of(p.when for p in made)):
                    causes = (p.cause for p in made if build.space.possible(p.when))
                    cause = next(causes, None) or asked
                    yield name, _Expected(cause, group.severity is Severity.ERROR)


def _holds(files: list[str], glob: str) -> bool:
    """In any folder, since configure may be told where plugins go."""
    ending, name = re.split(r"[*?/\]]", glob)[-1], glob.rpartition("/")[2]
    return any(fnmatchcase(f"/{path}", f"*/{name}") for path in files if path.endswith(ending))


def _defines(binary: Binary, symbol: str) -> bool:
    return any(f"\0{symbol}\0" in f"\0{group.names}\0" for group in binary.exports)


def _may_drop(built: Built, file: str) -> bool:
    """Whether the script deletes or moves something that could be this plugin or its folder."""
    parts = file.split("/")[-2:]
    return any(
        has_hole(word) or any(fnmatchcase(p, show(word).rstrip("/").split("/")[-1]) for p in parts)
        for build in built.builds
        for word in build.pruned
        if has_hole(word) or parts[0] in word or word.endswith(".so")
    )
