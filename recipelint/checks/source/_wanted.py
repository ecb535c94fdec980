"""What the source wants of one build, under that build's own flags."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, structs

from recipelint.checks.source._flags import Flags
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of
from recipelint.model.flags import Call
from recipelint.model.invocations import Invocation
from recipelint.model.source import SourcedBuild
from recipelint.model.source_folders import TOP, paths_of_call, paths_of_command, project_among
from recipelint.model.wants import Sought, System, Want, Wants, built_for


class Used(Struct, frozen=True):
    system: System
    wants: Wants
    when: Condition
    #: None if its flags are not known.
    call: Call | None = None


def systems_of(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Used]:
    """The projects of the source that it builds, each with its build system."""
    build, wants = sourced.build, sourced.source.wants
    for call in build.calls:
        system = System(call.tool)
        if found := wants.get((system, folder_of(call, sourced) or "")):
            yield Used(system, found, call.when, call)
    signs = knowledge.upstream.table("systems")
    for system in map(System, signs):
        names = signs.texts(system)
        if build.variant:
            runs = [each for each in build.commands if Invocation(each).program in names]
            folders = {_folder(system, paths_of_command(each), sourced) for each in runs}
            when = ALWAYS
        else:
            folders = {sourced.folders.get(system, TOP)}
            when = any_of(each.when for each in build.dependencies if each.name in names)
        for folder in sorted(filter(None, folders)) if when is not NEVER else ():
            if found := wants.get((system, folder)):
                yield Used(system, found, when)
                started = (s for s in found.starts if (s, folder) in wants and not build.calls)
                yield from (Used(each, wants[each, folder], when) for each in started)


def folder_of(call: Call, sourced: SourcedBuild) -> str | None:
    """That of the project which it configures; None if that is not known."""
    system, build = System(call.tool), sourced.build
    if system in sourced.folders:
        return sourced.folders[system]
    paths = paths_of_call(call, build)
    others = (paths_of_call(each, build) for each in build.calls if each.tool is call.tool)
    # Beside a call for the top, one for a folder that is not there builds another source.
    if build.variant and TOP not in paths and any(TOP in each for each in others):
        return project_among(paths, sourced.source.projects.get(system, ()))
    return _folder(system, paths, sourced)


def _folder(system: System, paths: Sequence[str], sourced: SourcedBuild) -> str | None:
    """A folder that the source does not have may be the one that it is unpacked into."""
    projects = sourced.source.projects
    if system not in projects:
        return TOP
    if found := project_among(paths, projects[system]):
        return found
    below = {folder for each in projects.values() for folder in each} - {TOP}
    return None if project_among(paths, below) else TOP


def wanted(
    sourced: SourcedBuild, knowledge: Knowledge, by_default: bool = False
) -> Iterator[tuple[Want, Used]]:
    """Each want has its condition in the recipe's own terms.

    With `by_default`, only for calls with an unread file of settings, as if that set nothing.
    """
    build = sourced.build
    for used in systems_of(sourced, knowledge):
        flags = Flags(build, used.call, used.wants, knowledge)
        if by_default and not flags.ignore_files():
            continue
        for want in dict.fromkeys(_with_libraries(used.wants, knowledge)):
            when = used.when & flags.resolved(want.when) & ~flags.passes(want.unless)
            if when is not NEVER and not _is_the_project(want, build):
                yield structs.replace(want, when=when & ~_patched_out(want, build)), used


def _patched_out(want: Want, build: Build) -> Condition:
    """When a patch to its file removes a line that names it."""
    file = want.at.path.rpartition("/")[2]
    patches = [each for each in build.patches if each.text and file in each.text]
    name = re.escape(want.name.removeprefix("-l"))
    removed = rf"(?im)^-(?!--).*(?<![\w-]){name}(?![\w-])"
    return any_of(each.when for each in patches if re.search(removed, each.text or ""))


def _of_components(want: Want, knowledge: Knowledge) -> Iterator[Want]:
    known = knowledge.upstream.table("components")
    for part in want.components if want.name in known else ():
        if name := known.table(want.name).text(part.partition(".")[0], ""):
            yield Want(Sought.PACKAGE, name, want.at, want.when, want.is_required)


def _is_the_project(want: Want, build: Build) -> bool:
    """Its examples and tests look for the project itself."""
    return want.name.lower().replace("_", "-") in (build.name, build.name.removeprefix("lib"))


def _with_libraries(wants: Wants, knowledge: Knowledge) -> Iterator[Want]:
    crates, names = knowledge.upstream.table("crates"), {want.name for want in wants.wants}
    for want in wants.wants:
        if want.sought is not Sought.CRATE:
            yield want
            yield from _of_components(want, knowledge)
        elif (
            want.name in crates
            and (crate := crates.table(want.name)).text("unless", "") not in names
        ):
            when = built_for(crate.text("only_on")) if "only_on" in crate else ALWAYS
            yield from (Want(Sought.PROGRAM, each, want.at, when) for each in crate.texts("runs"))
            if "module" in crate:
                yield Want(Sought.PKG_CONFIG, crate.text("module"), want.at, when)
