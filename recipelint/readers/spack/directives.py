"""The calls in a class body that declare versions, variants and dependencies."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import NamedTuple

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.spack import Oddity
from recipelint.readers.spack.python import containers, oddities
from recipelint.readers.spack.python.machine import HANDLERS, Machine, OverLimit
from recipelint.readers.spack.python.source import Node, Source
from recipelint.readers.spack.python.statements import Context
from recipelint.readers.spack.python.values import (
    Arguments,
    Native,
    Object,
    Unknown,
    Value,
)

MAX_DECLARED = {"version": 5_000, "variant": 1_000}

_DIRECTIVES = [
    "version",
    "variant",
    "depends_on",
    "extends",
    "conflicts",
    "requires",
    "provides",
    "patch",
    "resource",
    "build_system",
    "generator",
    "license",
    "maintainers",
    "redistribute",
    "can_splice",
]


class Declaration(NamedTuple):
    """`source` and `node` are None for what our own data declares."""

    kind: str
    values: list[Value]
    keywords: dict[str, Value]
    #: The specs of its `when=` and of the `with when` blocks around it.
    whens: tuple[Value, ...] = ()
    #: The condition of the Python `if`s around it.
    guard: Condition = ALWAYS
    source: Source | None = None
    node: Node | None = None

    def get(self, index: int, name: str, default: Value = None) -> Value:
        return self.values[index] if index < len(self.values) else self.keywords.get(name, default)


class Declaring(Machine):
    """Evaluates a module, and so its class bodies."""

    def __init__(self) -> None:
        super().__init__()
        self.whens: tuple[Value, ...] = ()
        self.defaults: dict[str, Value] = {}
        self._counts = dict.fromkeys(MAX_DECLARED, 0)

    def run(self, body: list[ast.stmt]) -> None:
        self.spend(len(body))
        shadowed = self.frame.module.names
        for statement in body:
            # Most of a repository is directives with plain arguments, so they take a short cut.
            call = statement.value if type(statement) is ast.Expr else None
            if type(call) is ast.Call and type(call.func) is ast.Name:
                kind = call.func.id
                if kind in _DIRECTIVES and kind not in shadowed and self._directive(kind, call):
                    continue
            HANDLERS[type(statement)](self, statement)
            if self.path is NEVER:
                break

    def _directive(self, kind: str, call: ast.Call) -> bool:
        for node in call.args:
            if type(node) is ast.Starred:
                return False
        for keyword in call.keywords:
            if keyword.arg is None or keyword.arg == "patches":
                return False
        values = [n.value if type(n) is ast.Constant else self.eval(n) for n in call.args]
        if self.turn and call.args and type(first := call.args[0]) is ast.Constant:  # in a loop
            oddities.braces(self, first, str(first.value))
        keywords = {}
        for keyword in call.keywords:
            node, name = keyword.value, keyword.arg or ""
            if type(node) is ast.Constant:
                keywords[name] = node.value
            elif name == "type" and type(node) is ast.Tuple:
                keywords[name] = " ".join([str(getattr(each, "value", "")) for each in node.elts])
            else:
                keywords[name] = self.eval(node)
        self.declare(kind, values, keywords, call)
        return True

    def declare(
        self, kind: str, values: list[Value], keywords: dict[str, Value], node: Node
    ) -> None:
        if kind in MAX_DECLARED:
            self._counts[kind] += 1
            if self._counts[kind] > MAX_DECLARED[kind]:
                raise OverLimit(f"the limit of {MAX_DECLARED[kind]:,} {kind}s")
        if self.defaults:
            keywords = self.defaults | keywords
        when = keywords.get("when")
        if when is None and len(values) > 1 and kind in ("depends_on", "conflicts", "extends"):
            when = keywords["when"] = values[1]
        whens = self.whens if when is None or when is True else (*self.whens, when)
        self.declared.append(
            Declaration(kind, values, keywords, whens, self.path, self.source, node)
        )


class Directive(Object):
    def __init__(self, kind: str) -> None:
        self.kind = kind

    def call(self, m: Machine, args: Arguments) -> Value:
        if not isinstance(m, Declaring):
            return Unknown(m, args.node)
        keywords = args.keywords
        # A patch that is handed to depends_on() is the dependency's.
        if self.kind == "depends_on" and "patches" in keywords:
            handed = {item.value for item in containers.members(m, keywords["patches"], args.node)}
            handed.add(keywords["patches"])
            recent = m.declared[-len(handed) :]
            m.declared[-len(handed) :] = [each for each in recent if each.node not in handed]
        m.declare(self.kind, list(args.values), keywords, args.node)
        return _Declared(args.node) if self.kind == "patch" else None


class _Declared(Object):
    """Equal to its directive's node."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def __hash__(self) -> int:
        return hash(self.node)

    def __eq__(self, other: object) -> bool:
        return other is self.node or other is self

    def members(self, m: Machine, node: Node) -> list[Value]:
        return []


class _Block(Context):
    def __init__(self, m: Machine, args: Arguments, name: str) -> None:
        self.args = args
        self.is_when = name == "when"

    def around(self, m: Machine, body: Callable[[], None], node: Node) -> None:
        if not isinstance(m, Declaring):
            if self.is_when:
                m.note(Oddity.WHEN_IN_METHOD, node)
            body()
            return
        saved = m.whens, m.defaults
        if self.is_when:
            spec = self.args.get(0, "condition")
            m.whens = (*m.whens, spec)
            m.declared.append(Declaration("when", [], {"when": spec}, (), m.path, m.source, node))
        else:
            m.defaults = m.defaults | self.args.keywords
        body()
        m.whens, m.defaults = saved


class Conditional(Object):
    """Values of a variant that are allowed only for some specs."""

    def __init__(self, m: Machine, args: Arguments) -> None:
        self.values = args.values
        self.when = args.keywords.get("when", "")


class Combinations(Object):
    """The values of a multi-valued variant that carry their own default."""

    def __init__(self, m: Machine, args: Arguments, name: str) -> None:
        groups = args.values if name == "disjoint_sets" else [m.sequence(args.values, args.node)]
        self.groups = [[i.value for i in containers.members(m, g, args.node)] for g in groups]
        self.default = "auto" if name == "auto_or_any_combination_of" else "none"
        self.groups.insert(0, [self.default])
        self.non_features = [self.default]

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        return Native(self._adjust, name)

    def _adjust(self, m: Machine, args: Arguments, name: str) -> Value:
        if name == "with_default":
            self.default = args.get(0)
        elif name == "with_non_feature_values":
            self.non_features += args.values
        elif name == "prohibit_empty_set":
            self.groups = [group for group in self.groups if group != ["none"]]
        return self


DIRECTIVES: dict[str, Value] = {
    **{name: Directive(name) for name in _DIRECTIVES},
    **{name: Native(_Block, name) for name in ("when", "default_args")},
    **{
        name: Native(Combinations, name)
        for name in ("any_combination_of", "auto_or_any_combination_of", "disjoint_sets")
    },
    "conditional": Native(Conditional),
}
