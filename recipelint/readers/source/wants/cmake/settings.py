"""The commands that give a variable or an option its value."""

import re
from collections.abc import Iterable, Sequence

from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of
from recipelint.model.wants import Wants, option_is_on
from recipelint.readers.source.wants.budget import Budget
from recipelint.readers.source.wants.cmake.blocks import Statement
from recipelint.readers.source.wants.cmake.conditions import holds
from recipelint.readers.source.wants.cmake.variables import Variables

#: Commands that write to one of their arguments.
_WRITING = re.compile(
    r"string|list|math|file|unset|execute_process|cmake_path|separate_arguments|set_property"
    r"|(?:get|check|try)_\w+|find_(?:library|path|file|program)"
)
_READ_FROM = ("LENGTH", "GET", "FIND", "JOIN", "SUBLIST")
_WORD = re.compile(r'[()]|"[^"]*(?=")|[^\s()"]+')


class Settings:
    def __init__(self, variables: Variables, found: Wants, budget: Budget) -> None:
        self._variables = variables
        self._defaults = found.defaults
        self._budget = budget
        #: When each option has been declared. The first declaration to run gives the default.
        self._declared: dict[str, Condition] = {}

    def take(self, each: Statement, arguments: list[str], when: Condition) -> None:
        name, variables, (first, *rest) = each.name, self._variables, arguments
        if name == "option":
            self.declare(first, self._third(each, when), when)
        elif name == "cmake_dependent_option" and len(each.words) == 5:
            self._dependent(first, each, when)
        elif name == "set":
            self._set(first, rest, each.words[1:], when)
        elif name == "list" and first == "APPEND" and rest:
            text = ";".join(filter(None, (variables.text(rest[0], when), *rest[1:])))
            variables.set(rest[0], when, self._budget.unknown(), text)
        elif name == "cmake_dependent_option":
            variables.forget(first, when)
        elif _WRITING.fullmatch(name):
            self.forget_named(
                rest[1:] if name == "list" and first in _READ_FROM else arguments, when
            )

    def declare(self, name: str, default: Condition, when: Condition) -> None:
        key, budget = f"-D{name}", self._budget
        before = self._declared.get(key, NEVER)
        if before is not ALWAYS:
            old = self._defaults.get(key) or budget.unknown()
            self._defaults[key] = budget.either(when & ~before, default, old)
            self._declared[key] = budget.bounded(before | when)

    def forget_named(self, words: Iterable[str], when: Condition) -> None:
        for word in words:
            if word in self._variables or f"-D{word}" in self._declared:
                self._variables.forget(word, when)

    def forget_set_in(self, body: Sequence[Statement], when: Condition) -> None:
        for each in body:
            self._budget.spend(1)
            self.forget_named(each.words[:1] if each.name == "set" else (), when)
            with self._budget.deeper():
                self.forget_set_in(each.body, when)

    def _third(self, each: Statement, when: Condition) -> Condition:
        return self._variables.truth_of(each.words[2], when) if each.words[2:] else NEVER

    def _dependent(self, name: str, each: Statement, when: Condition) -> None:
        variables, budget = self._variables, self._budget
        tests = variables.expanded(each.words[3], when).removeprefix('"').split(";")
        is_open = all_of(holds(_WORD.findall(test), variables, when, budget) for test in tests)
        self.declare(name, self._third(each, when), when)
        forced = variables.truth_of(each.words[4], when)
        variables.set(name, when, budget.either(is_open, variables.truth(name), forced))

    def _set(self, name: str, rest: list[str], written: list[str], when: Condition) -> None:
        where = next((word for word in ("CACHE", "PARENT_SCOPE") if word in rest), "")
        values = rest[: rest.index(where)] if where else rest
        words = written[: written.index(where)] if where in written else written
        is_one = len(words) == 1
        truth = self._variables.truth_of(words[0], when) if is_one else self._budget.unknown()
        if where == "CACHE" and {"FORCE", "INTERNAL"}.isdisjoint(rest):
            self.declare(name, truth, when)
        elif words or where:
            self._variables.set(name, when, truth, ";".join(values), where)
        else:
            # This unsets it, and the cache shows through.
            self._variables.set(name, when, option_is_on(f"-D{name}"), "")
