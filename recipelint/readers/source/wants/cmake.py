"""Follows a CMake project's `if`s, includes and subfolders as far as its options decide them."""

import posixpath
import re
from collections.abc import Iterator

from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of, any_of, opaque
from recipelint.model.meanings import State, Tool, meaning_of
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want, Wants, built_for, option_is_on
from recipelint.readers.source.cmake_syntax import Command, commands
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.modules import pkg_config_wants

_TOP = "CMakeLists.txt"
_LANGUAGES = {"C": "c", "CXX": "cxx", "Fortran": "fortran", "CUDA": "cuda"}
_SYSTEMS = {"WIN32": "win", "MSVC": "win", "APPLE": "osx", "LINUX": "linux"}
_SYSTEM_NAMES = {"Windows": "win", "Darwin": "osx", "Linux": "linux"}
_ELSEWHERE = ("ANDROID", "EMSCRIPTEN", "IOS", "CYGWIN", "MINGW")
_OWN_FOLDER = re.compile(r"^\$\{(?:CMAKE|PROJECT)_(?:CURRENT_)?(?:SOURCE|LIST)_DIR\}/")
_VERSION = re.compile(r"\d+(?:\.\d+)*")
_MOST_TESTS = 24


def read(tree: Tree) -> Wants | None:
    if _TOP not in tree.texts:
        return None
    project = _Project(tree)
    project.follow(_TOP, ALWAYS)
    return project.found


def _constant(word: str) -> Condition | None:
    spelt = meaning_of(f"-DX={word}", Tool.CMAKE).spelt
    return ALWAYS if spelt is State.ON else NEVER if spelt is State.OFF else None


def _split(words: list[str], separator: str) -> Iterator[list[str]]:
    while separator in words:
        index = words.index(separator)
        yield words[:index]
        words = words[index + 1 :]
    yield words


class _Project:
    def __init__(self, tree: Tree) -> None:
        self.found = Wants()
        self._tree = tree
        self._followed: set[str] = set()
        self._modules = {posixpath.basename(path): path for path in tree.texts}
        #: When each variable that the project itself sets is true.
        self._set: dict[str, Condition] = {}

    def follow(self, path: str, when: Condition) -> None:
        if path in self._followed or path not in self._tree.texts:
            return
        self._followed.add(path)
        # For each open block, the condition around it and what is left for its later branches.
        blocks: list[tuple[Condition, Condition]] = []
        goes_on = ALWAYS
        for command in commands(self._tree.texts[path]):
            name, at = command.name, self._tree.place(path, command.offset)
            if name in ("if", "foreach", "while", "function", "macro", "block"):
                blocks.append((when, when))
            if name in ("if", "elseif", "else") and blocks:
                outer, left = blocks[-1]
                holds = ALWAYS if name == "else" else self._test(command, at)
                when, blocks[-1] = left & holds, (outer, left & ~holds)
            elif name in ("foreach", "while", "function", "macro"):
                when &= opaque(f"{at} runs")
            elif name.startswith("end") and blocks:
                when = blocks.pop()[0]
            elif name == "return":
                goes_on &= ~when
            elif command.arguments and (now := when & goes_on) is not NEVER:
                is_plain = len(now.axes) <= _MOST_TESTS
                self._take(command, path, at, now if is_plain else opaque(f"{at} runs"))
            self._tree.spend(len(when.axes) + len(goes_on.axes))

    def _test(self, command: Command, at: Place) -> Condition:
        words = command.arguments
        # Brackets are not among the words, and only without them is the order plain.
        if ("AND" in words and "OR" in words) or command.has_brackets:
            return opaque(f"the test at {at}")
        joined = all_of if "AND" in words else any_of
        return joined(
            self._term(each, at) for each in _split(words, "AND" if "AND" in words else "OR")
        )

    def _term(self, words: list[str], at: Place) -> Condition:
        match [word.removeprefix("${").removesuffix("}") for word in words]:
            case ["NOT", *rest] if rest[:1] != ["NOT"]:
                return ~self._term(rest, at)
            case ["CMAKE_SYSTEM_NAME", "STREQUAL" | "MATCHES", name] if name in _SYSTEM_NAMES:
                return built_for(_SYSTEM_NAMES[name])
            case ["UNIX"]:
                return ~built_for("win")
            case [name] if name in _SYSTEMS:
                return built_for(_SYSTEMS[name])
            case [name] if name in _ELSEWHERE:
                return NEVER
            case [name] if name.isidentifier() or name.isdigit():
                constant = _constant(name)
                return (
                    self._set.get(name, option_is_on(f"-D{name}")) if constant is None else constant
                )
        return opaque(f"{' '.join(words)[:80]} at {at}")

    def _take(self, command: Command, path: str, at: Place, when: Condition) -> None:
        name, (first, *rest) = command.name, command.arguments
        if name == "option" or (name == "set" and "CACHE" in rest and "FORCE" not in rest):
            default = _constant((rest[1:] or ["OFF"])[0] if name == "option" else rest[0])
            if default is not None:
                is_sure = when is ALWAYS or default is NEVER
                self.found.defaults.setdefault(
                    f"-D{first}", default if is_sure else opaque(str(at))
                )
        elif name in ("set", "cmake_dependent_option"):
            value = _constant(rest[0]) if rest and name == "set" else None
            old = self._set.get(first, option_is_on(f"-D{first}"))
            is_plain = value is not None and len(old.axes) <= _MOST_TESTS
            new = (when & value) | (~when & old) if value is not None and is_plain else None
            self._set[first] = opaque(f"{first} at {at}") if new is None else new
        elif name in ("include", "add_subdirectory"):
            self._enter(name, first, path, when)
        else:
            self.found.wants += self._wants(command, at, when)

    def _enter(self, name: str, given: str, path: str, when: Condition) -> None:
        if given == "CTest":
            self.found.defaults.setdefault("-DBUILD_TESTING", ALWAYS)
        beside = posixpath.join(posixpath.dirname(path), _OWN_FOLDER.sub("", given))
        if name == "add_subdirectory":
            self.follow(posixpath.normpath(f"{beside}/{_TOP}"), when)
        elif not given.startswith("Find"):
            self.follow(self._modules.get(f"{given}.cmake", posixpath.normpath(beside)), when)

    def _wants(self, command: Command, at: Place, when: Condition) -> Iterator[Want]:
        name, (first, *rest) = command.name, command.arguments
        if name == "find_package" and "$" not in first:
            version = _VERSION.fullmatch(rest[0].partition("...")[0]) if rest else None
            yield Want(
                Sought.CMAKE, first, at, when, "REQUIRED" in rest, version[0] if version else ""
            )
        elif name == "pkg_check_modules":
            named = " ".join(word for word in rest if not re.fullmatch(r"[A-Z_]{5,}", word))
            yield from pkg_config_wants(named, at, when, "REQUIRED" in rest)
        elif name in ("project", "enable_language") and "OPTIONAL" not in rest:
            words = rest if name == "project" else command.arguments
            named_any = any(
                w in _LANGUAGES or w in ("NONE", "LANGUAGES") or "$" in w for w in words
            )
            implied = ["C", "CXX"] if name == "project" and not named_any else []
            for word in (*implied, *filter(_LANGUAGES.__contains__, words)):
                yield Want(Sought.LANGUAGE, _LANGUAGES[word], at, when)
        elif name == "cmake_minimum_required" and (versions := _VERSION.findall(" ".join(rest))):
            yield Want(Sought.PROGRAM, "cmake", at, when, oldest=versions[0])
            if when is ALWAYS and not self.found.policy:
                self.found.policy = versions[-1], at
