"""The packages, variants and versions that spack.yaml and its includes name."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from recipelint.model.environments import Asked
from recipelint.model.places import Gap
from recipelint.model.specs import SpecNode
from recipelint.readers.conda.nodes import Node, Scalar, child, items, key_of, scalars, text_at
from recipelint.readers.environments.scopes import Scopes
from recipelint.readers.environments.spec_lists import Cell, Root, spec_of
from recipelint.readers.spack.specs import SpecError, parse_spec

_CONSTRAINTS = ("variants", "require", "prefer", "conflict")
_IN_A_RULE = ("spec", "one_of", "any_of", "when")


class Manifest:
    """`legacy` has True for the syntax before Spack 1, False for that since, or both."""

    def __init__(self, scopes: Scopes, legacy: Sequence[bool]) -> None:
        self.gaps: list[Gap] = []
        self._scopes, self._legacy = scopes, legacy
        self._toolchains = {name for scope in scopes for name, _ in scope.entries("toolchains")}

    def asked(self, roots: Sequence[Root]) -> Iterator[Asked]:
        """A cell with no name constrains each package that it meets in its matrix."""
        owners = ((root, spec_of(root, self._legacy[0]).root.name) for root in roots)
        for cell, owner in dict.fromkeys((cell, name) for root, name in owners for cell in root):
            yield from self._parsed(cell, owner, is_root=True)
        for cell, owner in dict.fromkeys(self._settings()):
            yield from self._parsed(cell, owner, is_root=False)

    def _settings(self) -> Iterator[tuple[Cell, str]]:
        for scope in self._scopes:
            for written, settings in scope.entries("packages"):
                if (name := written.rstrip(":")) == "all":
                    continue
                key = key_of({written: settings}, written)
                texts = [key.part(0, len(name))] if key else []
                for text in (*texts, *_constraints(settings)):
                    if "$" not in text.text:
                        yield Cell(text.text, scope.place(text)), name

    def _parsed(self, cell: Cell, owner: str, is_root: bool) -> Iterator[Asked]:
        if readings := cell.readings(self._legacy):
            nodes = (
                (structs.replace(spec.root, name=spec.root.name or owner), *spec.dependencies)
                for spec in readings
            )
            packages = tuple(tuple(filter(self._is_package, each)) for each in nodes)
            yield Asked(packages, cell.text, cell.at, is_root)
            return
        try:
            parse_spec(cell.before + cell.text, self._legacy[0])
        except SpecError as error:
            self.gaps.append(Gap(f"this spec was not read: {error}", cell.at))

    def _is_package(self, node: SpecNode) -> bool:
        return bool(node.name) and not (node.sigil == "%" and node.name in self._toolchains)

    def own_versions(self) -> Iterator[tuple[str, str]]:
        """Packages with versions that need no recipe's leave; an empty one stands for any."""
        for scope in self._scopes:
            for name, settings in scope.entries("packages"):
                name = name.rstrip(":")
                # Its externals may be in Spack's own configuration.
                if text_at(settings, "buildable").lower() == "false":
                    yield name, ""
                for external in items(child(settings, "externals")):
                    yield from _version_in(text_at(external, "spec"), name)
                for text in _constraints(settings):
                    yield from _version_in(text.text, name) if "@=" in text.text else ()
            for name, settings in scope.entries("develop"):
                yield from _version_in(text_at(settings, "spec"), name)


def _constraints(settings: Node) -> Iterator[Scalar]:
    for key in _CONSTRAINTS:
        for rule in items(child(settings, key) or child(settings, f"{key}:")):
            yield from scalars(rule)
            yield from (text for part in _IN_A_RULE for text in scalars(child(rule, part)))


def _version_in(text: str, name: str) -> Iterator[tuple[str, str]]:
    try:
        root = parse_spec(text, legacy=True).root
    except SpecError:
        yield name, ""
    else:
        yield from [(root.name or name, root.versions.lstrip("="))] if root.versions else ()
