"""The options and cache variables that a CMake project declares, and the variables it reads."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from recipelint.model.places import Gap, Place
from recipelint.model.source import Declared
from recipelint.readers.source.cmake_syntax import Command, commands
from recipelint.readers.source.templates import Templates, parameter, products, split_names
from recipelint.readers.source.tree import Tree

FILES = r"CMakeLists\.txt|.*\.cmake|(?!(GNU)?[Mm]akefile\.|configure\.).*\.(in|cmakein)"

_SCRIPTS = r"CMakeLists\.txt|.*\.cmake"
_WORD = re.compile(r"\w+")
_IN_TEMPLATE = re.compile(r"(?:@|\$\{|cmakedefine(?:01)? +)(\w+)")
_VARIABLE = re.compile(r"\$\{(\w*)\}")
_NAME = re.compile(r"[\w${}.+-]+")
_INDIRECT = re.compile(r"\$\{(\w*\$\{\w+\}[\w${}]{0,100}?)\}")
_DECLARING = frozenset(
    {"option", "cmake_dependent_option", "find_file", "find_library", "find_path", "find_program"}
)
_FETCHING = frozenset({"fetchcontent_makeavailable", "fetchcontent_populate", "cpmaddpackage"})
_WRITING = frozenset({"string", "list", "file", "math", "execute_process", "separate_arguments"})
_SHIPPED_WITH_CMAKE = re.compile(
    r"(Check|CMake|CTest|CPack|Find|Test|Use|Write|Install|Select|Add|Get|Fortran|Generate).*"
    r"|GNUInstallDirs|FetchContent|External.*|FeatureSummary|GoogleTest|ProcessorCount"
    r"|BundleUtilities|Documentation|Dart"
)


def read_cmake(tree: Tree) -> Declared | None:
    if next(tree.named(r"CMakeLists\.txt"), None) is None:
        return None
    return _Project(tree).declared()


class _Project:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._templates = Templates(tree.spend)
        #: By owner and template: each declaration, and each computed name that is read.
        self._declarations: dict[tuple[str, str], Place] = {}
        self._lookups: dict[tuple[str, str], Place] = {}
        self._words: set[str] = set()
        self._uses: set[str] = set()
        self._gaps: list[Gap] = []
        self._modules = {posixpath.basename(path).lower() for path in tree.texts}
        everything = [text for _, text in tree.named(_SCRIPTS)]
        # Commands are paid for ahead, so that far too many are refused at once.
        tree.spend(4 * sum(text.count("(") for text in everything))
        self._functions = {name.lower() for name in _first_words("function|macro", everything)}
        self._projects = _few(
            ["*" if "$" in name else name for name in _first_words("project", everything)]
        )
        self._owner = ""
        self._values: dict[str, list[str]] = {}
        self._outer: list[tuple[str, dict[str, list[str]]]] = []

    def declared(self) -> Declared:
        for path, text in self._tree.named(_SCRIPTS):
            self._owner, self._values, self._outer = "", {}, []
            for command in commands(text):
                self._take(path, command)
        for _, text in self._tree.named(r".*\.(in|cmakein|cmake)"):
            self._words.update(_IN_TEMPLATE.findall(text))
        options, computed = split_names(self._expanded(self._declarations))
        looked_up, guessed = split_names(self._expanded(self._lookups))
        # `if(${x})` mostly tests a value; only a name with some text of its own tells anything.
        computed |= {name: at for name, at in guessed.items() if len(name.strip("-D*_")) > 2}
        return Declared(
            options,
            frozenset(f"-D{word}" for word in self._words).union(looked_up),
            computed,
            frozenset(self._uses.difference(self._projects)),
            (*self._tree.gaps, *self._gaps),
        )

    def _expanded(self, templates: dict[tuple[str, str], Place]) -> Iterator[tuple[str, Place]]:
        for (owner, template), at in templates.items():
            yield from self._templates.names(owner, f"-D{template}", at)

    def _take(self, path: str, command: Command) -> None:
        name, arguments = command.name, command.arguments
        if name in ("endfunction", "endmacro") and self._outer:
            self._owner, self._values = self._outer.pop()
        self._tree.spend(len(arguments))
        if not arguments:
            return
        at = self._tree.place(path, command.offset)
        self._note_reads(command, at)
        if name in _DECLARING or (name == "set" and "CACHE" in arguments):
            if "INTERNAL" not in arguments:
                self._keep(self._declarations, arguments[0], at)
        elif name in ("function", "macro"):
            self._outer.append((self._owner, self._values))
            self._owner = arguments[0].lower()
            self._values = {each: [parameter(i)] for i, each in enumerate(arguments[1:])}
        elif name in ("set", "foreach") or name in _WRITING:
            self._assign(name, arguments)
        elif name in self._functions:
            values = [self._choices(argument) for argument in arguments[:6]]
            self._templates.add_call(self._owner, name, values, at)
            self._forget(arguments)
        elif reason := self._outside(path, name, arguments[0]):
            self._gaps.append(Gap(reason, at))

    def _note_reads(self, command: Command, at: Place) -> None:
        text = " ".join(command.arguments)
        # A message or a help text may well name an option that no longer exists, or never did.
        prose = set(_prose(command))
        code = " ".join(each for each in command.arguments if each not in prose) if prose else text
        self._words.update(_WORD.findall(code), *map(_VARIABLE.findall, prose))
        if command.name in ("if", "elseif"):
            self._words.update(filter(_NAME.fullmatch, command.arguments))
        if "${" not in text:
            return
        names = _INDIRECT.findall(text)
        if command.name in ("if", "elseif"):
            names += [argument for argument in command.arguments if "${" in argument]
        for name in names:
            if _NAME.fullmatch(name):
                self._keep(self._lookups, name, at)

    def _keep(self, templates: dict[tuple[str, str], Place], name: str, at: Place) -> None:
        for choice in self._choices(name):
            templates.setdefault((self._owner, choice), at)

    def _assign(self, name: str, arguments: list[str]) -> None:
        """A variable keeps every value that it is ever given, and a list each of its items."""
        if name == "list" and arguments[0] == "APPEND" and len(arguments) > 1:
            name, arguments = "set", arguments[1:]
        if name == "string" and arguments[0] == "TOUPPER" and len(arguments) == 3:
            choices = self._choices(arguments[1])
            self._values[arguments[2]] = ["*" if "\0" in c else c.upper() for c in choices]
        elif name == "foreach":
            target, *items = arguments
            if items[:2] == ["IN", "LISTS"]:
                items = [f"${{{item}}}" for item in items[2:]]
            self._values[target] = ["*"] if "RANGE" in items else self._all_choices(items)
        elif name == "set":
            before = self._values.get(arguments[0], [])
            self._tree.spend(len(before) // 20)
            self._values[arguments[0]] = _few([*before, *self._all_choices(arguments[1:])])
        else:
            self._forget(arguments)

    def _forget(self, arguments: list[str]) -> None:
        for argument in arguments:
            if argument in self._values:
                self._values[argument] = _few([*self._values[argument], "*"])

    def _all_choices(self, items: list[str]) -> list[str]:
        if len(items) > 200:
            return ["*"]
        return _few([c for item in items for part in item.split(";") for c in self._choices(part)])

    def _choices(self, argument: str) -> list[str]:
        if len(argument) > 200 or not _NAME.fullmatch(argument):
            return ["*"]
        if "$" not in argument:
            return [argument]
        pieces = _VARIABLE.split(argument)
        if any("$" in piece for piece in pieces):
            return ["*"]
        names = products(self._value(piece) if i % 2 else [piece] for i, piece in enumerate(pieces))
        self._tree.spend(3 + len(names) * len(pieces) // 3)
        return names

    def _value(self, variable: str) -> list[str]:
        if variable in ("PROJECT_NAME", "CMAKE_PROJECT_NAME") and variable not in self._values:
            return self._projects
        return self._values.get(variable, ["*"])

    def _outside(self, path: str, name: str, first: str) -> str:
        """Why options may be declared by something that this command brings in."""
        if name in ("find_package", "find_dependency"):
            self._uses.add(first)
        elif name in _FETCHING:
            return f"{first} is fetched when CMake runs"
        elif name == "include" and re.fullmatch(r"\w+", first):
            self._uses.add(first)
            is_ours = f"{first.lower()}.cmake" in self._modules
            if not is_ours and not _SHIPPED_WITH_CMAKE.fullmatch(first):
                return f"the module {first} is not in the source"
        elif name == "add_subdirectory" and path.endswith(".txt") and not self._owner:
            folder = re.sub(r"^\$\{CMAKE_CURRENT_(SOURCE|LIST)_DIR\}/", "", first)
            top, from_top = re.subn(r"^\$\{(CMAKE|PROJECT)_SOURCE_DIR\}/", "", folder)
            if "$" not in top and not self._tree.has_folder("" if from_top else path, top):
                return f"the subproject {top} is not there"
        return ""


def _prose(command: Command) -> list[str]:
    arguments = command.arguments
    if command.name == "message":
        return arguments
    if command.name in ("option", "cmake_dependent_option"):
        return arguments[1:2]
    is_cached = command.name == "set" and "CACHE" in arguments
    return arguments[arguments.index("CACHE") + 2 :][:1] if is_cached else []


def _first_words(names: str, texts: list[str]) -> Iterator[str]:
    pattern = re.compile(
        rf'^[ \t]*(?:{names})[ \t]*\(\s*"?([^\s")]+)', re.MULTILINE | re.IGNORECASE
    )
    return (word for text in texts for word in pattern.findall(text))


def _few(values: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(values))
    return distinct if len(distinct) <= 200 else ["*"]
