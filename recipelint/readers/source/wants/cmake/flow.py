"""Follows a CMake project through its `if`s, loops, calls, includes and subfolders."""

import posixpath
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct, field, structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.wants import Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.budget import Budget
from recipelint.readers.source.wants.cmake.blocks import Statement, statements
from recipelint.readers.source.wants.cmake.conditions import holds
from recipelint.readers.source.wants.cmake.modules import Modules, path_of
from recipelint.readers.source.wants.cmake.requirements import Requirements
from recipelint.readers.source.wants.cmake.settings import Settings
from recipelint.readers.source.wants.cmake.variables import REFERENCE, ROOT, UNREAD, Variables

TOP = "CMakeLists.txt"
_MOST_ITEMS = 40
#: A function that is called for each test or file has shown what it does long before this.
_MOST_CALLS = 60
_GUARDED = re.compile(r"(?im)^\s*include_guard\b")


class _Frame(Struct):
    """A file or a function."""

    #: When it has not returned yet, nor left the loop that it is in.
    goes_on: Condition = ALWAYS
    in_loop: Condition = ALWAYS
    #: The arguments of the macro that is running, which are put in as text.
    replaced: Mapping[str, str] = field(default_factory=dict)


class Flow:
    def __init__(self, tree: Tree, found: Wants) -> None:
        self._tree = tree
        self._budget = Budget()
        self._variables = Variables(self._budget)
        self._modules = Modules(tree)
        self._settings = Settings(self._variables, found, self._budget)
        self._requirements = Requirements(tree, self._variables, self._modules, found)
        self._files: dict[str, list[Statement]] = {}
        self._defined: dict[str, list[tuple[Statement, Condition]]] = {}
        self._calls: dict[str, int] = {}
        #: The files and functions that are running.
        self._open: set[str] = set()
        self._folder = "."
        self._variables.bind("CMAKE_SOURCE_DIR", ROOT)
        self._variables.bind("PROJECT_SOURCE_DIR", ROOT)

    def enter(self, folder: str, when: Condition) -> None:
        outer, self._folder = self._folder, folder
        self._variables.bind("CMAKE_CURRENT_SOURCE_DIR", _as_text(folder))
        self._follow(posixpath.normpath(f"{folder}/{TOP}"), when)
        self._folder = outer

    def _follow(self, path: str, when: Condition) -> None:
        text = self._tree.texts.get(path)
        if text is None or path in self._open or (path in self._files and _GUARDED.search(text)):
            return
        if path not in self._files:
            self._files[path] = statements(path, text, self._budget)
        outer = self._variables.text("CMAKE_CURRENT_LIST_DIR", ALWAYS)
        self._variables.bind("CMAKE_CURRENT_LIST_DIR", _as_text(posixpath.dirname(path)))
        self._open.add(path)
        self._run(self._files[path], when, _Frame())
        self._open.remove(path)
        self._variables.bind("CMAKE_CURRENT_LIST_DIR", outer)

    def _run(self, body: Sequence[Statement], when: Condition, frame: _Frame) -> None:
        with self._budget.deeper():
            for each in body:
                self._budget.spend(1 + len(each.words) // 8)
                if (now := self._budget.bounded(when & frame.goes_on & frame.in_loop)) is NEVER:
                    return
                self._take(structs.replace(each, words=_replaced(each.words, frame)), now, frame)

    def _take(self, each: Statement, when: Condition, frame: _Frame) -> None:
        name = each.name
        if name == "if":
            self._branch(each, when, frame)
        elif name in ("foreach", "while"):
            self._loop(each, when, frame)
        elif name == "block":
            # What it sets may or may not be seen outside.
            self._run(each.body, when, frame)
            self._settings.forget_set_in(each.body, when)
        elif name == "return":
            frame.goes_on = self._budget.bounded(frame.goes_on & ~when)
            for word in each.words[1:]:
                self._variables.forget(word, when, "PARENT_SCOPE")
        elif name in ("break", "continue"):
            frame.in_loop = self._budget.bounded(frame.in_loop & ~when)
        elif name in self._defined:
            self._call(each, when, frame)
        elif arguments := self._variables.arguments(each.words, when):
            self._command(each, arguments, when)

    def _command(self, each: Statement, arguments: list[str], when: Condition) -> None:
        name, first = each.name, arguments[0]
        if name in ("function", "macro"):
            earlier = self._defined.get(first.lower(), [])[:2]
            self._defined[first.lower()] = [(each, when), *earlier]
        elif name == "add_subdirectory" and (folder := path_of(first, self._folder)):
            with self._variables.scope(), self._modules.scope():
                self.enter(folder, when)
        elif name == "include":
            if first == "CTest":
                self._settings.declare("BUILD_TESTING", ALWAYS, when)
            if path := self._modules.included(first, self._folder):
                self._follow(path, when)
        else:
            if name == "project":
                for prefix in ("PROJECT", first):
                    self._variables.bind(f"{prefix}_SOURCE_DIR", _as_text(self._folder))
                self._variables.bind("PROJECT_NAME", first)
            self._modules.take(each, arguments, self._folder)
            self._settings.take(each, arguments, when)
            self._requirements.take(each, arguments, when)

    def _branch(self, each: Statement, left: Condition, frame: _Frame) -> None:
        arms: list[tuple[list[str] | None, list[Statement]]] = [(each.words, [])]
        self._budget.spend(len(each.body) // 8)
        for inner in each.body:
            if inner.name in ("elseif", "else"):
                arms.append((_replaced(inner.words, frame) if inner.name != "else" else None, []))
            else:
                arms[-1][1].append(inner)
        # An arm may change what a later one tests, so all are tested first.
        tests = [
            ALWAYS if words is None else holds(words, self._variables, left, self._budget)
            for words, _ in arms
        ]
        for test, (_, body) in zip(tests, arms, strict=True):
            self._run(body, left & test, frame)
            left = self._budget.bounded(left & ~test)

    def _loop(self, each: Statement, when: Condition, frame: _Frame) -> None:
        name, *items = self._variables.arguments(each.words, when) or [""]
        if items[:2] == ["IN", "ITEMS"]:
            items = items[2:]
        elif items[:2] == ["IN", "LISTS"]:
            items = self._variables.arguments((f"${{{word}}}" for word in items[2:]), when)
        if each.name == "while" or items[:1] in (["RANGE"], ["IN"]) or len(items) > _MOST_ITEMS:
            items = [UNREAD]
        outer, breaks = frame.in_loop, _breaks(each.body, self._budget)
        for item in items:
            if each.name == "foreach":
                self._variables.bind(name, item)
            runs = self._budget.unknown() if "$" in item else ALWAYS
            self._run(each.body, when & runs, frame)
            frame.in_loop = frame.in_loop if breaks else outer
        frame.in_loop = outer
        if each.name == "foreach":
            self._variables.bind(name, UNREAD)

    def _call(self, call: Statement, left: Condition, frame: _Frame) -> None:
        self._calls[call.name] = count = self._calls.get(call.name, 0) + 1
        if call.name in self._open or count > _MOST_CALLS:
            self._settings.forget_named(call.words, left)
            return
        self._open.add(call.name)
        arguments = self._variables.arguments(call.words, left)
        for definition, is_defined in self._defined[call.name]:
            self._apply(definition, arguments, left & is_defined, frame)
            left &= ~is_defined
        self._open.remove(call.name)

    def _apply(self, called: Statement, given: list[str], when: Condition, frame: _Frame) -> None:
        names = [word.lstrip('"') for word in called.words[1:]]
        values = dict.fromkeys(names, UNREAD) | dict(zip(names, given, strict=False))
        values |= {f"ARGV{index}": text for index, text in enumerate(given[:4])}
        values |= {"ARGV": ";".join(given), "ARGN": ";".join(given[len(names) :])}
        if called.name == "macro":
            outer, frame.replaced = frame.replaced, values
            self._run(called.body, when, frame)
            frame.replaced = outer
            return
        with self._variables.scope():
            for name, text in values.items():
                self._variables.bind(name, text)
            self._run(called.body, when, _Frame())


def _as_text(folder: str) -> str:
    """Projects compare their folders to learn whether they are the top one."""
    return ROOT if folder in ("", ".") else f"{ROOT}/{folder}"


def _replaced(words: list[str], frame: _Frame) -> list[str]:
    if not frame.replaced:
        return words
    put = (REFERENCE.sub(lambda found: frame.replaced.get(found[1], found[0]), w) for w in words)
    return [word if len(word) < 4000 else UNREAD for word in put if word]


def _breaks(body: Sequence[Statement], budget: Budget) -> bool:
    pending = list(body)
    while pending:
        budget.spend(1)
        if (each := pending.pop()).name == "break":
            return True
        pending += each.body
    return False
