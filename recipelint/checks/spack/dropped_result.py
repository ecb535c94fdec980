import ast
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._arguments import ADDERS, arguments_in
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import Discard, Leftover, UnboundName
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind


@rule("dropped-result", Severity.ERROR)
def dropped_result(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """An argument that is made and never passed."""
    yield from reported(recipe, _thrown_away(recipe))
    yield from _never_used(recipe)


def _thrown_away(recipe: SpackRecipe) -> Iterator[Fault]:
    for statement in recipe.events(Discard):
        node, value = statement.node, statement.value
        if value.kind is Kind.UNKNOWN or _is_docstring(statement):
            continue
        if isinstance(node, ast.Name) and value.kind in (Kind.BUILTIN, Kind.PROGRAM):
            message = f"{node.id} stands alone as a statement, which does nothing"
            yield Fault(statement, message, "Add () to call it")
        # Several lines are a docstring, whatever they start with.
        first = [each for each in arguments_in(value)[:1] if "\n" not in each.rstrip()]
        if first or (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq)):
            message = f"{first[0] if first else statement.code} is computed and never used"
            yield Fault(statement, message, "Add it to the list of arguments, or assign it")


def _is_docstring(statement: Discard) -> bool:
    function = statement.site.function.node if statement.site.function else None
    first = function.body[0] if isinstance(function, ast.FunctionDef) else None
    return isinstance(statement.node, ast.Constant) and getattr(first, "value", 0) is statement.node


def _never_used(recipe: SpackRecipe) -> Iterator[Finding]:
    seen = set()
    for left in recipe.events(Leftover):
        name, function = left.name, left.site.function
        if left.node in seen or not function or not (found := arguments_in(left.value)):
            continue
        seen.add(left.node)
        # If the variable was never made, undefined-name says so.
        if not recipe.events(UnboundName, name) and not _is_looked_at(name, function.node):
            message = f"{found[0]} is put in {name}, which is never used"
            yield Finding(message, left.at, "Add it to the list that is returned or passed on")


def _is_looked_at(name: str, function: ast.AST) -> bool:
    """Anywhere in a function, and not only on the paths that were followed."""
    receivers = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Attribute) and node.attr in ADDERS:
            receivers.add(node.value)
        elif isinstance(node, ast.Name):
            if node.id == "locals":
                return True
            if node.id == name and isinstance(node.ctx, ast.Load) and node not in receivers:
                return True
        elif isinstance(node, ast.Assign) and name in (getattr(t, "id", "") for t in node.targets):
            if node.targets[1:] or isinstance(node.value, ast.Name | ast.Attribute | ast.Subscript):
                return True  # another name for a list that lives on
        elif (isinstance(node, ast.arg) and node.arg == name) or (
            isinstance(node, ast.Global | ast.Nonlocal) and name in node.names
        ):
            return True
    return False
