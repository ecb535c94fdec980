"""The folders that CMake and Meson configure, and those that later commands build in."""

import posixpath
import re
from collections.abc import Iterable

from recipelint.model.flags import Tool
from recipelint.model.invocations import Invocation, slashed
from recipelint.model.text import Text

_ANCHORED = re.compile(r"[$/~]|\w:")
_NOT_BUILDING = ("--version", "--help", "-t", "-f", "--file", "--preset")


def configured_by(each: Invocation) -> set[str] | None:
    """Each folder that it may make a build folder of; None if that could be any."""
    call = each.command.call
    if not call or each.program not in (Tool.CMAKE, Tool.MESON):
        return None
    if call.unknown_flags or each.mentions(["--preset"]):
        return None
    if call.tool is Tool.CMAKE:
        named = [setting.value for setting in each.every(["-B"])]
        return _resolved(each, named or [Text(".")])
    # Meson takes its two folders in either order, and the working one for one that is left out.
    operands = [word.text for word in each.command.arguments if not word.marked.startswith("-")]
    has_name = any(re.match(r"\w", str(word)) and str(word) != "setup" for word in operands[:2])
    return _resolved(each, operands if has_name else [*operands, Text(".")])


def built_in(each: Invocation) -> str | None:
    """The folder that it builds, tests or installs in; None for other commands."""
    words = each.words
    if any(word.startswith(_NOT_BUILDING) for word in words) or len(words) < len(
        each.command.arguments
    ):
        return None
    if each.program == Tool.CMAKE and words[:1] in (("--build",), ("--install",)):
        named = [word.text for word in each.command.arguments[1:2] if word.marked[:1] != "-"]
    elif each.program in ("ninja", "make") or (
        each.program == Tool.MESON and words[:1] in (("compile",), ("install",))
    ):
        named = [setting.value for setting in each.every(["-C", "--directory"])]
        named = named or ([] if each.has_unknown_options else [Text(".")])
    elif each.program == "ctest" and not each.mentions(["-S", "-D", "--build-and-test"]):
        named = [setting.value for setting in each.every(["--test-dir"])] or [Text(".")]
    else:
        return None
    found = _resolved(each, named) if len(named) == 1 else None
    return found.pop() if found else None


def lies_in(folder: str, others: Iterable[str]) -> bool:
    return any(f"{folder}/".lower().startswith(f"{other}/".lower()) for other in others)


def _resolved(each: Invocation, paths: list[Text]) -> set[str] | None:
    here = each.command.folder
    if here.has_hole or any(path.has_hole for path in paths):
        return None
    named = (slashed(str(path)) for path in paths)
    whole = (path if _ANCHORED.match(path) else f"{slashed(str(here))}/{path}" for path in named)
    return set(map(posixpath.normpath, whole))
