"""Gathers the build files of a source folder or archive. Nothing is unpacked to disk."""

from __future__ import annotations

import os
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing
from functools import partial
from typing import IO, Any

from msgspec import Struct, field

from recipelint.model.places import Gap, InputError, Place
from recipelint.readers.files import decode
from recipelint.readers.tar import ZIP_MAGIC, Archive, damage_reported, normal_name, tar_stream

MAX_SOURCE_FILES = 500_000
MAX_BUILD_FILE_BYTES = 4 << 20
MAX_BUILD_TEXT_BYTES = 64 << 20
MAX_STEPS = 3_000_000

_SUBMODULE = re.compile(r"^[ \t]*path ?= ?(.*\S)", re.MULTILINE)
_BUNDLED = re.compile(r"(?i)(^|/)(3rd|third|ext|contrib|deps|vendor)[^/]*/[^/]+\.(tar\.\w+|tgz)$")

Opener = Callable[[], AbstractContextManager[IO[Any]]]


class Tree(Struct):
    """Paths are relative to the tree's root, with `/` between their parts."""

    shown: str
    texts: dict[str, str] = field(default_factory=dict)
    folders: set[str] = field(default_factory=set)
    #: The suffixes of the files in each folder called `src`, with that folder.
    compiled: set[tuple[str, str]] = field(default_factory=set)
    #: Subprojects that are absent or packed, and files that were read only in part.
    gaps: list[Gap] = field(default_factory=list)
    #: The folder that an archive wraps everything in.
    wrapper: str = ""
    _counted: dict[str, tuple[int, int]] = field(default_factory=dict)
    _steps: int = 0

    def spend(self, steps: int) -> None:
        """A step is about the work of looking at one word or one possible name."""
        self._steps += steps
        if self._steps > MAX_STEPS:
            problem = f"its build files take more than the limit of {MAX_STEPS:,} steps to follow"
            raise InputError(self.shown, problem)

    def place(self, path: str, offset: int | None = None) -> Place:
        line = None
        if offset is not None:
            # Offsets mostly come in order, so counting goes on from the last one.
            start, line = self._counted.get(path, (0, 1))
            start, line = (start, line) if start <= offset else (0, 1)
            line += self.texts[path].count("\n", start, offset)
            self._counted[path] = offset, line
        return Place(posixpath.normpath(f"{self.shown}/{path}"), line)

    def named(self, pattern: str) -> Iterator[tuple[str, str]]:
        """The files whose names match, the shallowest first."""
        wanted = re.compile(pattern)
        for path in sorted(self.texts, key=lambda path: (path.count("/"), path)):
            if wanted.fullmatch(posixpath.basename(path)):
                yield path, self.texts[path]

    def below(self, folder: str) -> Tree:
        """The same files as a project in this folder sees them, some of them through `..`."""
        texts = {posixpath.relpath(f"/{p}", f"/{folder}"): text for p, text in self.texts.items()}
        compiled = {(posixpath.relpath(f"/{p}", f"/{folder}"), end) for p, end in self.compiled}
        self.spend(len(texts))
        return Tree(f"{self.shown}/{folder}", texts, compiled=compiled)

    def has_folder(self, beside: str, relative: str) -> bool:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(beside), relative))
        return path == "." or path in self.folders


def read_tree(path: str, wanted: re.Pattern[str]) -> Tree:
    """`wanted` matches the names of the files whose text is needed."""
    tree = Tree(os.path.relpath(path))
    if os.path.isdir(path):
        _gather(tree, _walk(path), wanted)
    elif not os.path.isfile(path):
        raise InputError(path, "no such file or folder")
    else:
        with damage_reported(path):
            tops = _gather(tree, _members(path), wanted)
        if len(tops) == 1 and "" not in tops:
            _unwrap(tree, tops.pop())
    for name, text in tree.named(r"\.gitmodules"):
        tree.gaps += [
            Gap(f"the submodule {found[1]} is not there", tree.place(name, found.start(1)))
            for found in _SUBMODULE.finditer(text[:100_000])
            if not tree.has_folder(name, found[1])
        ]
    return tree


def _gather(tree: Tree, files: Iterator[tuple[str, Opener]], wanted: re.Pattern[str]) -> set[str]:
    """Returns the top-level folders, with an empty name for files beside them."""
    path, size, tops = tree.shown, 0, set()
    for count, (name, opener) in enumerate(files):
        if count >= MAX_SOURCE_FILES:
            raise InputError(path, f"more files than the limit of {MAX_SOURCE_FILES:,}")
        folder, base = posixpath.split(name)
        tops.add(name.partition("/")[0] if folder else "")
        if posixpath.basename(folder) == "src" and folder.count("/") < 2:
            tree.compiled.add((folder, posixpath.splitext(base)[1].lower()[:8]))
        while folder and folder not in tree.folders:
            tree.folders.add(folder)
            size += len(folder) + 100
            folder = posixpath.dirname(folder)
        if _BUNDLED.search(name):
            tree.gaps.append(Gap(f"the subproject {base} is packed", tree.place(name)))
            size += len(name)
        elif base == ".gitmodules" or wanted.fullmatch(base):
            with opener() as file:
                data = file.read(MAX_BUILD_FILE_BYTES + 1)
            # A generated configure can be huge, but lists its options at the top.
            if len(data) > MAX_BUILD_FILE_BYTES and base != "configure":
                reason = f"{name} is larger than the limit of {MAX_BUILD_FILE_BYTES >> 20} MiB"
                tree.gaps.append(Gap(reason, tree.place(name)))
                data = b""
            tree.texts[name] = decode(data)
            size += len(data) + len(name)
        if size > MAX_BUILD_TEXT_BYTES:
            limit = MAX_BUILD_TEXT_BYTES >> 20
            raise InputError(path, f"its build files pass the limit of {limit} MiB")
    return tops


def _unwrap(tree: Tree, top: str) -> None:
    cut = len(top) + 1
    tree.shown, tree.wrapper = f"{tree.shown}/{top}", top
    tree.texts = {name[cut:]: text for name, text in tree.texts.items()}
    tree.compiled = {(name[cut:], suffix) for name, suffix in tree.compiled}
    tree.folders = {name[cut:] for name in tree.folders}


def _walk(root: str) -> Iterator[tuple[str, Opener]]:
    inside = os.path.realpath(root) + os.sep
    for folder, folders, names in os.walk(root):
        # A build tree repeats every option that it was given, right or wrong.
        if folder != root and ("CMakeCache.txt" in names or "meson-private" in folders):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name not in (".git", "CMakeFiles"))
        below = os.path.relpath(folder, root).replace(os.sep, "/")
        for name in sorted(names):
            path = os.path.join(folder, name)
            if os.path.islink(path) and not os.path.realpath(path).startswith(inside):
                continue
            if os.path.isfile(path):
                yield name if below == "." else f"{below}/{name}", partial(open, path, "rb")


def _members(path: str) -> Iterator[tuple[str, Opener]]:
    archive = Archive(path)
    with open(path, "rb") as file:
        if not file.peek(4).startswith(ZIP_MAGIC):
            for member, content in archive.members(tar_stream(path, file)):
                if content:
                    yield normal_name(member.name), partial(closing, content)
            return
        with zipfile.ZipFile(file) as zipped:
            for entry in zipped.infolist():
                archive.admit(entry.filename, entry.file_size)
                if not entry.is_dir():
                    yield normal_name(entry.filename), partial(zipped.open, entry)
