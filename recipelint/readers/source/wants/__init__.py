"""Reads what the projects in a source require, from their build files."""

import posixpath
from collections.abc import Collection

from recipelint.model.source_folders import TOP, project_among
from recipelint.model.wants import System, Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants import autoconf, cargo, cmake, meson, python, r

#: The names of the files that are read besides those that declare options.
FILES = (
    r"pyproject\.toml|setup\.py|Cargo\.(toml|lock)|DESCRIPTION|Makevars(\.in)?"
    r"|CMakePresets\.json|.*\.wrap"
)
_READERS = {
    System.CONFIGURE: autoconf.read,
    System.CMAKE: cmake.read,
    System.MESON: meson.read,
    System.PIP: python.read,
    System.CARGO: cargo.read,
    System.R: r.read,
}
#: The members of a cargo workspace share the lock file at its top, so none is read on its own.
_PROJECT_FILES = {
    System.CONFIGURE: r"configure(\.ac|\.in)?",
    System.CMAKE: r"CMakeLists\.txt",
    System.MESON: r"meson\.build",
    System.PIP: r"pyproject\.toml|setup\.py",
    System.R: "DESCRIPTION",
}


def project_folders(tree: Tree) -> dict[System, frozenset[str]]:
    return {
        system: frozenset(posixpath.dirname(path) or TOP for path, _ in tree.named(pattern))
        for system, pattern in _PROJECT_FILES.items()
    }


def read_wants(tree: Tree, paths: Collection[str]) -> dict[tuple[System, str], Wants]:
    """Those of the top, and of the folders that the paths may mean."""
    folders, found = project_folders(tree), {}
    for system, read in _READERS.items():
        meant = (project_among([path], folders.get(system, ())) for path in paths)
        for folder in {TOP, *filter(None, meant)}:
            if wants := read(tree if folder == TOP else tree.below(folder)):
                found[system, folder] = wants
    return found
