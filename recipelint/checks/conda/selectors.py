import ast
import re
import warnings
from collections.abc import Iterator, Mapping

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.conda import Conda
from recipelint.model.conda import CondaRecipe, Selector
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import nearest

Problem = tuple[str, str]
_PLATFORM_KEYS = ("target_platform", "build_platform", "host_platform")
_JOINED_STRINGS = re.compile(r"""^(?:[^"']|"[^"]*"|'[^']*')*?(?:"[^"]*"|'[^']*')\s*["']""")


def _tree(text: str) -> ast.expr | None:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text.strip()[:1000], mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return None


def _comparison(node: ast.AST) -> tuple[str, list[object]] | None:
    """The name and the constants of `name == x`, `name != x` or `name in (x, y)`."""
    match node:
        case ast.Compare(ast.Name(name), [ast.Eq() | ast.NotEq()], [ast.Constant(value)]):
            return name, [value]
        case ast.Compare(
            ast.Name(name), [ast.In() | ast.NotIn()], [ast.Tuple(items) | ast.List(items)]
        ):
            return name, [item.value for item in items if isinstance(item, ast.Constant)]
    return None


def _slip(node: ast.AST, selector: Selector, recipe: CondaRecipe, conda: Conda) -> Problem | None:
    platform_names = conda.selectors("linux-64")
    match node:
        case ast.BinOp(ast.Name(name), ast.Sub(), _) if name in platform_names:
            return (
                "it is a subtraction, not a platform",
                f'Write target_platform == "{ast.unparse(node).replace(" ", "")}"',
            )
        case ast.BoolOp(ast.Or(), [ast.Compare(), *others]) if any(
            isinstance(o, ast.Constant) and isinstance(o.value, str) for o in others
        ):
            return "a bare string after `or` is always true", "Write `name in (a, b)`"
        case ast.Name(name) if name not in platform_names and name not in recipe.values:
            bare = name.replace("_", "")
            meant = next((p for p in conda.platforms if p.replace("-", "") == bare), None)
            if meant:
                return (
                    f"{name} is no selector, so it is false",
                    f'Write target_platform == "{meant}"',
                )
            meant = nearest(
                name, [*platform_names, *recipe.values], (len(name) > 4) + (len(name) > 11)
            )
            if meant and not re.fullmatch(r"(py|vc|np)\d+", name) and selector.is_comment:
                return f"{name} is no selector, so it is false", f"Write {meant}"
    if not (found := _comparison(node)):
        return None
    name, constants = found
    values = recipe.values.get(name, frozenset())
    for constant in constants:
        if name in _PLATFORM_KEYS and constant not in (*conda.platforms, "noarch"):
            return (
                f"there is no platform {constant}",
                f"Write {nearest(str(constant), conda.platforms, 6) or 'a full name, such as linux-64'}",
            )
        text = str(constant)
        # conda-build makes numbers of whole numbers and booleans of booleans, and of no others.
        is_text = not re.fullmatch(r"(?i)\d+|true|false", text)
        spelt_once = [*map(str, constants)].count(text) == 1
        if (
            selector.is_comment
            and text in values
            and spelt_once
            and is_text != isinstance(constant, str)
        ):
            kind, fix = (
                ("a string", f'Write "{text}"') if is_text else ("no string", "Remove the quotes")
            )
            return f"{name} is {kind} here, so it never equals {constant!r}", fix
    return None


def _holds(node: ast.expr, platform: str, names: Mapping[str, bool]) -> bool | None:
    """None if it depends on more than the platform."""
    match node:
        case ast.Name(name):
            return names.get(name)
        case ast.UnaryOp(ast.Not(), operand):
            return None if (inner := _holds(operand, platform, names)) is None else not inner
        case ast.BoolOp(kind, parts):
            decisive = isinstance(kind, ast.Or)
            values = [_holds(part, platform, names) for part in parts]
            return decisive if decisive in values else None if None in values else not decisive
        case ast.Compare(ast.Name("target_platform"), [ast.Eq()], [ast.Constant(value)]):
            return value == platform
    return None


def _problem(selector: Selector, recipe: CondaRecipe, conda: Conda) -> Problem | None:
    if selector.error:
        return selector.error, "Correct the expression"
    if (tree := _tree(selector.text)) is None:
        return None
    if _JOINED_STRINGS.match(selector.text):
        return "two strings with no comma between them are joined into one", "Add the comma"
    for node in ast.walk(tree):
        if problem := _slip(node, selector, recipe, conda):
            return problem
    for node in ast.walk(tree):
        if isinstance(node, ast.BoolOp):
            outcomes = {_holds(node, name, conda.selectors(name)) for name in conda.platforms}
            if outcomes == {False}:
                return f"no platform is `{ast.unparse(node)}`", "Join alternatives with `or`"
            if outcomes == {True} and all(isinstance(part, ast.UnaryOp) for part in node.values):
                return f"every platform is `{ast.unparse(node)}`", "Join exclusions with `and`"
    return None


@rule("bad-selector", Severity.ERROR)
def bad_selector(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    problems: dict[str, Problem | None] = {}
    for selector in recipe.selectors:
        if selector.text not in problems:
            problems[selector.text] = _problem(selector, recipe, knowledge.conda)
        if problem := problems[selector.text]:
            yield Finding(
                f"the selector `{selector.text}` cannot work: {problem[0]}", selector.at, problem[1]
            )
