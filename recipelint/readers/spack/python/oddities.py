"""Records code that is legal Python and unlikely to be meant. The checks judge it."""

from __future__ import annotations

import ast
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from recipelint.model.conditions import ALWAYS, NEVER, any_of
from recipelint.model.spack import Oddity, Slip
from recipelint.model.spelling import nearest
from recipelint.model.text import END, show
from recipelint.readers.spack.python.machine import Machine
from recipelint.readers.spack.python.source import Node
from recipelint.readers.spack.python.values import (
    Item,
    Items,
    Native,
    Unknown,
    Value,
    options,
)

if TYPE_CHECKING:
    from recipelint.readers.spack.python.scopes import Frame

_ADDERS = ("append", "extend", "insert")
_ARGUMENT = re.compile(r"-{1,2}[A-Za-z]|[A-Z][A-Z0-9_]*=|set\(")
_FIELD = re.compile(r"(?<![${\\%])\{(([A-Za-z_]\w*)(?:[.\[(][^{}]*)?)\}")
_OPEN_END = re.compile(r"[\s=,;:/(|]$|\\[nt]$|^$")
_LAST_FLAG = re.compile(rf"(?:^|[\s=])(-[A-Za-z]\S*[\w{END}])\Z")
_NEXT_FLAG = re.compile(r"-(?:[DILO]|W[a-z]|[fl][a-z\d]{2}|-\w)\S*")
_QUOTES_MEET = re.compile(r"""["']\s+[rf]?["']""")


def arguments_in(value: Value) -> list[str]:
    """The strings in a value that look like a tool's arguments."""
    found = []
    for _, option in options(value):
        members = [item.value for item in option.items] if type(option) is Items else [option]
        texts = (text for member in members for _, text in options(member))
        found += [show(t) for t in texts if isinstance(t, str) and _ARGUMENT.match(t)]
    return found


def tested(m: Machine, node: ast.expr, value: Value) -> None:
    if isinstance(node, ast.Constant | ast.JoinedStr) and isinstance(value, str) and value:
        m.note(Oddity.STRING_TESTED, node, show(value))
    elif isinstance(node, ast.Tuple | ast.List) and node.elts:
        m.note(Oddity.OBJECT_TESTED, node, detail="a list or tuple")
    elif type(value) is Native and isinstance(node, ast.Attribute):
        m.note(Oddity.OBJECT_TESTED, node, detail="a method that is not called")


def dropped(m: Machine, node: ast.expr, value: Value) -> None:
    """A statement that only computes a value."""
    if not m.frame.function:
        return
    if type(node) is ast.Name and type(value) is Native:
        m.note(Oddity.NOT_RUN, node)
    if type(value) is Unknown:
        return
    found = arguments_in(value)
    if found and "\n" not in found[0].rstrip():
        m.note(Oddity.DROPPED, node, found[0])
    elif isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Eq):
        m.note(Oddity.DROPPED, node)


def is_argument(text: str) -> bool:
    return bool(_ARGUMENT.match(text))


def nested_lists(m: Machine, arguments: Sequence[Item]) -> None:
    """A list among the arguments of a program, where only strings belong."""
    saved = m.source, m.path
    for item in arguments:
        if type(item.value) is Items:
            m.source, m.path = item.source, saved[1] & item.when
            m.note(Oddity.NESTED_LIST, item.node, detail=next(iter(arguments_in(item.value)), ""))
    m.source, m.path = saved


def called(m: Machine, node: ast.Call) -> None:
    """Adding to a list is not looking at it."""
    func = node.func
    if type(func) is ast.Attribute and func.attr in _ADDERS and type(func.value) is ast.Name:
        added_to(m, func.value, node)
    elif type(func) is ast.Attribute and func.attr.endswith("format") and node.args:
        m.templates.pop(getattr(node.args[0], "value", ""), None)  # as in spec.format("{name}")
    if len(node.args) > 1 or (node.args and type(func) is ast.Name):
        joined_literals(m, node.args)


def added_to(m: Machine, target: ast.Name, node: Node) -> None:
    name = target.id
    if name in m.frame.names:
        m.frame.unread[name] = node
    elif name not in m.frame.module.names and not _is_bound(m, name):
        meant = nearest(name, _lists(m), len(name))
        if meant or not name.startswith("std_"):
            m.note(Oddity.UNBOUND_NAME, target, name, meant or "")


def unbound(m: Machine, node: ast.Name) -> None:
    """A star import and a build's dependencies add names unseen, so only a near miss is noted."""
    name = node.id
    meant = m.meant_by(name)
    called = m.source.lines[node.lineno - 1].encode()[node.end_col_offset :].startswith(b"(")
    if not meant and len(name) > 2 and not called:
        close = [each for each in m.frame.names if each[0] == name[0] or each == "self"]
        meant = nearest(name, [each for each in close if abs(len(each) - len(name)) < 2], 1) or ""
    if meant and not _is_bound(m, name):
        m.note(Oddity.UNBOUND_NAME, node, name, meant)


def _is_bound(m: Machine, name: str) -> bool:
    """Whether anything gives the name a value, on this path or another."""
    frame: Frame | None = m.frame
    while frame:
        code = frame.function.node if frame.function else None
        if name in frame.names or (code and name in _stored(code)):
            return True
        frame = frame.outer
    stars = re.findall(r"from (\S+) import \*", m.source.text)
    return f"global {name}" in m.source.text or not set(stars) <= {"spack", "spack.package"}


@lru_cache(maxsize=1)
def _stored(function: ast.AST) -> set[str]:
    updated = {node.target for node in ast.walk(function) if isinstance(node, ast.AugAssign)}
    names = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Name) and type(node.ctx) is ast.Store and node not in updated:
            names.add(node.id)
        elif isinstance(node, ast.alias | ast.FunctionDef | ast.ExceptHandler):
            names.add(getattr(node, "asname", None) or node.name or "")
    return names


def _lists(m: Machine) -> list[str]:
    return [name for name, value in m.frame.names.items() if type(value) is Items]


def assigned(m: Machine, name: str, value: Value, node: ast.Assign | ast.AnnAssign) -> None:
    frame = m.frame
    old = frame.names.get(name)
    if type(old) is Items and old.kind is list and value is not old:
        if value is None and isinstance(node.value, ast.Call) and name in frame.unread:
            m.note(Oddity.LIST_LOST, node, name)
        elif name in frame.unread and type(value) is Items:
            _overwritten(m, name, old, value, node)
    if type(value) is Items or isinstance(value, str):
        frame.unread[name] = node
    else:
        frame.unread.pop(name, None)


def _overwritten(m: Machine, name: str, old: Items, new: Items, node: Node) -> None:
    kept = {text.partition("=")[0] for text in arguments_in(new)}
    lost = [
        (item, texts[0])
        for item in old.items
        if (texts := arguments_in(item.value)) and m.path & item.when is not NEVER
    ]
    if not lost or any(text.partition("=")[0] in kept for _, text in lost):
        return
    # A short list that some specs replace is a default; one that was built up is not.
    always = m.path == m.frame.entry
    if always or len(lost) > 2 or any(item.when is not ALWAYS for item, _ in lost):
        when = m.reached & any_of(item.when for item, _ in lost)
        slip = Slip(Oddity.OVERWRITTEN, m.source.place(node), when, name, lost[0][1])
        m.slips.setdefault((Oddity.OVERWRITTEN, node), slip)


def unread_lists(m: Machine, function: ast.FunctionDef) -> None:
    """At the end of a function: arguments gathered under a name that nothing looks at."""
    for name, node in m.frame.unread.items():
        found = arguments_in(m.frame.names.get(name))
        unbound = (s.subject for s in m.slips.values() if s.kind is Oddity.UNBOUND_NAME)
        if found and name not in unbound and not _is_looked_at(name, function):
            slip = Slip(Oddity.NEVER_USED, m.source.place(node), ALWAYS, name, found[0])
            m.slips.setdefault((Oddity.NEVER_USED, node), slip)


def _is_looked_at(name: str, function: ast.FunctionDef) -> bool:
    receivers = set()
    for node in ast.walk(function):
        if isinstance(node, ast.Attribute) and node.attr in _ADDERS:
            receivers.add(node.value)
        elif isinstance(node, ast.Name):
            if node.id == "locals":
                return True
            if node.id == name and isinstance(node.ctx, ast.Load) and node not in receivers:
                return True
        elif isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == name:
            if isinstance(node.value, ast.Name | ast.Attribute | ast.Subscript):
                return True  # another name for a list that lives on
        elif (isinstance(node, ast.arg) and node.arg == name) or (
            isinstance(node, ast.Global | ast.Nonlocal) and name in node.names
        ):
            return True
    return False


def braces(m: Machine, node: Node, text: str) -> None:
    """A plain literal that names a variable in braces."""
    for found in _FIELD.finditer(text):
        name = found[2]
        is_variable = name in m.frame.names or name.startswith("spack_") or "self." in found[1]
        # In an f-string, doubled braces are meant to stay.
        if is_variable and "{" + found[0] not in m.source.segment(node):
            m.templates.setdefault(text, (m.source, node, found[0]))
            return


def joined_literals(m: Machine, elements: Sequence[ast.expr]) -> None:
    """Adjacent literals in a list, which Python joins into one member."""
    for element in elements:
        node = element
        if type(node) is ast.Call and type(node.func) is ast.Attribute:
            node = node.func.value
        elif type(node) is ast.BinOp:
            node = node.left
        if type(node) is ast.Constant:
            if type(node.value) is not str:
                continue
            width = (node.end_col_offset or 0) - node.col_offset
            if node.lineno == node.end_lineno and width < len(node.value) + 4:
                continue
        elif type(node) is not ast.JoinedStr:
            continue
        if node.lineno != node.end_lineno or _QUOTES_MEET.search(m.source.segment(node)):
            _joined(m, node, len(elements))


def _joined(m: Machine, node: ast.expr, siblings: int) -> None:
    pieces = m.source.pieces(node)
    words = siblings > 1 and all(re.fullmatch(r"[A-Za-z0-9][\w./+-]{0,40}", p) for p in pieces)
    for left, right in pairwise(pieces):
        flags = _ARGUMENT.match(left) and _ARGUMENT.match(right) and not _OPEN_END.search(left)
        if flags or (words and left[-1].isalnum()):
            m.note(Oddity.JOINED_LITERALS, node, left, right)


def joined_flags(m: Machine, left: str, right: str, node: Node) -> None:
    """Two strings of compiler flags that are put together with no blank."""
    if (start := _NEXT_FLAG.match(right)) and (end := _LAST_FLAG.search(left[-200:])):
        m.note(Oddity.JOINED_FLAGS, node, show(end[1]), show(start[0]))


def bare_else(m: Machine, node: ast.IfExp) -> None:
    """`"-DX=%s" % "ON" if test else "OFF"`, where the template binds to the first word alone."""
    if type(node.body) is ast.BinOp:
        parts = node.body.left, node.body.right, node.orelse
        template, *words = (getattr(part, "value", None) for part in parts)
        plain = all(type(word) is str and word.isalnum() for word in words)
        if plain and type(template) is str and _ARGUMENT.match(template):
            m.note(Oddity.BARE_ELSE, node, template, str(words[1]))


def repeated_test(m: Machine, node: ast.If) -> None:
    """An `elif` that repeats an earlier test of its chain."""
    code, later = m.source.segment(node.test), node.orelse
    while len(later) == 1 and type(later[0]) is ast.If:
        if m.source.segment(later[0].test) == code:
            m.note(Oddity.REPEATED_TEST, later[0].test)
        later = later[0].orelse


def equal_arms(
    m: Machine, node: ast.If | ast.IfExp, yes: Sequence[Node], no: Sequence[Node]
) -> None:
    if len(yes) != len(no) or type(yes[0]) is not type(no[0]) or isinstance(yes[0], ast.Pass):
        return
    if all(m.source.segment(a) == m.source.segment(b) for a, b in zip(yes, no, strict=True)):
        m.note(Oddity.EQUAL_ARMS, no[0], m.source.label(node.test), m.source.segment(no[0]))
