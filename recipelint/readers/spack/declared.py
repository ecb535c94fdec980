"""A package's directives, in the terms of the shared model."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from recipelint.model.builds import Dependency, Patch, Role
from recipelint.model.conditions import ALWAYS
from recipelint.model.flags import Flag
from recipelint.model.places import InputError, Place
from recipelint.model.spack import Variant
from recipelint.model.text import Text, hole, is_literal
from recipelint.readers.files import Files, join, read_text
from recipelint.readers.spack.directives import Declaration
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.python.values import Items, Value, options

T = TypeVar("T")

_PLAIN_RANGE = re.compile(r"@(?:\d++(?:\.\d++)*+)?(?::(?:\d++(?:\.\d++)*+)?)?(?<!@)").fullmatch
_SPEC_ARGUMENTS = {"conflicts": 1, "requires": None}
_ROLES = {"build": Role.BUILD, "link": Role.HOST, "run": Role.RUN}


class Lazy(Sequence[T]):
    """Most recipes are never asked for most of what they declare."""

    def __init__(self, make: Callable[[], Iterable[T]]) -> None:
        self._make = make

    @cached_property
    def _items(self) -> tuple[T, ...]:
        return tuple(self._make())

    def __getitem__(self, index: Any) -> Any:
        return self._items[index]

    def __iter__(self) -> Iterator[T]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


def strings_in(value: Value) -> list[str]:
    listed = [item.value for item in value.items] if type(value) is Items else [value]
    return [text for each in listed for _, text in options(each) if isinstance(text, str)]


def roles(dependency: Declaration) -> tuple[Role, ...]:
    types = dependency.keywords.get("type") or ""
    return _roles_in(types if type(types) is str else " ".join(strings_in(types)))


@lru_cache(maxsize=64)
def _roles_in(types: str) -> tuple[Role, ...]:
    types = " ".join(_ROLES) if types == "all" else types or "build link"
    return tuple(role for kind, role in _ROLES.items() if kind in types)


class Declared:
    def __init__(self, m: Evaluation, files: Files, at: Place) -> None:
        self._m = m
        self._space = m.space
        self._package = m.package
        self._files = files
        self._at = at

    def _place(self, declaration: Declaration) -> Place:
        """What is inherited stands on the class statement."""
        own = declaration.source is self._m.own and declaration.node
        return self._m.own.place(own) if own else self._at

    def record_specs(self) -> None:
        """Those of the recipe's own directives and decorators."""
        m = self._m
        m.begin(m.own, ALWAYS)
        for use, text, node in self._specs():
            if type(text) is str and is_literal(text) and not _PLAIN_RANGE(text):
                m.parsed(use, text, node)

    def _specs(self) -> Iterator[tuple[str, Value, Any]]:
        own = self._m.own
        for cls in (each for each in self._package.cls.lineage if each.source is own):
            for each in cls.declarations:
                if "when" in each.keywords and each.source is own:
                    yield "when", each.keywords["when"], each.node
                if each.kind in _SPEC_ARGUMENTS and each.source is own:
                    for text in each.values[: _SPEC_ARGUMENTS[each.kind]]:
                        yield each.kind, text, each.node
            for function in cls.functions:
                for name, calls in function.decorators.items():
                    for call in calls:
                        text = call.get(0) if name == "when" else call.keywords.get("when")
                        yield "when", text, call.node

    def variants(self) -> dict[str, Variant]:
        space, found = self._space, {}
        for name, definitions in self._package.variants.items():
            own = [d.declaration for d in definitions if d.declaration.source is self._m.own]
            values = [] if space.is_switch(name) else space.values(name)
            found[name] = Variant(
                name,
                self._place(own[0]) if own else self._at,
                None if values is None else tuple(values),
                bool(own),
                any(each.is_switch for each in definitions),
                not all(each.is_switch for each in definitions),
                " ".join(text for each in own for text in strings_in(each.get(2, "description"))),
                any(each.keywords.get("sticky") is True for each in own),
            )
        return found

    def provides(self) -> Iterator[str | None]:
        for declaration in self._package.declared.get("provides", ()):
            yield from (each if isinstance(each, str) else None for each in declaration.values)

    def switches(self) -> Iterator[Flag]:
        for name, definitions in self._package.variants.items():
            if self._space.is_switch(name):
                at = self._place(definitions[-1].declaration)
                for sign, state in (("+", True), ("~", False)):
                    yield Flag(Text(sign + name), at, self._space.setting((name, state)))

    def dependencies(self) -> Iterator[Dependency]:
        for name, declarations in self._package.dependencies.items():
            for each in declarations:
                at, when = self._place(each), self._space.when(each)
                constraint = each.values[0].removeprefix(name).strip() if name else ""
                for role in roles(each):
                    yield Dependency(name or hole("dependency"), role, at, constraint, when)

    def patches(self) -> Iterator[Patch]:
        for each in self._package.declared.get("patch", ()):
            name = each.get(0, "url_or_filename")
            name = name if isinstance(name, str) else hole("patch")
            yield Patch(name, self._place(each), self._space.when(each), self._diff(name, each))

    def _diff(self, name: str, declaration: Declaration) -> str | None:
        if not declaration.source or "://" in name or "\0" in name:
            return None
        folder = os.path.dirname(declaration.source.path) or "."
        path = join(folder, name)
        try:
            return read_text(self._files, path) if self._files.is_inside(path, folder) else None
        except InputError:
            return None

    def attribute(self, *names: str) -> tuple[str, ...]:
        return tuple(text for name in names for text in strings_in(self._package.cls.find(name)))
