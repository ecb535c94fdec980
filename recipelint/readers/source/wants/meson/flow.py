"""Follows a Meson project through its `if`s, loops, variables and subfolders."""

import posixpath

from msgspec import Struct

from recipelint.model.conditions import ALWAYS, NEVER, Condition, conjuncts
from recipelint.model.wants import Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.budget import Budget
from recipelint.readers.source.wants.meson.project import Project
from recipelint.readers.source.wants.meson.syntax import Node, parse
from recipelint.readers.source.wants.meson.values import (
    Dependency,
    SystemName,
    Value,
    among,
    equal,
    method,
)

TOP = "meson.build"
_LONGEST = 200
_MOST_ITEMS = 40


class _File(Struct):
    path: str
    #: When it has not ended yet, nor left this turn of a loop, nor the loop.
    goes_on: Condition = ALWAYS
    in_turn: Condition = ALWAYS
    in_loop: Condition = ALWAYS


class Flow:
    def __init__(self, tree: Tree, found: Wants) -> None:
        self._tree = tree
        self._budget = Budget()
        self._project = Project(tree, found, self._budget)
        self._followed: set[str] = set()
        self._file = _File(TOP)
        #: Each value holds only under its condition.
        self._variables: dict[str, tuple[Value, Condition]] = {
            "true": (ALWAYS, ALWAYS),
            "false": (NEVER, ALWAYS),
        }

    def start(self) -> None:
        has_new_name = "meson.options" in self._tree.texts
        self._follow("meson.options" if has_new_name else "meson_options.txt", ALWAYS)
        self._follow(TOP, ALWAYS)

    def _follow(self, path: str, when: Condition) -> None:
        if path in self._tree.texts and path not in self._followed:
            self._followed.add(path)
            outer, self._file = self._file, _File(path)
            self._run(parse(self._tree.texts[path], self._budget), when)
            self._file = outer

    def _run(self, block: Node, when: Condition) -> None:
        file = self._file
        with self._budget.deeper():
            for each in block.parts:
                now = self._budget.bounded(when & file.goes_on & file.in_turn & file.in_loop)
                if now is NEVER:
                    return
                self._take(each, now)

    def _take(self, node: Node, when: Condition) -> None:
        file, bounded = self._file, self._budget.bounded
        if node.kind == "if":
            tests = [self._truth(test, when) for test in node.parts[::2]]
            for test, block in zip(tests, node.parts[1::2], strict=True):
                self._run(block, when & test)
                when = bounded(when & ~test)
        elif node.kind == "foreach":
            self._loop(node, when)
        elif node.kind in ("=", "+="):
            value = self._value(node.parts[0], when)
            is_added = node.kind == "+="
            self._set(
                node.text, _sum(self._get(node.text, when), value) if is_added else value, when
            )
        elif node[:2] == ("name", "continue"):
            file.in_turn = bounded(file.in_turn & ~when)
        elif node[:2] == ("name", "break"):
            file.in_loop = bounded(file.in_loop & ~when)
        elif node[:2] == ("call", "subdir_done"):
            file.goes_on = bounded(file.goes_on & ~when)
        else:
            self._value(node, when)

    def _loop(self, node: Node, when: Condition) -> None:
        file, items = self._file, self._value(node.parts[0], when)
        outer = file.in_turn, file.in_loop
        if not isinstance(items, list) or len(items) > _MOST_ITEMS:
            items, when = [None], when & self._budget.unknown()
        for item in items:
            self._budget.spend(1)
            for name in node.text.split(","):
                self._variables[name] = item, ALWAYS
            self._run(node.parts[1], when)
            file.in_turn = outer[0]
        file.in_loop = outer[1]

    def _get(self, name: str, when: Condition) -> Value:
        value, holds = self._variables.get(name, (None, ALWAYS))
        return value if set(conjuncts(holds)) <= set(conjuncts(when)) else None

    def _set(self, name: str, value: Value, when: Condition) -> None:
        old, held = self._variables.get(name, (None, NEVER))
        merged = self._either(when, value, old) if when is not ALWAYS else None
        is_merged = merged is not None
        self._variables[name] = (
            (merged, self._budget.bounded(held | when)) if is_merged else (value, when)
        )

    def _either(self, when: Condition, then: Value, otherwise: Value) -> Value:
        match then, otherwise:
            case Condition() as one, Condition() as other:
                return self._budget.either(when, one, other)
            case Dependency(one), Dependency(other):
                return Dependency(self._budget.either(when, one, other))
        return then if when is ALWAYS else otherwise if when is NEVER else None

    def _truth(self, node: Node, when: Condition) -> Condition:
        value = self._value(node, when)
        return value if isinstance(value, Condition) else self._budget.unknown()

    def _value(self, node: Node, when: Condition) -> Value:
        self._budget.spend(1)
        if node.kind == "string":
            return node.text
        if node.kind == "name":
            return self._get(node.text, when)
        with self._budget.deeper():
            if node.kind == "not":
                return ~self._truth(node.parts[0], when)
            if node.kind == "operator":
                return self._operated(node, when)
            if node.kind == "choice":
                test = self._truth(node.parts[0], when)
                then = self._value(node.parts[1], when & test)
                return self._either(test, then, self._value(node.parts[2], when & ~test))
            given = [self._value(each, when) for each in node.parts if each.kind != "key"]
            keyed = (each for each in node.parts if each.kind == "key")
            keywords = {each.text: self._value(each.parts[0], when) for each in keyed}
            if node.kind == "call":
                return self._called(node, given, keywords, when)
        if node.kind == "method" and given:
            is_system = node.text == "system" and node.parts[0].text == "host_machine"
            return SystemName() if is_system else method(node.text, given[0], given[1:])
        return given if node.kind == "list" else keywords if node.kind == "dict" else None

    def _operated(self, node: Node, when: Condition) -> Value:
        sign, operands = node.text, list[Node]()
        # A long sum leans to the left, and is walked without going deeper.
        while node[:2] == ("operator", sign) and (sign in ("+", "and", "or") or not operands):
            node, right = node.parts
            operands.append(right)
        operands.reverse()
        if sign in ("and", "or"):
            so_far = self._truth(node, when)
            for each in operands:
                test = self._truth(each, when & (so_far if sign == "and" else ~so_far))
                so_far = self._budget.bounded(so_far & test if sign == "and" else so_far | test)
            return so_far
        left, *others = (self._value(each, when) for each in (node, *operands))
        if sign == "+":
            for other in others:
                left = _sum(left, other)
            return left
        compare = {"==": equal, "!=": equal, "in": among, "not in": among}.get(sign)
        answer = compare(left, others[0]) if compare else None
        return answer and self._budget.bounded(~answer if sign in ("!=", "not in") else answer)

    def _called(
        self, node: Node, given: list[Value], keywords: dict[str, Value], when: Condition
    ) -> Value:
        match node.text, given:
            case "subdir", [str(name)]:
                below = posixpath.join(posixpath.dirname(self._file.path), name, TOP)
                is_entered = self._budget.unknown() if "if_found" in keywords else ALWAYS
                self._follow(posixpath.normpath(below), when & is_entered)
            case "set_variable", [str(name), value]:
                self._set(name, value, when)
        at = self._tree.place(self._file.path, node.offset)
        return self._project.call(node.text, given, keywords, at, when)


def _sum(left: Value, right: Value) -> Value:
    if isinstance(left, str) and isinstance(right, str) and len(left + right) <= _LONGEST:
        return left + right
    if isinstance(left, list) and right is not None:
        items = left + (right if isinstance(right, list) else [right])
        return items if len(items) <= _LONGEST else None
    return None
