"""The answers to `model.spack.Surroundings`."""

from __future__ import annotations

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from recipelint.model.spack import Usage
from recipelint.readers.spack.declared import strings_in
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.methods import is_recipe
from recipelint.readers.spack.neighbours import Neighbours
from recipelint.readers.spack.repository import Need, turned_on

_WORD = re.compile(r"\w[\w-]*")
_TESTED = re.compile(r"""[+~](\w[\w.-]*)|["' ](\w[\w.-]*)=\w|(?<!spec\[)["'](\w[\w.-]*)["']""")
_NAMED = re.compile(r"[+~](\w[\w.-]*)|(?:^|\s)-(\w[\w.-]*)|(\w[\w.-]*):?=")


class RecipeSurroundings:
    def __init__(self, m: Evaluation, neighbours: Neighbours) -> None:
        self._m = m
        self._neighbours = neighbours
        self._usage: Usage | None = None

    def usage(self) -> Usage:
        if self._usage is None:
            m = self._m
            code = "\n".join(self._code())
            tested = frozenset("".join(names) for names in _TESTED.findall(code))
            lower = code.lower()
            words = frozenset((*_WORD.findall(lower), *re.findall("[a-z0-9]+", lower)))
            self._usage = Usage(tested, words, self._directives(), m.reads_unknown)
        return self._usage

    def _code(self) -> Iterator[str]:
        """The lines of every function and assignment, in this recipe and those it inherits."""
        modules = {cls.module for cls in self._m.package.cls.lineage if is_recipe(cls)}
        for source in (module.source for module in modules if module):
            for top in source.tree.body:
                for node in top.body if isinstance(top, ast.ClassDef) else [top]:
                    if isinstance(node, ast.FunctionDef):
                        first = min([node.lineno, *(each.lineno for each in node.decorator_list)])
                        lines = source.lines[first - 1 : node.end_lineno]
                        yield from (line for line in lines if not line.lstrip().startswith("#"))

    def _directives(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for kind, declarations in self._m.package.declared.items():
            for each in declarations if kind not in ("version", "when") else ():
                if not each.source or "build_systems" in each.source.path:
                    continue
                first = each.values[0] if each.values else each.keywords.get("spec")
                specs = [*each.whens, *(each.values if kind in ("conflicts", "requires") else ())]
                listed = [item.value for item in getattr(each.keywords.get("values"), "items", ())]
                specs += [getattr(value, "when", "") for value in (*listed, *each.values)]
                if any(not isinstance(spec, str | bool) for spec in each.whens):
                    self._m.reads_unknown = True
                for text in (text for spec in specs for text in strings_in(spec)):
                    for names in _NAMED.findall(text):
                        found["".join(names)].append((kind, first if type(first) is str else ""))
        return found

    def supplier(self, dependencies: Sequence[str], name: str, virtuals: bool = True) -> str | None:
        m = self._m
        starts = []
        for each in dependencies:
            specs = [str(d.values[0]) for d in m.package.dependencies.get(each, ())]
            tested = [
                axis.partition(" ")[2] for axis in m.space.axes if axis.startswith(f"^{each} ")
            ]
            starts.append(Need(each, turned_on(" ".join(specs)).union(tested)))
        return self._neighbours.supplier(starts, name, virtuals)

    def at_hand(self, dependencies: Sequence[str]) -> bool:
        return self._neighbours.at_hand(dependencies)

    def is_unknown(self, name: str) -> bool:
        neighbours = self._neighbours
        if not neighbours.whole or name in self._m.space.spack.virtuals:
            return False
        return neighbours.text(name) is None and not neighbours.providers(name)

    def heirs_name(self, word: str) -> bool:
        name = self._m.package.name
        repositories = self._neighbours.repositories
        paths = [(each, path) for each in repositories for path in each.heirs(name)]
        texts = (each.files.read(path) or b"" for each, path in paths)
        inherits = re.compile(rb"class \w+\([^)]*%b" % self._m.package.cls.name.encode())
        return any(word.encode() in text and inherits.search(text) for text in texts)
