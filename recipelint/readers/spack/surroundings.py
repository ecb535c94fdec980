"""The answers to `model.spack.Surroundings`."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator, Sequence

from recipelint.model.builds import Role
from recipelint.model.conditions import ALWAYS
from recipelint.model.spack import Usage
from recipelint.readers.spack.declared import roles
from recipelint.readers.spack.directives import Declaration
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.methods import is_recipe
from recipelint.readers.spack.neighbours import Neighbours
from recipelint.readers.spack.repository import Need, turned_on

_WORD = re.compile(r"\w[\w-]*")
_TESTED = re.compile(r"""[+~](\w[\w.-]*)|["' ](\w[\w.-]*)=\w|(?<!spec\[)["'](\w[\w.-]*)["']""")


def _specs(declaration: Declaration) -> list[str]:
    """The specs in a directive that are about the package itself."""
    specs = list(declaration.whens)
    if declaration.kind in ("conflicts", "requires"):
        specs += declaration.values
    elif declaration.kind in ("variant", "build_system"):
        listed = [item.value for item in getattr(declaration.keywords.get("values"), "items", ())]
        specs += [getattr(value, "when", "") for value in (*listed, *declaration.values)]
    return [spec for spec in specs if isinstance(spec, str)]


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
            declarations = (each for listed in m.package.declared.values() for each in listed)
            unread = any(type(w) not in (str, bool) for d in declarations for w in d.whens)
            self._usage = Usage(tested, words, m.reads_unknown or unread)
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

    def directives(self, variant: str) -> list[tuple[str, str]]:
        found = []
        names = re.compile(
            rf"(?:[+~]|(?<!\S)-){re.escape(variant)}(?![\w.-])|(?<![\w.-]){re.escape(variant)}:?="
        )
        for cls in filter(is_recipe, self._m.package.cls.lineage):
            for each in cls.declarations:
                if each.kind not in ("version", "when") and names.search(" ".join(_specs(each))):
                    first = each.get(0, "spec")
                    found.append((each.kind, first if type(first) is str else ""))
        return found

    def always_supplied(self, name: str) -> bool:
        fixed = [
            dependency
            for dependency, declarations in self._m.package.dependencies.items()
            if any(
                not d.whens and d.guard is ALWAYS and roles(d) - {Role.BUILD} for d in declarations
            )
        ]
        return self._neighbours.likely_supplier(self._needs(fixed), name) is not None

    def supplier(self, dependencies: Sequence[str], name: str, virtuals: bool = True) -> str | None:
        return self._neighbours.supplier(self._needs(dependencies), name, virtuals)

    def _needs(self, dependencies: Sequence[str]) -> list[Need]:
        m = self._m
        starts = []
        axes = [axis for axis in m.space.axes if axis[0] == "^"]
        for each in dependencies:
            specs = [str(d.values[0]) for d in m.package.dependencies.get(each, ())]
            tested = [axis.partition(" ")[2] for axis in axes if axis.startswith(f"^{each} ")]
            starts.append(Need(each, turned_on(" ".join(specs)).union(tested)))
        return starts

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
