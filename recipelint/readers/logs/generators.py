"""What CMake and Meson printed, and `CMakeCache.txt`."""

from __future__ import annotations

import re
from collections.abc import Callable

from recipelint.model.flags import Tool
from recipelint.model.logs import CacheEntry, NotFound, Rejected
from recipelint.model.places import Gap
from recipelint.model.stops import Line
from recipelint.readers.logs.facts import MAX_ENTRIES, MAX_FAULTS, MAX_MESSAGE, Kept, Verdicts
from recipelint.readers.logs.lines import quoted
from recipelint.readers.logs.remarks import given_up, path_in, summarised

#: Lines that may pass inside one of CMake's lists without belonging to it.
_PATIENCE = 4
_STATUS_LINE = 1 / 128

MAX_REMARKS = 20_000
_STARTS = ("compiler identification is", "The Meson build system")
_ENDS = ("-- Configuring done", "-- Configuring incomplete", "User defined options", "Found ninja")

_NO_COMPILER = re.compile(r"-- Looking for an? (\w+) compiler - NOTFOUND")
_VARIABLE = re.compile(r"[\w.+/-]{1,500}(?: \(ADVANCED\))?")
_USER = re.compile(r'linked by target "([^"]*)"|used as include directory')
_ENTRY = re.compile(r'"?([\w.+-]{1,200})"?:([A-Z]+)=(.*)')
_PACKAGE = re.compile(
    r"-- (?:(Could NOT find)|Found) ([\w+-]{1,60})"
    r"|(?:Run-time dependency|Dependency|Library) ([\w.+-]{1,60}) found: (?:(NO)|YES)"
)
#: In config mode. A long name is wrapped to the next line.
_NO_CONFIG = re.compile(
    r"Could not find a (?:package configuration file provided by|configuration file for package)"
)
_CONFIG_NAME = re.compile(r'"([\w.+-]{1,60})"')
#: CMake passes on the words of pkgconf and pkg-config.
_MODULE = re.compile(
    r"-- +(?:Package '([\w.+-]{1,60})'(?:, required by 'virtual:world',)? not found"
    r"|No package '([\w.+-]{1,60})' found|Found (?P<found>[\w.+-]{1,60}), version )"
)
_MESON_UNKNOWN = re.compile(r'(ERROR|WARNING): (?:In subproject \S+ )?Unknown options?: "([^"]*)"')


class Generators:
    phrases = (
        b"NOTFOUND.",
        b"-specified var",
        b"NOT find",
        b"not find a ",
        b"-- Found",
        b"--   ",
        b" found: ",
        b"Unknown opt",
    )

    def __init__(self, rejected: Kept[Rejected], verdicts: Verdicts, gaps: list[Gap]) -> None:
        self._rejected = rejected
        self._verdicts = verdicts
        self._list: Callable[[str, Line], bool] | None = None
        self._patience = 0.0
        self._variable: Line | None = None
        self.not_found: Kept[NotFound] = Kept("NOTFOUND variables", MAX_FAULTS, gaps)

    @property
    def wants_next(self) -> bool:
        return self._list is not None

    def feed(self, line: Line) -> None:
        text = line.text[:MAX_MESSAGE].strip()
        if "but they are set to NOTFOUND" in text:
            self._list, self._patience = self._not_found, _PATIENCE
        elif "Manually-specified variables were not used" in text:
            self._list, self._patience = self._unused, 2
        elif found := _NO_CONFIG.match(text):
            if not self._no_config(text[found.end() :].strip(), line):
                self._list, self._patience = self._wrapped_name, 1
        elif found := _MODULE.match(text):
            self._verdicts.note(found[found.lastindex or 0], bool(found["found"]), False, line)
        elif found := _PACKAGE.match(text):
            missing = found[1] or found[4]
            path = "" if missing else path_in(text[found.end() :])
            self._verdicts.note(found[2] or found[3], not missing, False, line, path)
        elif "Unknown opt" in text and (found := _MESON_UNKNOWN.search(text)):
            for name in found[2].split(", "):
                fact = Rejected(Tool.MESON, f"-D{name}", quoted(line), found[1] == "ERROR")
                self._rejected.add(fact.key, fact, line.at)
        elif self._list and not self._list(text, line):
            # The list is on standard error, and status lines may be mixed into it.
            self._patience -= _STATUS_LINE if text.startswith("-- ") else 1
            if self._patience <= 0:
                self._list = self._variable = None

    def _no_config(self, text: str, line: Line) -> bool:
        if name := _CONFIG_NAME.match(text):
            self._verdicts.note(name[1], False, False, line)
        return bool(name)

    def _wrapped_name(self, text: str, line: Line) -> bool:
        self._no_config(text, Line(f"Could not find a configuration file for {text}", line.at))
        return False

    def _not_found(self, text: str, line: Line) -> bool:
        if _VARIABLE.fullmatch(text):
            self._variable = quoted(line)
        elif self._variable and (user := _USER.match(text)):
            # An include folder is shown as a path below the source folder.
            name = self._variable.text.split()[0].rpartition("/")[2]
            evidence = quoted(Line(f"{name} is NOTFOUND, and {text}", self._variable.at))
            self.not_found.add(name, NotFound(name, evidence, (user[1] or "")[:200]), line.at)
        else:
            return False
        self._patience = _PATIENCE
        return True

    def _unused(self, text: str, line: Line) -> bool:
        if not (text and line.text.startswith("  ") and _VARIABLE.fullmatch(text)):
            return False
        evidence = Line(f"Manually-specified variables were not used: {text}", line.at)
        self._rejected.add(f"-D{text}", Rejected(Tool.CMAKE, f"-D{text}", evidence), line.at)
        self._patience = 1
        return True


class Remarks:
    """The project's own messages while CMake or Meson configures it."""

    phrases = tuple(start.encode() for start in _STARTS)

    def __init__(self, verdicts: Verdicts, gaps: list[Gap]) -> None:
        self._verdicts = verdicts
        self._gaps = gaps
        self._left = MAX_REMARKS
        self._is_open = False

    @property
    def wants_next(self) -> bool:
        return self._is_open and self._left > 0

    def feed(self, line: Line) -> None:
        text = line.text[:300].strip()
        if any(start in text for start in _STARTS) or text.startswith(_ENDS):
            self._is_open = not text.startswith(_ENDS)
        elif self.wants_next:
            self._left -= 1
            if not self._left:
                reason = f"more lines from CMake or Meson than the limit of {MAX_REMARKS:,}"
                self._gaps.append(
                    Gap(f"{reason}; the project's remarks were not all read", line.at)
                )
            if found := _NO_COMPILER.match(text):
                self._verdicts.note(found[1], False, False, line)
            for name, on in summarised(text):
                self._verdicts.note(name, on, True, line)
            for name in given_up(text.removeprefix("-- ")):
                self._verdicts.note(name, False, True, line)


class Cache:
    phrases = (b"CMakeCache file",)

    def __init__(self, path: str, gaps: list[Gap]) -> None:
        self.wants_next = "CMakeCache" in path.rpartition("/")[2]
        self.entries: Kept[CacheEntry] = Kept("cache entries", MAX_ENTRIES, gaps)
        self._strays = 0

    def feed(self, line: Line) -> None:
        text = line.text[:MAX_MESSAGE]
        if text.endswith("This is the CMakeCache file."):
            self.wants_next, self._strays = True, 0
        elif not self.wants_next or not text or text.startswith(("#", "//")):
            return
        elif found := _ENTRY.match(text):
            self._strays = 0
            name, kind, value = found.groups()
            if kind not in ("INTERNAL", "STATIC") and len(value) < 1000:
                self.entries.add(name, CacheEntry(kind, value, quoted(line)), line.at)
        else:
            self._strays += 1
            self.wants_next = self._strays < _PATIENCE
