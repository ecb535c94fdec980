"""What the source wants of one build, under that build's own flags."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from recipelint.knowledge import Knowledge
from recipelint.model.axes import PLATFORM
from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of, one_of, opaque
from recipelint.model.flags import Call, State
from recipelint.model.invocations import Invocation
from recipelint.model.source import SourcedBuild
from recipelint.model.wants import Sought, System, Want, Wants, built_for, resolved

_SPACK_PLATFORMS = {"linux": "linux", "osx": "darwin", "win": "windows"}


class Used(NamedTuple):
    system: System
    wants: Wants
    when: Condition
    #: None if its flags are not known.
    call: Call | None = None


def systems_of(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[Used]:
    """The build systems with which it builds the project at the top of the source."""
    build, wants = sourced.build, sourced.source.wants
    for call in build.calls:
        is_below = any(_names_subproject(str(flag), sourced) for flag in call.flags)
        if (system := System(call.tool)) in wants and not is_below:
            yield Used(system, wants[system], call.when, call)
    signs = knowledge.upstream.table("systems")
    for system in (each for each in map(System, signs) if each in wants):
        names = signs.texts(system)
        if build.variant:
            runs = (each for each in map(Invocation, build.commands) if each.program in names)
            when = ALWAYS if any(_is_at_top(each, sourced) for each in runs) else NEVER
        else:
            when = any_of(each.when for each in build.dependencies if each.name in names)
        if when is not NEVER:
            yield Used(system, wants[system], when)
            started = (each for each in wants[system].starts if each in wants and not build.calls)
            yield from (Used(each, wants[each], when) for each in started)


def _names_subproject(word: str, sourced: SourcedBuild) -> bool:
    path = word.removeprefix("-S").rstrip("/")
    named = (each for each in sourced.source.subprojects if f"/{path}".endswith(f"/{each}"))
    return not path.startswith("-") and any(named)


def _is_at_top(each: Invocation, sourced: SourcedBuild) -> bool:
    """A member of a cargo workspace shares the lock file at its top."""
    words = (str(each.command.folder), *each.operands)
    return each.program == System.CARGO or not any(_names_subproject(w, sourced) for w in words)


def wanted(sourced: SourcedBuild, knowledge: Knowledge) -> Iterator[tuple[Want, Used]]:
    """Each want has its condition in the recipe's own terms."""
    for used in systems_of(sourced, knowledge):
        for want in _with_libraries(used.wants, knowledge):
            when = used.when & resolved(want.when, partial(_meaning, sourced.build, used))
            if when is not NEVER and not _is_the_project(want, sourced.build):
                yield want._replace(when=when), used


def _is_the_project(want: Want, build: Build) -> bool:
    """Its examples and tests look for the project itself."""
    return want.name.lower().replace("_", "-") in (build.name, build.name.removeprefix("lib"))


def _with_libraries(wants: Wants, knowledge: Knowledge) -> Iterator[Want]:
    crates, names = knowledge.upstream.table("crates"), {want.name for want in wants.wants}
    for want in wants.wants:
        if want.sought is not Sought.CRATE:
            yield want
        elif (
            want.name in crates
            and (crate := crates.table(want.name)).text("unless", "") not in names
        ):
            when = built_for(crate.text("only_on")) if "only_on" in crate else ALWAYS
            yield from (Want(Sought.PROGRAM, each, want.at, when) for each in crate.texts("runs"))
            if "module" in crate:
                yield Want(Sought.PKG_CONFIG, crate.text("module"), want.at, when)


def _meaning(build: Build, used: Used, kind: str, name: str) -> Condition | None:
    if kind == "system":
        if build.variant:
            return ALWAYS if build.settings["target_platform"].startswith(name) else NEVER
        return one_of(PLATFORM, [_SPACK_PLATFORMS[name]])
    if used.call is None:
        return None
    settings = used.call.settings(name)
    on = any_of(when for flag, when in settings if flag.state is State.ON)
    unread = any_of(when for flag, when in settings if flag.state is State.UNKNOWN)
    default = used.wants.defaults.get(name, opaque(f"{name} is on by default"))
    absent = used.call.lacks(name)
    hidden = ~absent & ~any_of(when for _, when in settings)
    return on | (absent & default) | ((unread | hidden) & opaque(f"{name} is on"))
