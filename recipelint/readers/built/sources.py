"""Finds the separate inputs at or below a path, and lists a folder's files."""

import os
import re
from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct, structs

from recipelint.model.places import InputError
from recipelint.readers.built import build_cache, records, views
from recipelint.readers.built.entries import is_stray
from recipelint.readers.files import join
from recipelint.readers.tar import COMPRESSIONS, ZIP_MAGIC, is_tar

MAX_FILES = 2_000_000
SKIPPED_FOLDERS = frozenset({".git", ".spack-db", "__pycache__"})

_PACKAGE_SUFFIXES = (".conda", ".tar.bz2", ".spack", ".whl")
# The wheels that Python itself carries, to install pip from.
_CARRIED = re.compile(r"(^|/)(lib|Lib|share)/.*\.whl$")
_MARKERS = (records.CONDA_ENVIRONMENT, records.CONDA_INDEX, records.SPACK_SPEC)
# Where a base environment keeps its cache and the other environments.
_BESIDE_ENVIRONMENT = ("pkgs", "envs", "conda-bld", records.CONDA_ENVIRONMENT)


class Form(StrEnum):
    FOLDER = "folder"
    ARCHIVE = "archive"
    FILE = "file"


class Source(Struct, frozen=True):
    form: Form
    path: str
    #: A folder's regular files and links, by their path below it.
    files: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()
    #: The Spack view whose links led to it.
    view: str = ""


def find_sources(path: str) -> Iterator[Source]:
    """A folder with no metadata may hold packages, environments or a Spack store.

    A Spack view stands for the prefixes that it links to, or has copies of.
    """
    if not os.path.exists(path):
        raise InputError(path, "no such file or folder")
    if not os.path.isdir(path):
        yield Source(_form_of_file(path), path)
        return
    if os.path.isdir(join(path, build_cache.MANIFESTS)):
        yield from (Source(Form.ARCHIVE, each) for each in build_cache.tarballs(path))
        return
    pending = [path]
    missing: list[tuple[str, str]] = []
    while pending:
        nested: list[str] = []
        folder = _list_folder(pending.pop(), nested)
        if _is_marked(folder.path):
            yield folder
        else:
            yield from _with_viewed(folder)
            missing += build_cache.without_tarballs(folder.path, folder.files, nested)
        pending += sorted(filter(os.path.isdir, nested), reverse=True)
        yield from (Source(Form.ARCHIVE, p) for p in sorted(nested) if os.path.isfile(p))
    build_cache.refuse(missing)


def _with_viewed(folder: Source) -> Iterator[Source]:
    """A view's copies are left out, since they are read in the store."""
    prefixes, copies = views.originals(folder.path, folder.files)
    files = tuple(path for path in folder.files if path not in copies)
    links = tuple(link for link in folder.links if link[0] not in copies)
    yield (rest := structs.replace(folder, files=files, links=links))
    for prefix in sorted({*prefixes, *_viewed(rest)}):
        yield structs.replace(_list_folder(prefix, []), view=folder.path)


def _viewed(folder: Source) -> list[str]:
    """The Spack prefixes outside a folder that its links lead into."""
    root = os.path.realpath(folder.path)
    is_prefix: dict[str, bool] = {}
    for path, target in folder.links:
        above = os.path.normpath(os.path.join(root, os.path.dirname(path), target))
        while above not in is_prefix and not f"{above}/".startswith(f"{root}/"):
            is_prefix[above] = os.path.isfile(f"{above}/{records.SPACK_SPEC}")
            above = above if is_prefix[above] else os.path.dirname(above)
    return sorted(os.path.relpath(prefix) for prefix, is_one in is_prefix.items() if is_one)


def _form_of_file(path: str) -> Form:
    if not os.path.isfile(path):
        raise InputError(path, "not a regular file")
    try:
        with open(path, "rb") as file:
            head = file.read(512)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    packed = head.startswith((ZIP_MAGIC, *COMPRESSIONS)) or is_tar(head)
    return Form.ARCHIVE if packed or path.endswith(_PACKAGE_SUFFIXES) else Form.FILE


def is_package(path: str) -> bool:
    """By its path among other built files."""
    return path.endswith(_PACKAGE_SUFFIXES) and not _CARRIED.search(path)


def _is_marked(folder: str) -> bool:
    return any(os.path.exists(f"{folder}/{marker}") for marker in _MARKERS)


def _list_folder(root: str, nested: list[str]) -> Source:
    """Links are listed and never followed, so nothing outside the folder is read."""
    may_nest = not _is_marked(root)
    is_environment = os.path.isdir(join(root, records.CONDA_ENVIRONMENT))
    files: list[str] = []
    links: list[tuple[str, str]] = []
    pending = [""]
    while pending:
        folder = pending.pop()
        for entry in _entries(join(root, folder)):
            path = folder + entry.name
            if is_stray(path):
                continue
            if entry.is_symlink():
                links.append((path, os.readlink(entry.path)))
            elif entry.is_dir():
                if entry.name in SKIPPED_FOLDERS or (
                    is_environment and path in _BESIDE_ENVIRONMENT
                ):
                    continue
                if may_nest and _is_marked(entry.path):
                    nested.append(join(root, path))
                else:
                    pending.append(path + "/")
            elif may_nest and is_package(path):
                nested.append(join(root, path))
            elif entry.is_file():
                files.append(path)
        if len(files) + len(links) > MAX_FILES:
            raise InputError(root, f"more files than the limit of {MAX_FILES:,}")
    return Source(Form.FOLDER, root, tuple(sorted(files)), tuple(sorted(links)))


def _entries(folder: str) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError as error:
        raise InputError(folder, error.strerror or str(error)) from error
