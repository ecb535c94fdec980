"""What the other recipes of a repository say, read only as far as a question needs."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from functools import cache, cached_property

from recipelint.model.places import InputError
from recipelint.readers.spack.modules import Modules
from recipelint.readers.spack.package import Package
from recipelint.readers.spack.repository import Repository, parents, runtime_dependencies


class Neighbours:
    def __init__(self, modules: Modules, repositories: Sequence[Repository]) -> None:
        self._modules = modules
        self.repositories = repositories
        self.lacks_variant = cache(self._lacks_variant)
        self._brought: dict[tuple[str, tuple[str, ...]], bool | None] = {}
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

    def _direct_needs(self, name: str) -> frozenset[str] | None:
        """None for a name that has no recipe."""
        text = self.text(name)
        if text is None:
            return None
        needs = runtime_dependencies(text)
        for parent in parents(text):
            if "/" in parent:
                needs |= self._modules.base_dependencies(parent.partition("/")[2])
            else:
                needs |= runtime_dependencies(self.text(parent) or b"")
        return frozenset(needs)

    def brings(self, dependency: str, names: tuple[str, ...]) -> bool | None:
        """Searches every configuration at once, so only a no is definite."""
        if (dependency, names) not in self._brought:
            self._brought[dependency, names] = self._search(dependency, names)
        return self._brought[dependency, names]

    def _search(self, dependency: str, names: tuple[str, ...]) -> bool | None:
        seen, waiting, virtuals = {dependency}, deque([dependency]), list[str]()
        while waiting or virtuals:
            if waiting:
                current = waiting.popleft()
                needs = self.needs(current)
                virtuals += [current] if needs is None else []
            else:
                # Providers are left until last, as finding them means reading every recipe.
                needs = frozenset(self.providers(virtuals.pop()))
            if needs and not needs.isdisjoint(names):
                return True
            new = (needs or frozenset()) - seen
            waiting += new
            seen |= new
        return False if self.whole else None
