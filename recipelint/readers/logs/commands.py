"""The configure, CMake and Meson command lines that a log shows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.places import Gap
from recipelint.model.stops import Line
from recipelint.model.text import Text
from recipelint.readers.logs.facts import Kept

MAX_CALLS = 20
MAX_ARGUMENTS = 2_000

# The shell's trace, config.log's head, and Spack's echo.
_ECHO = re.compile(r"(?:\++|\s*\$|==>(?: \[[\d:.-]+\])?) (?=\S)")
_PROGRAM = re.compile(r"""(?:^|[\s/'"])(configure[\w.-]*|cmake|meson)['"]?(?:\s|$)""")
_LAUNCHER = re.compile(r"(?:\S*/)?(?:env|time|exec|(?:ba|da)?sh|python[\d.]*)|\w+=.*", re.DOTALL)
_OTHER_JOBS = re.compile(r"-[EP]|--(?:build|install|version|help.*|find-package|internal)")
_MESON_JOBS = frozenset({"compile", "install", "test", "introspect", "dist", "subprojects", "wrap"})
_QUOTED = re.compile(r"""'([^']*)'|"([^"]*)"|\\(.)""")
_WORD = re.compile(r"""(?:'[^']*'|"[^"]*"|\\.|\S)++""")


class Commands:
    phrases = (
        b"/configure",
        b" configure ",
        b"cmake ",
        b"cmake'",
        b"meson ",
        b"meson'",
        b"Build Options:",
    )
    wants_next = False

    def __init__(self, gaps: list[Gap]) -> None:
        self.calls: Kept[Call] = Kept("configuring commands", MAX_CALLS, gaps)

    def feed(self, line: Line) -> None:
        text = line.text
        if text.startswith("Build Options: "):
            self._add(Tool.MESON, words_of(text[15:]), line)
        elif (echo := _ECHO.match(text)) and _PROGRAM.search(text[:2000]):
            words = words_of(text[echo.end() :])
            start = next((i for i, w in enumerate(words) if not _LAUNCHER.fullmatch(w)), None)
            if start is not None and (tool := _tool(words[start], words[start + 1 :])):
                self._add(tool, words[start + 1 :], line)

    def _add(self, tool: Tool, words: list[str], line: Line) -> None:
        texts = tuple(_joined(words))
        flags = tuple(Flag(Text(text), line.at, tool=tool) for text in texts)
        self.calls.add((tool, texts), Call(tool, line.at, flags), line.at)


def words_of(text: str) -> list[str]:
    """As a shell splits them. shlex takes seconds over a line of the greatest length."""
    return [_QUOTED.sub(_unquoted, word) for word in _WORD.findall(text)[:MAX_ARGUMENTS]]


def _unquoted(found: re.Match[str]) -> str:
    return found[found.lastindex or 0]


def _tool(program: str, arguments: list[str]) -> Tool | None:
    name = program.rpartition("/")[2]
    if not _PROGRAM.fullmatch(name) or any(map(_OTHER_JOBS.fullmatch, arguments)):
        return None
    if name.startswith("configure"):
        # That pair is how one configure calls the next.
        nested = "--disable-option-checking" in arguments and "--cache-file=/dev/null" in arguments
        return None if nested else Tool.CONFIGURE
    if name.startswith("cmake"):
        return Tool.CMAKE
    return None if _MESON_JOBS.intersection(arguments[:1]) else Tool.MESON


def _joined(words: list[str]) -> Iterator[str]:
    rest = iter(words)
    for word in rest:
        yield word + next(rest, "") if word == "-D" else word
