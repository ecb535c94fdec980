"""What statements and expressions share: assigning to a target, and testing a value."""

import ast

from recipelint.model.conditions import Condition
from recipelint.model.events import Truth
from recipelint.readers.spack.python import containers
from recipelint.readers.spack.python.machine import Machine
from recipelint.readers.spack.python.seen import Seen
from recipelint.readers.spack.python.values import Items, Object, Unknown, Value


def test(m: Machine, node: ast.expr) -> Condition:
    """The condition under which an expression is true."""
    if type(node) is ast.BoolOp:
        before = m.path
        conjunctive = isinstance(node.op, ast.And)
        going_on = None
        for operand in node.values:
            holds = test(m, operand)
            holds = holds if conjunctive else ~holds
            going_on = holds if going_on is None else m.bounded(going_on & holds)
            m.path = before & going_on
        m.path = before
        assert going_on is not None
        return going_on if conjunctive else ~going_on
    if type(node) is ast.UnaryOp and type(node.op) is ast.Not:
        return ~test(m, node.operand)
    value = m.eval(node)
    if not isinstance(value, Condition | bool):
        m.record(Truth("if", m.site(node), Seen(value)))
    return m.truth(value, node)


def bind(m: Machine, target: ast.expr, value: Value) -> None:
    if type(target) is ast.Name:
        m.frame.names[target.id] = value
    elif isinstance(target, ast.Tuple | ast.List):
        count = len(target.elts)
        starred = any(type(each) is ast.Starred for each in target.elts)
        for index, each in enumerate(target.elts):

            def part(whole: Value, index: int = index, each: ast.expr = each) -> Value:
                plain = whole.plain() if type(whole) is Items and not starred else None
                return plain[index] if plain and len(plain) == count else Unknown(m, each)

            bind(m, each, m.each(value, part, target))
    elif isinstance(target, ast.Starred):
        bind(m, target.value, value)
    elif isinstance(target, ast.Attribute):
        if isinstance(owner := m.eval(target.value), Object):
            owner.assign(m, target.attr, value, target)
    elif isinstance(target, ast.Subscript):
        both = [m.eval(target.value), m.eval(target.slice)]
        m.across(both, lambda owner, key: containers.store(m, owner, key, value, target), target)
