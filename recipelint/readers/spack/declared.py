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
from recipelint.model.spack import Oddity, Variant
from recipelint.model.text import hole, is_literal
from recipelint.readers.files import Files, join, read_text
from recipelint.readers.spack.directives import Declaration
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.python.values import Items, Value, options

T = TypeVar("T")

_PLAIN_RANGE = re.compile(r"@(?:\d++(?:\.\d++)*+)?(?::(?:\d++(?:\.\d++)*+)?)?(?<!@)").fullmatch
_SPEC_ARGUMENTS = {"conflicts": 1, "requires": None}
_ADVISORY = re.compile("no-op|no effect|deprecated|ignored|unused|dummy|for testing", re.IGNORECASE)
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
    return tuple(role for kind, role in _ROLES.items() if kind in (types or "build link"))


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

    def audit(self) -> None:
        """Note the faults in the specs of the recipe's own directives."""
        m = self._m
        m.source, m.path, m.refusals = m.own, ALWAYS, []
        seen: set[str] = set()
        for cls in self._package.cls.lineage:
            if cls.source is not m.own:
                continue
            for each in cls.declarations:
                when = each.keywords.get("when")
                specs = each.values[: _SPEC_ARGUMENTS.get(each.kind, 0)]
                if (when is None and not specs) or each.source is not m.own:
                    continue
                for text in (when, *specs):
                    if type(text) is str and text not in seen and not _PLAIN_RANGE(text):
                        self._audit(text, each.node, seen, may_name=text is not when)
            for function in cls.functions:
                for name, calls in function.decorators.items():
                    for call in calls:
                        text = call.get(0) if name == "when" else call.keywords.get("when")
                        if type(text) is str:
                            self._audit(text, call.node, seen)

    def _audit(self, text: str, node: Any, seen: set[str], may_name: bool = False) -> None:
        m = self._m
        before = len(m.slips)
        if is_literal(text) and (spec := m.parsed(text, node)):
            name = spec.root.name
            if name not in ("", self._package.name) and not may_name:
                m.note(Oddity.BARE_NAME, node, name, text)
            elif spec.root.settings or spec.dependencies:
                m.audit(spec, node)
        if len(m.slips) == before and not may_name:
            seen.add(text)

    def variants(self) -> dict[str, Variant]:
        space, found = self._space, {}
        for name, definitions in self._package.variants.items():
            own = [d.declaration for d in definitions if d.declaration.source is self._m.own]
            values = [] if space.is_switch(name) else space.values(name)
            at = self._place(own[0]) if own else self._at
            listed = None if values is None else tuple(values)
            found[name] = Variant(name, at, listed, bool(own), any(map(self._is_advisory, own)))
        return found

    def _is_advisory(self, variant: Declaration) -> bool:
        cls = self._package.cls
        external = cls.find("has_code") is False or "raise InstallError" in self._m.own.text[-600:]
        described = _ADVISORY.search(str(variant.get(2, "description")))
        return bool(external or described or variant.keywords.get("sticky") is True)

    def switches(self) -> Iterator[Flag]:
        for name, definitions in self._package.variants.items():
            if self._space.is_switch(name):
                at = self._place(definitions[-1].declaration)
                for sign, state in (("+", True), ("~", False)):
                    yield Flag(sign + name, at, self._space.setting((name, state)))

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
