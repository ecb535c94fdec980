"""The file system as it would be with the given inputs installed."""

from collections.abc import Iterator, Mapping, Sequence
from posixpath import commonprefix

from recipelint.knowledge.libraries import Paths
from recipelint.model.binaries import Entry
from recipelint.model.packages import Tree

MAX_LINKS = 40
MAX_DEPTH = 100
_PATH_MAX = 4096
_HASH_LENGTH = 32


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


class Layout:
    """`layers` are installed into one prefix, the first on top. Other trees lie at their roots.

    A Spack prefix is also known by its hash, wherever the store was when a path was written.
    """

    def __init__(
        self,
        layers: Sequence[Tree],
        others: Mapping[str, Tree],
        by_hash: Mapping[str, Tree],
        paths: Paths,
    ) -> None:
        self.root = layers[0].roots[0]
        self.layers = layers
        self._aliases = {root for tree in layers for root in tree.roots}
        self._others = others
        self._by_hash = by_hash
        self._paths = paths
        self._folders: dict[str, list[tuple[Tree, str]]] = {}
        self._resolved: dict[str, str | None] = {"": ""}

    def location(self, tree: Tree, path: str) -> str:
        return f"{self.root if tree in self.layers else tree.roots[0]}/{path}"

    def is_in_prefix(self, location: str) -> bool:
        return f"{location}/".startswith(f"{self.root}/")

    def is_given(self, folder: str) -> bool:
        return bool(self._holders(folder))

    def _holders(self, folder: str) -> list[tuple[Tree, str]]:
        """The trees that a resolved folder lies in, each with its path below their root."""
        if folder not in self._folders:
            found = self._folders[folder] = []
            root = f"{folder}/"
            while root:
                root = folder_of(root)
                below = f"{folder}/"[len(root) + 1 :]
                if root in self._aliases:
                    found += [(tree, below) for tree in self.layers]
                elif root in self._others:
                    found.append((self._others[root], below))
        return self._folders[folder]

    def holding(self, name: str, folders: Sequence[str]) -> Iterator[str]:
        """The paths, in order, of what has this name in the resolved folders."""
        return (f"{folder}/{name}" for folder in folders if self._holder(folder, name))

    def _holder(self, folder: str, name: str) -> tuple[Tree, str] | None:
        for tree, below in self._holders(folder):
            if below + name in tree.entries:
                return tree, below + name
        return None

    def entry(self, path: str) -> Entry | None:
        folder, _, name = (self.resolve(path) or "").rpartition("/")
        holder = self._holder(folder, name)
        return holder[0].entries[holder[1]] if holder else None

    def resolve(self, path: str) -> str | None:
        """An absolute path with no link or dot left in it; None if it has no end."""
        folder, _, name = path.rpartition("/")
        if folder not in self._resolved:
            self._resolved[folder] = self._walk("", folder)
        start = self._resolved[folder]
        return None if start is None else self._walk(start, name)

    def _walk(self, current: str, path: str) -> str | None:
        parts = path.split("/")[::-1]
        followed = 0
        while parts:
            part = parts.pop()
            if part in ("", ".", ".."):
                current = folder_of(current) if part == ".." else current
                continue
            step = f"{current}/{part}"
            if len(step) > _PATH_MAX or step.count("/") > MAX_DEPTH:
                return None
            holder = self._holder(current, part)
            if holder is None or (target := holder[0].links.get(holder[1])) is None:
                current = step if holder else self._canonical(step, part)
            elif (followed := followed + 1) > MAX_LINKS:
                return None
            else:
                parts += target.split("/")[::-1]
                current = "" if target.startswith("/") else current
        return current

    def _canonical(self, location: str, name: str) -> str:
        """One name for the several that a tree's root may have."""
        if tree := self._others.get(location) or self._by_hash.get(name[-_HASH_LENGTH:]):
            return self.root if tree in self.layers else tree.roots[0]
        if location in self._aliases:
            return self.root
        if self._paths.placeholder.search(name) and not self._leads_to_prefix(location):
            return self.root
        return location

    def _leads_to_prefix(self, location: str) -> bool:
        return f"{self.root}/".startswith(f"{location}/")

    def elsewhere(self, name: str, trees: Sequence[Tree], near: str) -> list[str]:
        """Where files of this name lie, the likeliest to be meant first."""
        found = [
            (not self._paths.public.search(folder_of(path)), self.location(tree, path))
            for tree in trees
            for path in tree.libraries.get(name, ())
            if not self._paths.passed_over.search(path)
        ]
        found.sort(key=lambda item: (item[0], -len(commonprefix([item[1], near]))))
        return [location for _, location in found]
