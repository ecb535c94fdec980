"""The attributes that a recipe gives to its package, and those that it sets on its spec."""

import ast

from msgspec import Struct

from recipelint.model.places import InputError
from recipelint.readers.spack.python.source import Source


class Attributes(Struct, frozen=True):
    of_package: set[str]
    #: Those set on anything but `self`, which in a recipe is nearly always its spec.
    of_spec: set[str]


def attributes_in(path: str, text: str) -> Attributes | None:
    """None if the recipe does not parse, or sets attributes by computed names."""
    try:
        tree = Source(path, text).tree
    except InputError:
        return None  # reported when that recipe is linted
    found = Attributes(set(), set())
    for node in ast.walk(tree):
        match node:
            case ast.Name("setattr"):
                return None
            case ast.Attribute(ast.Name("self"), name, ast.Store()):
                found.of_package.add(name)
            case ast.Attribute(_, name, ast.Store()):
                found.of_spec.add(name)
            case ast.ClassDef(body=body):
                found.of_package.update(name for each in body for name in _bound_by(each))
    return found


def _bound_by(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef):
        return [statement.name]
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return [node.id for node in names if isinstance(node.ctx, ast.Store)]
