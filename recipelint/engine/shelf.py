"""Reads recipes, and finds them again for the evidence that pairs with them."""

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

from recipelint.engine.context import Context
from recipelint.engine.inputs import Input, Kind
from recipelint.model.builds import Recipe

if TYPE_CHECKING:
    from recipelint.readers.spack import SpackReader

#: A pull request's recipes are kept. A repository's would not fit in memory, and are read again.
_MOST_KEPT = 200
_KEPT = "kept recipes"


def read_recipe(found: Input, context: Context) -> Recipe:
    """With what the logs show of the calls that it makes."""
    kept = context.shared.get(_KEPT)
    if isinstance(kept, dict) and isinstance(recipe := kept.get(found), Recipe):
        return recipe
    recipe = _read(found, context)
    if context.logs:
        from recipelint.engine.logs import with_logged_calls

        recipe = with_logged_calls(recipe, context.logs)
    if isinstance(kept, dict) and len(kept) < _MOST_KEPT:
        kept[found] = recipe
    return recipe


def _read(found: Input, context: Context) -> Recipe:
    options = context.options
    if found.kind is Kind.CONDA:
        from recipelint.readers.conda import read_conda_recipe

        return read_conda_recipe(
            found.path,
            context.files,
            context.knowledge,
            options.variant,
            pinning=options.variant_configs,
        )

    spec = found.spec or options.spec
    return spack_reader(context).read(found.path, spec, installed=bool(found.spec))


def spack_reader(context: Context) -> "SpackReader":
    from recipelint.readers.spack import SpackReader

    reader = context.shared.get("spack")
    if not isinstance(reader, SpackReader):
        reader = SpackReader(context.files, context.knowledge, context.options.spack_repos)
        context.shared["spack"] = reader
    return reader


class Shelf:
    """The recipes of a run that could be read, by the packages that they make.

    A worker hands back only the names, so what it read is read here again if evidence needs it.
    """

    def __init__(self, context: Context, keeps: bool = False) -> None:
        self.context = context
        self._inputs: list[Input] = []
        self._by_package: dict[str, list[Input]] = defaultdict(list)
        if keeps:
            context.shared[_KEPT] = {}

    def __len__(self) -> int:
        return len(self._inputs)

    def add(self, found: Input, packages: Collection[str]) -> None:
        self._inputs.append(found)
        for name in packages:
            self._by_package[name].append(found)

    def making(self, package: str) -> list[Recipe]:
        """An environment may build one recipe for several specs, and it is still one recipe."""
        alike = self._by_package.get(package, ())
        inputs = alike if len(alike) < 2 else dict.fromkeys(f._replace(spec="") for f in alike)
        return [read_recipe(found, self.context) for found in inputs]

    def all(self) -> list[Recipe]:
        return [read_recipe(found, self.context) for found in self._inputs]
