"""Reads what a project requires, from the build files at the top of its tree."""

from recipelint.model.wants import System, Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants import autoconf, cargo, cmake, meson, python, r

#: The names of the files that are read besides those that declare options.
FILES = r"pyproject\.toml|Cargo\.(toml|lock)|DESCRIPTION|Makevars(\.in)?"
_READERS = {
    System.CONFIGURE: autoconf.read,
    System.CMAKE: cmake.read,
    System.MESON: meson.read,
    System.PIP: python.read,
    System.CARGO: cargo.read,
    System.R: r.read,
}


def read_wants(tree: Tree) -> dict[System, Wants]:
    return {system: found for system, read in _READERS.items() if (found := read(tree))}
