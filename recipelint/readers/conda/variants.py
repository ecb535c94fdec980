"""The variants of a recipe: those in `.ci_support`, or else its own configuration and defaults."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from recipelint.knowledge.conda import Conda
from recipelint.model.conda import Selector
from recipelint.model.places import InputError
from recipelint.model.text import hole
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.nodes import Node, Scalar, child, items, scalars, text_at
from recipelint.readers.conda.selectors import SelectedText, namespace
from recipelint.readers.files import join

MAX_VARIANTS = 2_000
_NOT_KEYS = ("zip_keys", "pin_run_as_build", "extend_keys", "ignore_version")
_CONFIG = "conda_build_config.yaml"

#: Resolves the `if` entries in a variants.yaml for a platform.
Resolver = Callable[[str, Node, Mapping[str, str]], Node]


class Variant(NamedTuple):
    name: str
    values: Mapping[str, str]
    file: str

    @property
    def platform(self) -> str:
        return self.values["target_platform"]


class _Matrix(NamedTuple):
    values: dict[str, list[str]]
    zipped: list[list[str]]


def _matrix(document: Node) -> _Matrix:
    entries = document if isinstance(document, dict) else {}
    values = {
        key.replace("-", "_"): found
        for key, node in entries.items()
        if key not in _NOT_KEYS and (found := _values(node))
    }
    groups = child(document, "zip_keys")
    nested = isinstance(groups, list) and any(isinstance(group, list) for group in groups)
    lists = groups if isinstance(groups, list) and nested else [groups or []]
    return _Matrix(values, [[key.text.replace("-", "_") for key in scalars(g)] for g in lists])


def _values(node: Node) -> list[str]:
    return [item.text for item in items(node) if isinstance(item, Scalar)]


class Variants:
    def __init__(self, folder: RecipeFolder, conda: Conda, resolve: Resolver | None) -> None:
        """`resolve` is given for a recipe.yaml."""
        self._folder = folder
        self._conda = conda
        self._resolve = resolve
        self._config_path = join(folder.path, _CONFIG)
        self._config = SelectedText(self._config_path, folder.text(self._config_path) or "")
        self._own: dict[str, _Matrix] = {}
        self._count = 0

    @property
    def selectors(self) -> list[Selector]:
        return self._config.selectors

    def rendered_files(self) -> list[str]:
        support = join(self._folder.path, "..", ".ci_support")
        names = self._folder.files.names(support)
        return [join(support, name) for name in names if name.endswith((".yaml", ".yml"))]

    def from_files(self, paths: list[str]) -> Iterator[Variant]:
        builders = child(
            self._document(join(self._folder.path, "..", "conda-forge.yml")), "build_platform"
        )
        for path in paths:
            name = os.path.splitext(os.path.basename(path))[0]
            given = _matrix(self._document(path))
            platform = given.values.setdefault("target_platform", [self._platform_in(name)])[0]
            builder = text_at(builders, platform.replace("-", "_")).replace("_", "-")
            given.values.setdefault("build_platform", [builder or platform])
            # conda-build also reads the recipe's own file, for the keys that were left out.
            for key, values in self._own_matrix(platform).values.items():
                given.values.setdefault(key, values if len(set(values)) == 1 else [hole(key)])
            yield from self._expand(name, given, path)

    def from_defaults(self) -> Iterator[Variant]:
        defaults = self._conda.defaults
        for platform in defaults.texts("platforms"):
            own = self._own_matrix(platform)
            values = {
                key: list(table.texts(key))
                for table in (defaults, defaults.table(platform.partition("-")[0]))
                for key in table
                if isinstance(table.data[key], list) and key != "platforms"
            }
            values |= own.values | {"target_platform": [platform], "build_platform": [platform]}
            matrix = _Matrix(values, own.zipped)
            yield from self._expand(platform.replace("-", "_"), matrix, self._config_path)

    def _platform_in(self, name: str) -> str:
        """Older variant files have it only in their name."""
        named = (
            p for p in self._conda.platforms if f"{name}_".startswith(p.replace("-", "_") + "_")
        )
        system = name.partition("_")[0]
        return next(named, f"{system if system in ('osx', 'win') else 'linux'}-64")

    def _document(self, path: str) -> Node:
        return self._folder.documents.read(path, self._folder.text(path, own=False) or "")

    def _own_matrix(self, platform: str) -> _Matrix:
        if platform not in self._own:
            base = {"target_platform": platform, "build_platform": platform}
            text = self._config.text(namespace(base, self._conda))
            matrix = _matrix(self._folder.documents.read(self._config_path, text))
            if self._resolve:
                path = join(self._folder.path, "variants.yaml")
                newer = _matrix(self._resolve(path, self._document(path), base))
                matrix = _Matrix(matrix.values | newer.values, matrix.zipped + newer.zipped)
            self._own[platform] = matrix
        return self._own[platform]

    def _expand(self, name: str, matrix: _Matrix, path: str) -> Iterator[Variant]:
        """One variant for each combination of the keys that the recipe uses."""
        values = matrix.values
        axes: list[list[dict[str, str]]] = []
        open_keys = {key for key in values if len(values[key]) > 1}
        for group in [*matrix.zipped, *([key] for key in values)]:
            keys = [key for key in group if key in open_keys]
            open_keys -= set(keys)
            if used := [key for key in keys if self._is_used(key)]:
                rows = dict.fromkeys(zip(*(values[key] for key in used), strict=False))
                axes.append([dict(zip(used, row, strict=True)) for row in rows])
        self._count += prod(map(len, axes))
        if self._count > MAX_VARIANTS:
            raise InputError(path, f"more variants than the limit of {MAX_VARIANTS:,}")
        first = {key: found[0] for key, found in values.items()}
        for rows_chosen in product(*axes):
            chosen = {key: value for row in rows_chosen for key, value in row.items()}
            leading = (next(iter(row.items())) for row in rows_chosen)
            suffix = "".join(f"_{key}{value.partition(' ')[0]}" for key, value in leading)
            yield Variant(name + suffix, first | chosen, path)

    def _is_used(self, key: str) -> bool:
        language, _, kind = key.partition("_")
        if kind in ("compiler", "compiler_version") and language in self._folder.words:
            return True
        short = {"python": "py", "numpy": "np"}.get(key, key)
        return not self._folder.words.isdisjoint((key, short, re.sub("_", "-", key)))
