"""The commands with which a CMake project asks for something."""

import re
from collections.abc import Iterator

from recipelint.model.conditions import ALWAYS, Condition
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want, Wants, built_for
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.cmake.blocks import Statement
from recipelint.readers.source.wants.cmake.modules import Modules
from recipelint.readers.source.wants.cmake.variables import ROOT, Variables
from recipelint.readers.source.wants.modules import pkg_config_wants
from recipelint.readers.source.wants.searches import Searches

_LANGUAGES = {"C": "c", "CXX": "cxx", "Fortran": "fortran", "CUDA": "cuda"}
_VERSION = re.compile(r"\d+(?:\.\d+)*")
_NAME = re.compile(r"[\w.+-]+")
_BUILDS_IT = re.compile(r"(?im)^[^#\n]*(?:FetchContent|ExternalProject|add_subdirectory)")
_FILES = {"find_library": (Sought.LIBRARY, "-l"), "find_path": (Sought.HEADER, "")}
_FILE_NAME = re.compile(r"\w[\w./+-]*")
_AFTER_NAMES = ("REQUIRED", "HINTS", "PATHS", "PATH_SUFFIXES", "DOC")
_ASKING = ("find_package", "pkg_check_modules", "project", "enable_language")


class Requirements:
    def __init__(self, tree: Tree, variables: Variables, modules: Modules, found: Wants) -> None:
        self._tree = tree
        self._variables = variables
        self._modules = modules
        self._found = found
        self._searches = Searches()
        #: When the project's own copy answers `find_package`, by the name in lower case.
        self._fetched: dict[str, Condition] = {}

    def take(self, each: Statement, arguments: list[str], when: Condition) -> None:
        name, (first, *rest) = each.name, arguments
        if name == "message" and first in ("FATAL_ERROR", "SEND_ERROR"):
            self._found.wants += self._searches.required_by_error(when)
        elif name == "fetchcontent_declare":
            if {"OVERRIDE_FIND_PACKAGE", "FIND_PACKAGE_ARGS"} & set(rest):
                earlier = self._fetched.get(first.lower())
                self._fetched[first.lower()] = ALWAYS if earlier else when
        elif name in ("find_package_handle_standard_args", "pkg_search_module"):
            for spelt in {first, first.upper()}:
                self._variables.forget(f"{spelt}_FOUND", when)
        elif name in _FILES:
            self._file(each, first, rest, when)
        elif name in (*_ASKING, "cmake_minimum_required"):
            at = self._tree.place(each.path, each.offset)
            self._found.wants += self._wants(name, first, rest, at, when)

    def _wants(
        self, name: str, first: str, rest: list[str], at: Place, when: Condition
    ) -> Iterator[Want]:
        if name == "find_package":
            wants = list(self._package(first, rest, at, when))
            is_found = self._searches.found(first, wants)
            for spelt in {first, first.upper()}:
                self._variables.set(f"{spelt}_FOUND", when, is_found)
            yield from wants
        elif name == "pkg_check_modules":
            named = " ".join(word for word in rest if not re.fullmatch(r"[A-Z_]{5,}", word))
            wants = list(pkg_config_wants(named, at, when, "REQUIRED" in rest))
            is_found = self._searches.found(f"the module {named}", wants)
            self._variables.set(f"{first}_FOUND", when, is_found, where="CACHE")
            if f"{first}_FOUND" in self._variables:
                self._variables.set(f"{first}_FOUND", when, is_found)
            yield from wants
        elif name == "cmake_minimum_required":
            if versions := _VERSION.findall(" ".join(rest)):
                yield Want(Sought.PROGRAM, "cmake", at, when, oldest=versions[0])
                if when is ALWAYS and not self._found.policy:
                    self._found.policy = versions[-1], at
        elif "OPTIONAL" not in rest:
            words = rest if name == "project" else [first, *rest]
            named_any = any(w in (*_LANGUAGES, "NONE", "LANGUAGES") or "$" in w for w in words)
            implied = ["C", "CXX"] if name == "project" and not named_any else []
            for word in (*implied, *filter(_LANGUAGES.__contains__, words)):
                yield Want(Sought.LANGUAGE, _LANGUAGES[word], at, when)

    def _file(self, each: Statement, variable: str, rest: list[str], when: Condition) -> None:
        """A search for one name in the usual places. Most are probes, which count only if fatal."""
        words = rest[1:] if rest[:1] == ["NAMES"] else rest
        has_others = rest[:1] == ["NAMES"] and words[1:] and words[1] not in _AFTER_NAMES
        is_elsewhere = any(ROOT in word or word.startswith("NO_") for word in words[1:])
        # CMake does not search for what is set already.
        if not words or has_others or is_elsewhere or variable in self._variables:
            return
        if _FILE_NAME.fullmatch(words[0]):
            sought, prefix = _FILES[each.name]
            at = self._tree.place(each.path, each.offset)
            # On macOS such a name is mostly one of the system's frameworks.
            needed = when & ~built_for("osx") if words[0][0].isupper() else when
            want = Want(sought, prefix + words[0], at, needed, unless=f"-D{variable}")
            self._found.wants += [want] if "REQUIRED" in words else []
            is_found = self._searches.found(f"the file {variable}", [want])
            self._variables.set(variable, when, is_found, where="CACHE")

    def _package(self, name: str, rest: list[str], at: Place, when: Condition) -> Iterator[Want]:
        if not _NAME.fullmatch(name) or self._is_its_own(name, rest, when):
            return
        if fetched := self._fetched.get(name.lower()):
            when &= ~fetched
        version = _VERSION.fullmatch(rest[0].partition("...")[0]) if rest else None
        oldest = version[0] if version else ""
        needed = (
            rest[: rest.index("OPTIONAL_COMPONENTS")] if "OPTIONAL_COMPONENTS" in rest else rest
        )
        parts = tuple(word for word in needed if word[:1].isalpha() and not word.isupper())
        yield Want(Sought.CMAKE, name, at, when, "REQUIRED" in rest, oldest, components=parts)

    def _is_its_own(self, name: str, rest: list[str], when: Condition) -> bool:
        """Whether the project shows the way to a copy of its own, or builds one."""
        hints = (self._variables.text(f"{name}_{end}", when) for end in ("DIR", "ROOT"))
        module = self._modules.module(f"Find{name}")
        return any(ROOT in text for text in (*rest, *hints)) or bool(
            module and _BUILDS_IT.search(self._tree.texts[module][:50_000])
        )
