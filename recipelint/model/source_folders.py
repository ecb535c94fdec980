"""Which of a source's projects a recipe builds: the one at the top, or one in a folder."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from recipelint.model.builds import Build
from recipelint.model.flags import Call, Tool
from recipelint.model.invocations import Invocation, slashed
from recipelint.model.shell import Command

TOP = "."
_SOURCE = re.compile(r"^(?:\$SRC_DIR|%SRC_DIR%)(?=/|$)")
_SCRIPT = re.compile(r"(.*)/(?:[cC]onfigure|autogen|bootstrap)[^/]*")
#: The options whose value may be the next word, and could be taken for a folder.
_WITH_VALUE = {
    Tool.CMAKE: re.compile(r"--(?:preset|toolchain|install-prefix)"),
    Tool.MESON: re.compile(r"--(?!wipe|reconfigure|clearcache|vsenv|strip|werror|fatal)[\w-]+"),
}


def paths_of_call(call: Call, build: Build) -> list[str]:
    """Those that may be its project's, the likeliest first."""
    ran = [each for each in build.commands if each.call is call]
    ran = ran or [each for each in build.commands if each.call and each.call.at == call.at]
    command = next(iter(ran), None)
    if command and call.tool is Tool.CONFIGURE:
        scripts = (_SCRIPT.fullmatch(slashed(str(word.text))) for word in command.words[:3])
        return _from(command, [found[1] for found in scripts if found][:1] or [TOP])
    if command and not command.program.startswith(call.tool):
        return paths_of_command(command)
    words = ["", *map(str, call.flags)]
    named = [word[2:] for word in words if word.startswith("-S") and call.tool is Tool.CMAKE]
    takes = _WITH_VALUE.get(call.tool)
    operands = [
        word
        for before, word in pairwise(words)
        if takes and word[:1] != "-" and not takes.fullmatch(before) and "_ARGS" not in word
    ]
    if call.tool is Tool.MESON:
        return _from(command, [*operands, TOP])
    return _from(command, named[-1:] or operands[::-1] or [TOP])


def paths_of_command(command: Command) -> list[str]:
    """For pip and its kin, whose first operands may be a subcommand."""
    operands = Invocation(command).operands
    named = [re.sub(r"\[.*", "", word) for word in operands if "/" in word or word[:1] == "."]
    return _from(command, [*named, TOP])


def paths_of_build(build: Build, programs: Collection[str]) -> Iterator[str]:
    for call in build.calls:
        yield from paths_of_call(call, build)
    for command in build.commands:
        if Invocation(command).program in programs:
            yield from paths_of_command(command)


def _from(command: Command | None, paths: list[str]) -> list[str]:
    here = slashed(str(command.folder)) if command else "$SRC_DIR"
    whole = (p if re.match(r"[$%/{]", p) else f"{here}/{p}" for p in map(slashed, paths))
    return [posixpath.normpath(_SOURCE.sub(".", path)) for path in whole]


def project_among(paths: Sequence[str], projects: Collection[str]) -> str | None:
    """A recipe may unpack the source into a folder, so the end of a path is enough."""
    exact = (path for path in paths if path in projects)
    endings = (
        ending
        for path in paths
        for ending in (path[slash.end() :] for slash in re.finditer("/", path))
        if ending in projects
    )
    return next(exact, None) or next(endings, None)
