"""Works out what each path on the command line is."""

import os
import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.builds import CONDA_RECIPES
from recipelint.model.places import InputError
from recipelint.model.spelling import did_you_mean
from recipelint.readers.files import DiskFiles, Files, decode, join

SPACK_RECIPE = "package.py"
VARIANT_FOLDER = ".ci_support"
BASE_CLASS_FOLDER = "build_systems"
FEEDSTOCK_SETTINGS = "conda-forge.yml"
SPACK_INDEX = "spack-repo-index.yaml"

_BUILT_MARKERS = (
    "conda-meta",
    "info/index.json",
    ".spack/spec.json",
    ".spack/spec.yaml",
    ".spack-db",
    "v3/manifests/spec",
)
_NOT_SEARCHED = frozenset({"__pycache__", "build_artifacts", "node_modules", "site-packages"})
_ARCHIVES = (
    ".conda",
    ".spack",
    ".tar",
    ".tar.bz2",
    ".tar.gz",
    ".tar.xz",
    ".tar.zst",
    ".tgz",
    ".whl",
)
_LIBRARY = re.compile(r"\.(so(\.\d+)*|dylib|dll|pyd)$")
_CONDA_SIGN = re.compile(r"^(package|outputs|recipe|requirements)[ \t]*:", re.MULTILINE)
_SPACK_SIGN = re.compile(
    r"^(from|import) +spack(_repo)?\b|^ +(version|depends_on|variant)\(", re.MULTILINE
)
_LIST_ITEM = re.compile(r"""^[ \t]*-[ \t]+["']?([^\s"'#]+)""", re.MULTILINE)


class Kind(StrEnum):
    CONDA = "conda"
    SPACK = "spack"
    BUILT = "built"


class Input(NamedTuple):
    """A recipe's main file, or any path to built files."""

    kind: Kind
    path: str
    #: What a Spack environment builds of the recipe, as a concrete spec.
    spec: str = ""


def existing(given: str) -> str:
    """The path as reports show it."""
    if not os.path.exists(given):
        folder, name = os.path.split(given.rstrip(os.sep))
        hint = did_you_mean(name, DiskFiles().names(folder or os.curdir))
        raise InputError(given, f"no such file or folder{hint}")
    if not (os.path.isfile(given) or os.path.isdir(given)):
        raise InputError(given, "neither a regular file nor a folder")
    return os.path.relpath(given)


def find_inputs(given: str, skip: Sequence[str] = ()) -> list[Input]:
    """What a path stands for. A folder with no recipe in it is taken for built files."""
    path = existing(given)
    if os.path.isdir(path):
        if _name(path) == VARIANT_FOLDER:
            return list(search(join(path, os.pardir)))
        return list(search(path, skip)) or _damaged_recipe(path) or [Input(Kind.BUILT, path)]
    if path.endswith(_ARCHIVES) or _LIBRARY.search(path) or _is_binary(path):
        return [Input(Kind.BUILT, path)]
    if recipes := _as_recipe(path) or owners(path, DiskFiles()):
        return recipes
    if is_base_class(path):
        return []
    if os.path.basename(path) == SPACK_RECIPE:
        raise InputError(path, "not a Spack recipe: it imports nothing from spack")
    raise InputError(path, "not a recipe, a file of a recipe, a package, a program or a library")


def _damaged_recipe(folder: str) -> list[Input]:
    paths = (join(folder, name) for name in CONDA_RECIPES)
    return [Input(Kind.CONDA, path) for path in paths if os.path.isfile(path)]


def _as_recipe(path: str) -> list[Input]:
    name = os.path.basename(path)
    if name in (*CONDA_RECIPES, "meta.yaml.template"):
        return [Input(Kind.CONDA, path)]
    if name == SPACK_RECIPE:
        return [Input(Kind.SPACK, path)] if _is_spack_recipe(path, DiskFiles()) else []
    if owners(path, DiskFiles()) or is_base_class(path):
        return []
    if name.endswith(".py") and _has(_SPACK_SIGN, path, DiskFiles()):
        return [Input(Kind.SPACK, path)]
    if name.endswith((".yaml", ".yml")) and _has(_CONDA_SIGN, path, DiskFiles()):
        return [Input(Kind.CONDA, path)]
    return []


def search(root: str, skip: Sequence[str] = ()) -> Iterator[Input]:
    """The recipes in and below a folder, apart from those that built packages carry."""
    skipped = {os.path.relpath(path) for path in skip}
    pending, seen = [root], set()
    while pending:
        folder = pending.pop()
        entries = _entries(folder, must_open=folder == root)
        markers = (m for m in _BUILT_MARKERS if m.partition("/")[0] in entries)
        if any(os.path.exists(join(folder, marker)) for marker in markers):
            continue
        if entries.keys() & {*CONDA_RECIPES, SPACK_RECIPE} and (
            found := recipes_at(folder, DiskFiles())
        ):
            real = os.path.realpath(folder)
            yield from () if real in seen else found
            seen.add(real)
        elif _is_spack_packages(folder, DiskFiles()):
            # Thousands of folders, each of which need only be asked one thing.
            paths = (join(folder, name, SPACK_RECIPE) for name in sorted(entries))
            yield from (Input(Kind.SPACK, path) for path in paths if os.path.isfile(path))
        else:
            below = _indexed(folder) if SPACK_INDEX in entries else []
            below = below or [path for entry in entries.values() for path in _way_in(entry)]
            pending += sorted((path for path in below if path not in skipped), reverse=True)


def _entries(folder: str, must_open: bool) -> dict[str, os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry for entry in entries}
    except OSError:
        if must_open:
            raise
        return {}


def _way_in(entry: os.DirEntry[str]) -> list[str]:
    if not is_searched(entry.name):
        return []
    if not entry.is_symlink():
        return [join(entry.path)] if entry.is_dir() else []
    # A link is followed to a recipe, but not to the rest of the machine.
    folders = (join(entry.path), join(entry.path, "recipe"))
    return [
        folder for folder in folders if os.path.isdir(folder) and recipes_at(folder, DiskFiles())
    ]


def is_reached(path: str, root: str) -> bool:
    """Whether searching `root` would come to this file."""
    folder = root
    for name in os.path.relpath(path, root).split(os.sep)[:-1]:
        if listed := _indexed(folder):
            return any(is_reached(path, repository) for repository in listed)
        if not is_searched(name):
            return False
        folder = join(folder, name)
    return True


def is_searched(name: str) -> bool:
    return name not in _NOT_SEARCHED and (name[0] != "." or name.startswith(".conda"))


def _indexed(folder: str) -> list[str]:
    """The repositories that a Spack index lists, which leaves out the mock ones of its tests."""
    index = DiskFiles().read(join(folder, SPACK_INDEX)) or b""
    listed = (join(folder, path) for path in _LIST_ITEM.findall(decode(index)))
    return [
        p for p in listed if p != folder and os.path.isdir(p) and DiskFiles().is_inside(p, folder)
    ]


def recipes_at(folder: str, files: Files) -> list[Input]:
    """The recipes that stand in the folder itself."""
    paths = [join(folder, name) for name in CONDA_RECIPES]
    conda = [path for path in paths if _is_conda_recipe(path, files)]
    if len(conda) > 1 and (settings := files.read(join(folder, os.pardir, FEEDSTOCK_SETTINGS))):
        conda = conda[:1] if b"rattler-build" in settings else conda[1:]
    found = [Input(Kind.CONDA, path) for path in conda]
    if _is_spack_recipe(path := join(folder, SPACK_RECIPE), files):
        found.append(Input(Kind.SPACK, path))
    return found


def owners(path: str, files: Files) -> list[Input]:
    """The recipes that a script, a patch or a variant file belongs to. It need not exist."""
    folder = join(path, os.pardir)
    if os.path.basename(path) == FEEDSTOCK_SETTINGS:
        return _feedstock_recipes(folder, files)
    for above in folders_above(path):
        if _name(above) == VARIANT_FOLDER:
            return _feedstock_recipes(join(above, os.pardir), files)
        if recipes := recipes_at(above, files):
            return recipes
    return []


def folders_above(path: str) -> Iterator[str]:
    """From a file's own folder up to the top of its repository, or of the file system."""
    folder = os.path.dirname(os.path.abspath(path))
    while True:
        yield os.path.relpath(folder)
        if os.path.exists(join(folder, ".git")) or folder == os.path.dirname(folder):
            return
        folder = os.path.dirname(folder)


def _feedstock_recipes(root: str, files: Files) -> list[Input]:
    folders = [join(root, name) for name in files.names(root) if is_searched(name)]
    folders += [join(root, "recipes", name) for name in files.names(join(root, "recipes"))]
    found = (recipe for folder in (root, *folders) for recipe in recipes_at(folder, files))
    return [recipe for recipe in found if recipe.kind is Kind.CONDA]


def is_base_class(path: str) -> bool:
    return path.endswith(".py") and _name(join(path, os.pardir)) == BASE_CLASS_FOLDER


def _is_conda_recipe(path: str, files: Files) -> bool:
    """Other tools have a meta.yaml too. Where only a recipe can stand, a broken one counts."""
    if not files.is_file(path):
        return False
    folder = join(path, os.pardir)
    is_in_place = _name(folder) == "recipe" or _name(join(folder, os.pardir)) == "recipes"
    return is_in_place or _has(_CONDA_SIGN, path, files)


def _is_spack_recipe(path: str, files: Files) -> bool:
    return files.is_file(path) and (
        _is_spack_packages(join(path, os.pardir, os.pardir), files)
        or _has(_SPACK_SIGN, path, files)
    )


def _is_spack_packages(folder: str, files: Files) -> bool:
    return _name(folder) == "packages" and files.is_file(join(folder, os.pardir, "repo.yaml"))


def _has(sign: re.Pattern[str], path: str, files: Files) -> bool:
    try:
        return sign.search(decode(files.read(path) or b"")) is not None
    except InputError:
        return True  # Its reader will say why it cannot be read.


def _is_binary(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(1024)
    is_named_as_text = path.endswith((".yaml", ".yml", ".py", ".sh"))
    return start.startswith(b"\x7fELF") or (b"\0" in start and not is_named_as_text)


def _name(folder: str) -> str:
    return os.path.basename(os.path.abspath(folder))
