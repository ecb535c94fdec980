"""Turns what the methods returned and ran into the shared model's calls and flags."""

import re
from collections.abc import Iterable, Iterator

from recipelint.model.conditions import NEVER, Condition
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.meanings import meaning_of
from recipelint.model.places import Place
from recipelint.model.specs import SpecNode
from recipelint.model.text import Text, hole, symbol
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.methods import Builder, Methods
from recipelint.readers.spack.python import strings
from recipelint.readers.spack.python.scopes import Function
from recipelint.readers.spack.python.values import Item, Items, options

_CACHE_ENTRY = re.compile(r'set ?\((\S+) "?(.*?)"? CACHE (\w+)')


def calls_of(methods: Methods, environment: tuple[Flag, ...], at: Place) -> Iterator[Call]:
    m = methods.m
    ran = {tool for tool, _, _ in m.runs}
    for builder, items in methods.arguments.items():
        tool = builder.system.tool
        if tool is None or (tool in ran and not items):
            continue
        hook = builder.cls.find(builder.system.hooks[-1]) if builder.system.hooks else None
        is_own = type(hook) is Function and hook.module.source is m.own
        place = m.own.place(hook.node) if hook and is_own else at
        flags = list(_flags(m, tool, items, builder.when))
        standard = _standard(m, builder, {flag.key for flag in flags}, at)
        yield Call(tool, place, (*standard, *flags), builder.when, environment)
    for tool, run, items in m.runs:
        flags = list(_flags(m, tool, items, run.when))
        yield Call(tool, run.source.place(run.node), tuple(flags), run.when, environment)


def _standard(m: Evaluation, builder: Builder, overridden: set[str], at: Place) -> Iterator[Flag]:
    pinned = dict(m.space.pinned.settings)

    def filled(field: re.Match[str]) -> str:
        value = pinned.get(field[1])
        if m.space.pinned != SpecNode() and field[1] in m.package.variants:
            value = value or tuple(m.package.variants[field[1]][-1].defaults)
        return ",".join(value) if isinstance(value, tuple) else symbol(field[0])

    for template in builder.system.standard:
        if meaning_of(template).key not in overridden:
            text = Text(re.sub(r"\{(\w+)\}", filled, template))
            yield Flag(text, at, builder.when, builder.system.tool)


def _texts(
    m: Evaluation, items: Iterable[Item], when: Condition
) -> Iterator[tuple[str, Place, Condition]]:
    for item in items:
        m.begin(item.source, when)
        at = item.source.place(item.node)
        for chosen, value in options(item.value):
            m.path = when & item.when & chosen
            if m.path is NEVER or value is None:
                continue
            if type(value) is Items:
                value = hole(f"{{{item.source.label(item.node)}}}")
            for spelt, text in options(strings.text(m, value, item.node)):
                if text != "":
                    yield str(text).replace(strings.PRINTED, ""), at, m.path & spelt


def _flags(m: Evaluation, tool: Tool, items: Iterable[Item], when: Condition) -> Iterator[Flag]:
    waiting = None
    for text, at, passed in _texts(m, items, when):
        if text == "-D":
            waiting = at
        elif waiting and text[0] != "-" and at.line in (waiting.line, (waiting.line or 0) + 1):
            yield Flag(Text("-D" + text), at, passed, tool)
        elif entry := _CACHE_ENTRY.match(text):
            yield Flag(Text(f"-D{entry[1]}:{entry[3]}={entry[2]}"), at, passed, tool)
        elif not text.lstrip().startswith("#") and (not text.endswith("\n") or text[0] == "-"):
            waiting = None
            yield Flag(Text(text), at, passed, tool)


def settings_of(m: Evaluation, items: Iterable[Item], when: Condition) -> tuple[Flag, ...]:
    """`NAME=word` for each word of each variable."""
    return tuple(
        Flag(Text(f"{name}={word}"), at, passed)
        for text, at, passed in _texts(m, items, when)
        for name, _, value in [text.partition("=")]
        for word in value.split() or [""]
    )
