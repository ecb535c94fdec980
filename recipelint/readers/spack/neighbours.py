"""What the other recipes of a repository say, read only as far as a question needs."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property

from recipelint.knowledge.spack import Spack
from recipelint.model.places import InputError
from recipelint.readers.spack.modules import Modules
from recipelint.readers.spack.package import Package
from recipelint.readers.spack.repository import (
    Need,
    Repository,
    base_classes,
    parents,
    runtime_dependencies,
    turned_on,
)

#: Dependencies by name, each with what a spec asks of it.
Asked = Mapping[str, str]


class Neighbours:
    def __init__(
        self,
        modules: Modules,
        repositories: Sequence[Repository],
        spack: Spack,
    ) -> None:
        self._modules = modules
        self.repositories = repositories
        self.lacks_variant = cache(self._lacks_variant)
        self._spack = spack
        self.needs = cache(self._direct_needs)

    def text(self, name: str) -> bytes | None:
        """A package's recipe; None for a virtual."""
        texts = (each.text(name) for each in self.repositories)
        text = next((text for text in texts if text is not None), None)
        return None if text and b"\n    virtual = True" in text else text

    @cached_property
    def whole(self) -> bool:
        """Whether every package that a recipe could name is at hand."""
        return any(each.namespace == "builtin" and each.recipe("gcc") for each in self.repositories)

    def providers(self, virtual: str) -> list[str]:
        return [name for each in self.repositories for name in each.providers(virtual)]

    def _lacks_variant(self, name: str, variant: str) -> bool:
        text = self.text(name) if name else None
        if text is None or f'"{variant}"'.encode() in text:
            return False
        path = next(path for each in self.repositories if (path := each.recipe(name)))
        module = self._modules.imported(path)
        try:
            package = Package.of(module) if module else None
        except InputError:
            return False
        return package is not None and package.complete and variant not in package.variants

    def _direct_needs(self, name: str) -> list[Need] | None:
        """None for a name that has no recipe."""
        text = self.text(name)
        if text is None:
            return None
        bases = list(filter(None, map(self._spack.bases.get, base_classes(text))))
        off = tuple(str(v["name"]) for b in bases for v in b.variants if v["default"] is False)
        needs = list(runtime_dependencies(text, off))
        for parent in parents(text):
            needs += runtime_dependencies(self.text(parent) or b"", off)
        for base in bases:
            needs += (
                Need(str(each["spec"]), only_with=turned_on(str(each.get("when", ""))))
                for each in base.dependencies
                if "type" not in each
            )
        return needs

    def at_hand(self, names: Sequence[str]) -> bool:
        """Whether there is a recipe for these packages, and for all that they may need."""
        seen, waiting = set(names), list(names)
        while waiting and not self.whole:
            needs = self.needs(waiting.pop())
            if needs is None:
                return False
            waiting += {need.name for need in needs} - seen
            seen.update(waiting)
        return True

    def supplier(self, starts: Asked, name: str, virtuals: bool) -> str | None:
        """One of some dependencies that is, or with its default variants brings, a package."""
        if not virtuals:
            return self._search(starts, {name}, lambda virtual: ())
        # Finding every provider means reading every recipe, so the usual ones are tried first.
        if likely := self.likely_supplier(starts, name):
            return likely
        wanted = {name, *(self.providers(name) if self.needs(name) is None else ())}
        return self._search(starts, wanted, lambda each: self._usual(each) or self.providers(each))

    def likely_supplier(self, starts: Asked, name: str) -> str | None:
        return self._search(starts, {name, *self._spack.virtuals.get(name, ())}, self._usual)

    def _usual(self, virtual: str) -> Sequence[str]:
        """The default provider, if it is known and at hand."""
        first = self._spack.virtuals.get(virtual, ())[:1]
        return [name for name in first if self.needs(name) is not None]

    def _search(
        self, starts: Asked, wanted: set[str], providers: Callable[[str], Sequence[str]]
    ) -> str | None:
        waiting = deque((name, Need(name, turned_on(spec))) for name, spec in starts.items())
        seen: dict[str, frozenset[str]] = {}
        while waiting:
            origin, (current, asked, _, _) = waiting.popleft()
            # `+x` brings x along, even through a directive that a search of the text cannot read.
            if current in wanted or not wanted.isdisjoint(asked):
                return origin
            if current in seen and asked <= seen[current]:
                continue
            asked = seen[current] = asked.union(seen.get(current, ()))
            needs = self.needs(current)
            if needs is None:
                needs = [Need(provider, asked) for provider in providers(current)]
            refused = re.findall(r"~([\w-]+)", starts[current]) if current in starts else ()
            waiting += [
                (origin, need)
                for need in needs
                if need.only_with <= asked and (need.asked or need.name not in seen)
                if not refused or need.switches.isdisjoint(refused)
            ]
        return None
