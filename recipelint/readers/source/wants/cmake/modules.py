"""Finds the file that an `include` or a `find_package` means."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.cmake.blocks import Statement
from recipelint.readers.source.wants.cmake.variables import ROOT

_PATH = "CMAKE_MODULE_PATH"
_MOST_FOLDERS = 50


def path_of(text: str, folder: str) -> str | None:
    """From the top of the project; None if it is not known, or lies outside the source."""
    if "$" in text or text.startswith("/"):
        return None
    return posixpath.normpath(f".{text[len(ROOT) :]}" if ROOT in text else f"{folder}/{text}")


class Modules:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        #: CMAKE_MODULE_PATH on any path through the project. None is a folder that is not known.
        self._folders: list[str | None] = []
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in tree.texts:
            self._by_name[posixpath.basename(path)].append(path)

    @contextmanager
    def scope(self) -> Iterator[None]:
        outer = self._folders
        yield
        self._folders = outer

    def take(self, each: Statement, arguments: list[str], folder: str) -> None:
        if each.name == "set" and arguments[0] == _PATH:
            given, comes_last = arguments[1:], _PATH in "".join(each.words[1:2])[:22]
        elif each.name == "list" and arguments[1:2] == [_PATH]:
            given, comes_last = arguments[2:], arguments[0] == "APPEND"
        else:
            return
        added = [path_of(part, folder) for text in given for part in text.split(";")]
        folders = [*self._folders, *added] if comes_last else [*added, *self._folders]
        self._folders = list(dict.fromkeys(folders))[:_MOST_FOLDERS]

    def included(self, name: str, folder: str) -> str | None:
        if name.startswith("Find"):
            return None
        return self.module(name) or path_of(name, folder)

    def module(self, name: str) -> str | None:
        """A folder that is not known could be that of the only file of this name."""
        paths = (posixpath.normpath(f"{each}/{name}.cmake") for each in self._folders if each)
        if found := next((path for path in paths if path in self._tree.texts), None):
            return found
        namesakes = self._by_name.get(f"{name}.cmake", [])
        return namesakes[0] if None in self._folders and len(namesakes) == 1 else None
