"""Works out what each path on the command line is."""

import os
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.places import InputError
from recipelint.readers.files import join

CONDA_RECIPES = ("recipe.yaml", "meta.yaml")
SPACK_RECIPE = "package.py"
_BUILT_MARKERS = ("conda-meta", ".spack", ".spack-db", "info/index.json")


class Kind(StrEnum):
    CONDA = "conda"
    SPACK = "spack"
    BUILT = "built"


class Input(NamedTuple):
    """A recipe's main file, or any path to built files."""

    kind: Kind
    path: str


def find_inputs(given: str) -> list[Input]:
    path = os.path.relpath(given)
    if not os.path.exists(path):
        raise InputError(given, "no such file or folder")
    if os.path.isdir(path):
        return list(_search(path)) or [Input(Kind.BUILT, path)]
    name = os.path.basename(path)
    if name.endswith(".py"):
        return [Input(Kind.SPACK, path)]
    return [Input(Kind.CONDA if name.endswith((".yaml", ".yml")) else Kind.BUILT, path)]


def _search(root: str) -> Iterator[Input]:
    for folder, folders, names in os.walk(root):
        if any(os.path.exists(join(folder, marker)) for marker in _BUILT_MARKERS):
            folders.clear()
        elif recipe := next((name for name in CONDA_RECIPES if name in names), None):
            folders.clear()
            yield Input(Kind.CONDA, join(folder, recipe))
        elif SPACK_RECIPE in names:
            folders.clear()
            yield Input(Kind.SPACK, join(folder, SPACK_RECIPE))
        folders[:] = sorted(name for name in folders if not name.startswith("."))
