"""Rewrites a module so that each small fault can be switched on while it runs."""

import ast
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

_BOUNDARIES = {ast.Lt: "lt le", ast.LtE: "le lt", ast.Gt: "gt ge", ast.GtE: "ge gt"}


class Mutant(NamedTuple):
    path: str
    line: int
    change: str


class Switchboard:
    """What rewritten code calls. It notes each mutant that would have given another value."""

    def __init__(self) -> None:
        self.mutants: list[Mutant] = []
        self.active: int | None = None
        self.infected: set[int] = set()

    def _choose(self, mutant: int, right: Any, wrong: Any) -> Any:
        self.infected.add(mutant)
        return wrong if self.active == mutant else right

    def force(self, mutant: int, truth: bool, value: Any) -> Any:
        return value if bool(value) == truth else self._choose(mutant, value, truth)

    def compare(self, mutant: int, names: str, left: Any, right: Any) -> Any:
        was, now = (getattr(operator, name)(left, right) for name in names.split())
        return was if was == now else self._choose(mutant, was, now)

    def quantify(self, mutant: int, function: Callable[[Any], bool], items: Iterable[Any]) -> bool:
        truths = [bool(item) for item in items]
        if any(truths) == all(truths):
            return function(truths)
        return bool(self._choose(mutant, function(truths), not function(truths)))

    def narrow(self, mutant: int, left: Any, right: Any) -> Any:
        both = left & right
        return both if both == left else self._choose(mutant, both, left)


class Rewriter(ast.NodeTransformer):
    """Forces each test true and false, drops each operand of `and`, `or` and `&`, moves each
    boundary by one, and swaps `any` with `all`."""

    def __init__(self, path: str, board: Switchboard) -> None:
        self._path, self._board = path, board
        self._written: dict[ast.AST, str] = {}

    def rewrite(self, source: str) -> ast.Module:
        tree = ast.parse(source)
        self._written = {n: ast.unparse(n) for n in ast.walk(tree) if isinstance(n, ast.expr)}
        # Code that runs on import is over before any mutant is switched on.
        for top in tree.body:
            if isinstance(top, ast.FunctionDef | ast.ClassDef):
                self.visit(top)
        return ast.fix_missing_locations(tree)

    def _call(self, method: str, node: ast.expr, change: str, *arguments: ast.expr) -> ast.expr:
        written = self._written[node]
        self._board.mutants.append(Mutant(self._path, node.lineno, f"`{written[:70]}` {change}"))
        function = ast.Attribute(ast.Name("_switchboard", ast.Load()), method, ast.Load())
        number = ast.Constant(len(self._board.mutants) - 1)
        call = ast.copy_location(ast.Call(function, [number, *arguments], []), node)
        self._written[call] = written
        return call

    def _forced(self, node: ast.expr, truth: bool) -> ast.expr:
        # The "" of `x or ""` is false already, so that would be no fault.
        if isinstance(node, ast.Constant) or self._written[node] in ("()", "[]", "{}"):
            return node
        return self._call("force", node, f"is always {truth}", ast.Constant(truth), node)

    def _test(self, node: ast.expr) -> ast.expr:
        if isinstance(node, ast.BoolOp):
            return self._forced(node, isinstance(node.op, ast.Or))
        return self._forced(self._forced(node, True), False)

    def visit_If(self, node: ast.If | ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.test = self._test(node.test)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return self.visit_If(node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs = [self._test(test) for test in node.ifs]
        return node

    def visit_BoolOp(self, node: ast.BoolOp) -> ast.AST:
        self.generic_visit(node)
        node.values = [self._forced(value, isinstance(node.op, ast.And)) for value in node.values]
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.op, ast.BitAnd):
            return node
        return self._call("narrow", node, "loses its right side", node.left, node.right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        if len(node.ops) > 1 or not (names := _BOUNDARIES.get(type(node.ops[0]))):
            return node
        sides = (node.left, node.comparators[0])
        return self._call("compare", node, "is off by one", ast.Constant(names), *sides)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not (isinstance(node.func, ast.Name) and node.func.id in ("any", "all")):
            return node
        return self._call("quantify", node, "swaps any and all", node.func, *node.args)
