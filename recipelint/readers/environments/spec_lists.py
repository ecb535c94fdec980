"""Expands `specs:` with its definitions and matrices into roots, as Spack's spec_list.py does."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from math import prod

from msgspec import Struct, structs

from recipelint.knowledge import Knowledge
from recipelint.model.places import Gap, InputError, Place
from recipelint.model.specs import Spec
from recipelint.readers.conda.nodes import Node, Scalar, child, items, scalars
from recipelint.readers.environments.matching import joined, may_satisfy, size_of
from recipelint.readers.environments.scopes import Scope, Scopes
from recipelint.readers.spack.specs import SpecError, parse_spec

MAX_SPECS, MAX_CHARACTERS = 50_000, 5_000_000


class Cell(Struct, frozen=True):
    """One string in a list of specs. An empty one stands for any that a `when:` picks."""

    text: str
    at: Place
    #: What Spack puts before it, such as the `^` of `$^mpis`.
    before: str = ""

    def readings(self, legacy: Sequence[bool]) -> tuple[Spec, ...]:
        """Without those that do not parse."""
        specs = []
        for each in legacy:
            with suppress(SpecError):
                specs.append(parse_spec(self.text and self.before + self.text, each))
        return tuple(dict.fromkeys(specs))


#: A plain spec, or a cell from each row of a matrix.
Root = tuple[Cell, ...]
_ByName = dict[tuple[bool, str], list[Spec]]


def spec_of(root: Root, legacy: bool) -> Spec:
    return joined(spec for cell in root for spec in cell.readings([legacy, not legacy])[:1])


class SpecLists:
    def __init__(self, scopes: Scopes, legacy: Sequence[bool], knowledge: Knowledge) -> None:
        self.gaps: list[Gap] = []
        #: Definitions in use whose `when:` is Python that asks about the machine.
        self.conditional: list[Gap] = []
        self._legacy, self._knowledge, self._path = legacy, knowledge, scopes.own.path
        self._characters = 0
        self._expanded: dict[str, list[Root]] = {}
        self._defined: dict[str, list[tuple[Node, Node | None, Scope]]] = defaultdict(list)
        for scope in scopes:
            for entry in items(scope.get("definitions")):
                for name, listed in entry.items() if isinstance(entry, dict) else ():
                    self._defined[name].append((listed, child(entry, "when"), scope))
        self.roots = self._list(scopes.own.get("specs"), scopes.own)

    def _spend(self, specs: int, characters: int) -> None:
        self._characters += characters
        if specs > MAX_SPECS or self._characters > MAX_CHARACTERS:
            limit = f"{MAX_SPECS:,} specs or {MAX_CHARACTERS:,} characters"
            raise InputError(self._path, f"its lists of specs expand past the limit of {limit}")

    def _list(self, listed: Node | None, scope: Scope, in_row: bool = False) -> list[Root]:
        roots: dict[Root, None] = {}
        # An alias gives the same text in the same place again.
        entries = {each if isinstance(each, Scalar) else id(each): each for each in items(listed)}
        for entry in entries.values():
            for root in self._entry(entry, scope):
                roots[_as_one_string(root) if in_row else root] = None
                self._spend(len(roots), _length(root))
        return list(roots)

    def _entry(self, entry: Node, scope: Scope) -> Iterator[Root]:
        if not isinstance(entry, Scalar):
            yield from self._matrix(entry, scope)
            yield from self._list(child(entry, "specs"), scope)
        elif entry.text.startswith("$"):
            sigil = entry.text[1:2] if entry.text[1:2] in ("^", "%") else ""
            for first, *rest in self._definition(entry.text[1 + len(sigil) :], scope.place(entry)):
                yield (structs.replace(first, before=sigil + first.before), *rest)
        else:
            yield (Cell(entry.text, scope.place(entry)),)

    def _definition(self, name: str, at: Place) -> list[Root]:
        if name not in self._defined:
            self.gaps.append(Gap(f"no definition of {name} is at hand", at))
        elif name not in self._expanded:
            # One that refers to itself means its earlier entries.
            roots = self._expanded[name] = []
            entries = self._defined[name]
            for listed, when, scope in entries:
                if not isinstance(when, Scalar) or when.text == "True":
                    roots += self._list(listed, scope)
                elif when.text != "False":
                    reason = "only Spack can tell whether this holds; run `spack concretize`"
                    self.conditional.append(Gap(reason, scope.place(when)))
            # Spack refuses a name of which no entry holds, so the rest of a matrix is in use.
            if not roots and all(when and scalars(listed) for listed, when, _ in entries):
                roots.append((Cell("", at),))
        return self._expanded.get(name, [])

    def _matrix(self, entry: Node, scope: Scope) -> Iterator[Root]:
        if not (isinstance(matrix := child(entry, "matrix"), list) and matrix):
            return
        rows = [self._list(row, scope, in_row=True) for row in matrix]
        self._spend(prod(map(len, rows)), 0)
        excluded = self._list(child(entry, "exclude"), scope)
        unwanted: _ByName = defaultdict(list)
        for root, legacy in product(excluded, self._legacy):
            spec = spec_of(root, legacy)
            is_virtual = spec.root.name in self._knowledge.spack_conventions.virtuals
            unwanted[legacy, "" if is_virtual else spec.root.name].append(spec)
        for choice in product(*rows):
            root = tuple(cell for cells in choice for cell in cells)
            if not (excluded and self._may_be_among(root, unwanted)):
                yield root

    def _may_be_among(self, root: Root, unwanted: _ByName) -> bool:
        is_whole = all(cell.text for cell in root)
        for legacy in self._legacy:
            self._spend(0, _length(root))
            have = spec_of(root, legacy)
            for want in (*unwanted[legacy, have.root.name], *unwanted[legacy, ""]):
                self._spend(0, size_of(have) * size_of(want))
                if not is_whole or may_satisfy(have, want, self._knowledge):
                    return True
        return False


def _length(root: Root) -> int:
    return sum(len(cell.before) + len(cell.text) + 1 for cell in root)


def _as_one_string(root: Root) -> Root:
    """A matrix within a row is joined as text, so there `+a` after `^b` is b's."""
    cells = [root[0]]
    for cell in root[1:]:
        if not cells[-1].text:
            break  # whose the rest are is not known
        nodes = spec_of((cells[-1],), legacy=True).dependencies
        words = (f"{n.sigil}{n.name}{'@' * bool(n.versions)}{n.versions} " for n in nodes if n.name)
        cells.append(structs.replace(cell, before="".join(words) + cell.before))
    return tuple(cells)
