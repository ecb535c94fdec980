"""Expressions."""

import ast
from collections.abc import Callable
from functools import partial

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.events import (
    AttributeRead,
    Branch,
    Call,
    Comparison,
    Indexing,
    Listing,
    Truth,
    UnboundName,
)
from recipelint.model.syntax import Node
from recipelint.readers.spack.python import containers, operators, strings
from recipelint.readers.spack.python.machine import HANDLERS, Machine, handles
from recipelint.readers.spack.python.scopes import MISSING, Bound, Deferred, Frame, Function
from recipelint.readers.spack.python.seen import Seen, SeenNames
from recipelint.readers.spack.python.targets import bind, test
from recipelint.readers.spack.python.values import (
    Arguments,
    Either,
    Item,
    Items,
    Native,
    Object,
    Table,
    Unknown,
    Value,
    boolean,
    copied,
)

Emit = Callable[[Condition], None]

_KINDS = {ast.List: list, ast.Tuple: tuple, ast.Set: set, ast.SetComp: set}
_ADDERS = ("append", "extend", "insert")
_OPERATORS = {
    ast.Eq: "==",
    ast.NotEq: "==",
    ast.Is: "is",
    ast.IsNot: "is",
    ast.In: "in",
    ast.NotIn: "in",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_NO_KEYWORDS = SeenNames({})
_AS_STR = (-1, ord("s"))


@handles(ast.Constant)
def _constant(m: Machine, node: ast.Constant) -> Value:
    value = node.value
    if type(value) is str and "{" in value and m.frame.function:
        strings.record_template(m, node, value)
    return value


@handles(ast.Name)
def _name(m: Machine, node: ast.Name) -> Value:
    name = node.id
    frame: Frame | None = m.frame
    while frame:
        value = frame.names.get(name, MISSING)
        if value is not MISSING:
            if type(value) is Deferred:
                value = frame.names[name] = value.load()
            if frame.function:
                frame.unread.pop(name, None)
            elif m.frame.function:
                value = copied(value)
            return Unknown(m, node) if value is MISSING else value
        frame = frame.outer
    value = m.frame.module.outside(m.frame.module, name, -1)
    if value is MISSING:
        value = Unknown(m, node)
    if m.frame.function:
        m.events.count += len(m.frame.names) >> 3  # for the copy
        variables = SeenNames(dict(m.frame.names))
        m.record(UnboundName(name, m.site(node), Seen(value), m.callee is node, variables))
    return value


def attribute(m: Machine, owner: Value, name: str, node: Node) -> Value:
    kind = type(owner)
    if kind is Either:
        return m.each(owner, lambda each: attribute(m, each, name, node), node)
    if kind is Items or kind is Table:
        return Native(containers.method, owner, name)
    if isinstance(owner, Object):
        return owner.attribute(m, name, node)
    return strings.attribute(m, owner, name, node) if isinstance(owner, str) else Unknown(m, node)


@handles(ast.Attribute)
def _attribute(m: Machine, node: ast.Attribute) -> Value:
    owner = HANDLERS[type(node.value)](m, node.value)
    m.record(AttributeRead(node.attr, m.site(node), Seen(owner)))
    return attribute(m, owner, node.attr, node)


def _spread(m: Machine, nodes: list[ast.expr]) -> list[Item]:
    items: list[Item] = []
    for node in nodes:
        if type(node) is ast.Starred:
            items += containers.members(m, m.eval(node.value), node.value)
            m.sized(len(items))
        else:
            items.append(Item(HANDLERS[type(node)](m, node), ALWAYS, m.source, node))
    return items


def _callee(m: Machine, func: ast.expr) -> tuple[Value, str, Seen | None]:
    """What is called, its name and its receiver."""
    if type(func) is ast.Attribute:
        owner = HANDLERS[type(func.value)](m, func.value)
        receiver = Seen(owner)
        m.record(AttributeRead(func.attr, m.site(func), receiver))
        return attribute(m, owner, func.attr, func), func.attr, receiver
    m.callee = func
    callee = HANDLERS[type(func)](m, func)
    is_alias = type(callee) is Bound or (type(callee) is Native and len(callee.bound) > 1)
    return callee, callee.title if is_alias else getattr(func, "id", ""), None


def _as_passed(items: list[Item]) -> Seen:
    """The call may add to a list among its arguments."""
    for item in items:
        if type(item.value) is Items:
            items = [structs.replace(each, value=Seen(each.value)) for each in items]
            break
    return Seen(Items(items, tuple))


@handles(ast.Call)
def _call(m: Machine, node: ast.Call) -> Value:
    is_used = m.statement is not node
    callee, name, receiver = _callee(m, node.func)
    items = _spread(m, node.args)
    keywords = {}
    for keyword in node.keywords:
        value = HANDLERS[type(keyword.value)](m, keyword.value)
        if keyword.arg:
            keywords[keyword.arg] = value
        elif type(value) is Table and not value.open:
            keywords.update({str(key): entry.value for key, entry in value.entries.items()})
        else:
            keywords["**"] = value
    args = Arguments([item.value for item in items], keywords, node, items)
    m.steps += 1
    named = SeenNames(keywords) if keywords else _NO_KEYWORDS
    m.record(Call(name, m.site(node), Seen(callee), receiver, _as_passed(items), named, is_used))
    if name in _ADDERS and m.frame.function:
        # Adding to a list is not reading it.
        variable = getattr(getattr(node.func, "value", None), "id", "")
        if variable in m.frame.names:
            m.frame.unread[variable] = node
    if type(callee) is Either:
        return m.each(callee, lambda each: call(m, each, args), node)
    return call(m, callee, args)


def call(m: Machine, callee: Value, args: Arguments) -> Value:
    return callee.call(m, args) if isinstance(callee, Object) else Unknown(m, args.node)


@handles(ast.List, ast.Tuple, ast.Set)
def _sequence(m: Machine, node: ast.List | ast.Tuple | ast.Set) -> Value:
    m.record(Listing("", m.site(node)))
    return Items(_spread(m, node.elts), _KINDS[type(node)])


@handles(ast.Dict)
def _dict(m: Machine, node: ast.Dict) -> Value:
    table = Table({})
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            containers.put(m, table, m.eval(key), m.item(m.eval(value), value))
        else:
            containers.update(m, table, m.eval(value), ALWAYS, value)
    return table


def _nest(
    m: Machine, loops: list[ast.comprehension], when: Condition, emit: Emit, weight: int
) -> None:
    if not loops:
        emit(when)
        return
    loop, before = loops[0], m.path
    for item in list(containers.members(m, m.eval(loop.iter), loop.iter)):
        m.spend(weight)
        m.turn = m.steps
        kept = when & item.when
        m.path = before & kept
        bind(m, loop.target, item.value)
        for condition in loop.ifs:
            if m.path is not NEVER:
                kept &= test(m, condition)
                m.path = before & kept
        if m.path is not NEVER:
            _nest(m, loops[1:], kept, emit, weight)
        m.path = before


def _comprehend(m: Machine, node: ast.ListComp | ast.DictComp, emit: Emit) -> None:
    outer, turn = m.frame, m.turn
    m.frame = Frame(outer.module, {}, outer)
    m.frame.function, m.frame.receiver = outer.function, outer.receiver
    m.frame.building = outer.building
    _nest(m, node.generators, ALWAYS, emit, m.source.weight(node))
    m.frame, m.turn = outer, turn


@handles(ast.ListComp, ast.SetComp, ast.GeneratorExp)
def _comprehension(m: Machine, node: ast.ListComp) -> Value:
    items: list[Item] = []
    _comprehend(m, node, lambda w: items.append(m.item(m.eval(node.elt), node.elt, w)))
    return Items(items, _KINDS.get(type(node), list))


@handles(ast.DictComp)
def _dict_comprehension(m: Machine, node: ast.DictComp) -> Value:
    table = Table({})

    def emit(when: Condition) -> None:
        containers.put(m, table, m.eval(node.key), m.item(m.eval(node.value), node.value, when))

    _comprehend(m, node, emit)
    return table


@handles(ast.Subscript)
def _subscript(m: Machine, node: ast.Subscript) -> Value:
    owner, key = m.eval(node.value), m.eval(node.slice)
    m.record(Indexing("", m.site(node), Seen(owner), Seen(key)))
    return m.across([owner, key], partial(containers.lookup, m, node), node)


@handles(ast.Slice)
def _slice(m: Machine, node: ast.Slice) -> Value:
    bounds = [part and m.eval(part) for part in (node.lower, node.upper, node.step)]
    known = all(bound is None or type(bound) is int for bound in bounds) and bounds[2] != 0
    return containers.Slice(slice(*bounds)) if known else Unknown(m, node)


@handles(ast.JoinedStr)
def _f_string(m: Machine, node: ast.JoinedStr) -> Value:
    parts = []
    for part in node.values:
        if type(part) is ast.Constant:
            parts.append(part.value)
            if "{" in str(part.value) and m.frame.function:
                strings.record_template(m, node, str(part.value))
        elif type(part) is ast.FormattedValue:
            value = HANDLERS[type(part.value)](m, part.value)
            if part.format_spec or part.conversion not in _AS_STR:
                value = Unknown(m, part.value)
            parts.append(value if type(value) is str else strings.text(m, value, part.value))
    return strings.concatenate(m, parts, node)


def _under(m: Machine, when: Condition, node: ast.expr) -> list[tuple[Condition, Value]]:
    before = m.path
    m.path = before & when
    found = [] if m.path is NEVER else [(when, m.eval(node))]
    m.path = before
    return found


@handles(ast.IfExp)
def _conditional(m: Machine, node: ast.IfExp) -> Value:
    when = test(m, node.test)
    m.record(Branch("", m.site(node), when))
    return m.either([*_under(m, when, node.body), *_under(m, ~when, node.orelse)], node)


@handles(ast.BoolOp)
def _and_or(m: Machine, node: ast.BoolOp) -> Value:
    going_on = ALWAYS
    choices = []
    for operand in node.values[:-1]:
        for _, value in _under(m, going_on, operand):
            if not isinstance(value, Condition | bool):
                m.record(Truth("operand", m.site(operand), Seen(value)))
            holds = m.truth(value, operand)
            stops = ~holds if isinstance(node.op, ast.And) else holds
            choices.append((going_on & stops, value))
            going_on &= ~stops
    return m.either([*choices, *_under(m, going_on, node.values[-1])], node)


@handles(ast.UnaryOp)
def _unary(m: Machine, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return boolean(~test(m, node.operand))
    value = m.eval(node.operand)
    return -value if isinstance(node.op, ast.USub) and type(value) is int else Unknown(m, node)


@handles(ast.BinOp)
def _binary(m: Machine, node: ast.BinOp) -> Value:
    both = [m.eval(node.left), m.eval(node.right)]
    return m.across(both, lambda left, right: operators.binary(m, node.op, left, right, node), node)


@handles(ast.Compare)
def _compare(m: Machine, node: ast.Compare) -> Value:
    left, holds = m.eval(node.left), ALWAYS
    for op, operand in zip(node.ops, node.comparators, strict=True):
        right = m.eval(operand)
        m.record(Comparison(_OPERATORS[type(op)], m.site(node), Seen(left), Seen(right), operand))
        holds &= operators.compare(m, type(op), left, right, node)
        left = right
    return boolean(holds)


@handles(ast.Lambda)
def _lambda(m: Machine, node: ast.Lambda) -> Value:
    return Function(node, m.frame)


@handles(ast.NamedExpr)
def _walrus(m: Machine, node: ast.NamedExpr) -> Value:
    value = m.eval(node.value)
    bind(m, node.target, value)
    return value


@handles(ast.Yield, ast.YieldFrom)
def _yield(m: Machine, node: ast.Yield | ast.YieldFrom) -> Value:
    # No variable can be called `yield`.
    yielded = m.frame.names.setdefault("yield", Items([]))
    if node.value and type(yielded) is Items:
        value = m.eval(node.value)
        many = value if isinstance(node, ast.YieldFrom) else m.sequence([value], node.value)
        containers.extend(m, yielded, many, node.value)
    return None


HANDLERS.update({kind: Unknown for kind in ast.expr.__subclasses__() if kind not in HANDLERS})
