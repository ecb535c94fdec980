"""Spack's helpers that make arguments: `define`, `with_or_without` and their kin."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.events import Truth
from recipelint.model.syntax import Node
from recipelint.model.text import is_literal
from recipelint.model.values import Kind
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.python import expressions, strings
from recipelint.readers.spack.python.machine import Machine
from recipelint.readers.spack.python.scopes import MISSING
from recipelint.readers.spack.python.seen import Seen
from recipelint.readers.spack.python.values import (
    Arguments,
    Item,
    Items,
    Object,
    Unknown,
    Value,
    options,
)
from recipelint.readers.spack.spec_objects import SpecObject
from recipelint.readers.spack.variant_objects import value_of, variant_named


class Receiver(Object):
    """A package or builder, as far as the helpers need to know it."""

    def find(self, m: Evaluation, name: str, node: Node) -> Value:
        raise NotImplementedError


class Helper(Object):
    """May be called as a method or as a function, so a package that comes first is set aside."""

    seen_as = Kind.HELPER

    def __init__(self, function: Callable[[Evaluation, Arguments, Receiver | None], Value]) -> None:
        self.function = function

    @property
    def title(self) -> str:
        return next(name for name, helper in HELPERS.items() if helper is self)

    def call(self, m: Machine, args: Arguments) -> Value:
        if not isinstance(m, Evaluation):
            return Unknown(m, args.node)
        receivers = [value for value in args.values if isinstance(value, Receiver)]
        rest = structs.replace(args, values=args.values[len(receivers) :])
        return self.function(m, rest, receivers[0] if receivers else None)


def _cmake_entry(m: Machine, name: Value, value: Value, node: Node, kind: str = "STRING") -> Value:
    def spelt(each: Value) -> Value:
        if isinstance(each, bool):
            return f":BOOL={'ON' if each else 'OFF'}"
        listed = type(each) is Items or hasattr(each, "stands_for")
        word = strings.join(m, ";", each, node) if listed else strings.text(m, each, node)
        return strings.concatenate(m, [f":{kind}=", word], node)

    parts = ["-D", strings.text(m, name, node), m.each(value, spelt, node)]
    return strings.concatenate(m, parts, node)


def _define(m: Evaluation, args: Arguments, receiver: Receiver | None) -> Value:
    return _cmake_entry(m, args.get(0, "cmake_var"), args.get(1, "value"), args.node)


def _from_variant(m: Evaluation, args: Arguments, receiver: Receiver | None) -> Value:
    node = args.node

    def entry(option: Value, variant: Value) -> Value:
        default = option.lower() if isinstance(option, str) else option
        name = variant_named(m, default if variant is None else variant, node)
        if name is None:
            return _cmake_entry(m, option, Unknown(m, node), node)
        exists = m.space.exists(name)
        made = _cmake_entry(m, option, value_of(m, name, node), node)
        return m.either([(exists, made), (~exists, "")], node)

    return m.across([args.get(0, "cmake_var"), args.get(1, "variant")], entry, node)


def _architectures(option: str, variant: str) -> Helper:
    def entry(m: Evaluation, args: Arguments, receiver: Receiver | None) -> Value:
        given = structs.replace(args, values=[option, variant])
        return _from_variant(m, given, receiver) if variant in m.package.variants else ""

    return Helper(entry)


def _cache_entry(kind: str) -> Helper:
    """An entry of the initial cache file, as the `-D` that would do the same."""

    def entry(m: Evaluation, args: Arguments, receiver: Receiver | None) -> Value:
        node = args.node
        if kind == "BOOL":
            value = args.get(1, "boolean_value")
            tested = args.node_of(1, m.source)
            if not isinstance(value, Condition | bool):
                m.record(Truth("argument", m.site(tested), Seen(value)))
            holds = m.truth(value, tested)
            value = m.either([(holds, True), (~holds, False)], node)
        else:
            value = strings.text(m, args.get(1, "value"), args.node_of(1, m.source))
        return _cmake_entry(m, args.get(0, "name"), value, node, kind)

    return Helper(entry)


def _toggles(yes: str, no: str) -> Helper:
    def arguments(m: Evaluation, args: Arguments, receiver: Receiver | None) -> Value:
        node, activation = args.node, args.get(1, "activation_value")

        def listed(option: Value, variant: Value) -> Value:
            name = variant_named(m, variant or option, node)
            settings = _settings(m, name, option) if name and isinstance(option, str) else None
            if name is None or settings is None:
                return Items([m.item(Unknown(m, node), node)])
            items: list[Item] = []
            before = m.path
            for word, active in settings:
                own = receiver.find(m, f"{yes}_or_{no}_{word}", node) if receiver else MISSING
                for state in (True, False):
                    when = m.space.exists(name) & (active if state else ~active)
                    m.path = before & when
                    if m.path is NEVER:
                        continue
                    if own is not MISSING:
                        text = expressions.call(m, own, Arguments([state], {}, node))
                    elif state:
                        text = _activated(m, f"--{yes}-{word}", word, activation, node)
                    else:
                        text = f"--{no}-{word}"
                    items.append(m.item(text, node, when))
            m.path = before
            return Items(items)

        return m.across([args.get(0, "name"), args.get(2, "variant")], listed, node)

    return Helper(arguments)


def _settings(m: Evaluation, name: str, option: str) -> list[tuple[str, Condition]] | None:
    space = m.space
    if space.is_switch(name):
        return [(option, space.is_on(name))]
    values, skipped = space.values(name), m.package.variants[name][-1].non_features
    if values is None:
        return None
    return [(value, space.has(name, value)) for value in values if value not in skipped]


def _activated(m: Evaluation, flag: str, word: str, activation: Value, node: Node) -> Value:
    if activation is None:
        return flag
    if activation == "prefix":
        spec = SpecObject().lookup(m, word, node)
        value = expressions.attribute(m, spec, "prefix", node)
    else:
        value = expressions.call(m, activation, Arguments([word], {}, node))
    choices = []
    for when, each in options(value):
        given = (
            m.truth(each, node)
            if not isinstance(each, Object) and is_literal(str(each))
            else ALWAYS
        )
        text = strings.concatenate(m, [flag, "=", strings.text(m, each, node)], node)
        choices += [(when & given, text), (when & ~given, flag)]
    return m.either(choices, node)


HELPERS = {
    "define": Helper(_define),
    "define_from_variant": Helper(_from_variant),
    "define_cmake_cache_from_variant": Helper(_from_variant),
    "define_cuda_architectures": _architectures("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"),
    "define_hip_architectures": _architectures("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"),
    "cmake_cache_option": _cache_entry("BOOL"),
    "cmake_cache_string": _cache_entry("STRING"),
    "cmake_cache_path": _cache_entry("PATH"),
    "cmake_cache_filepath": _cache_entry("FILEPATH"),
    "with_or_without": _toggles("with", "without"),
    "enable_or_disable": _toggles("enable", "disable"),
}
