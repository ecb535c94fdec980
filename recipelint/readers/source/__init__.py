"""Reads what an upstream source folder or archive declares. Nothing in it is run."""

import os
import re
from collections.abc import Collection, Iterator

from recipelint.model.flags import Tool
from recipelint.model.source import Declared, DroppedFlags, Source
from recipelint.readers.source import autoconf, automake, cmake, meson, wants
from recipelint.readers.source.tree import Tree, read_tree

_FILES = {
    Tool.CONFIGURE: f"{autoconf.FILES}|{automake.FILES}",
    Tool.CMAKE: cmake.FILES,
    Tool.MESON: meson.FILES,
}
_NUMBER = r"(\d+(?:\.\d+)+)"
_STATED_VERSIONS = {
    "configure": rf"^PACKAGE_VERSION='{_NUMBER}'",
    "configure.ac": rf"^AC_INIT\([^,]{{1,200}},\s*\[?{_NUMBER}\]?\s*[,)]",
    "CMakeLists.txt": rf"(?i)^project\s*\([^)]{{0,200}}?\bVERSION\s+\"?{_NUMBER}",
    "meson.build": rf"^project\s*\([^)]{{0,400}}?\bversion\s*:\s*'{_NUMBER}'",
}


def read_source(path: str, tools: Collection[Tool], folders: Collection[str] = ()) -> Source:
    """Only the given tools' files are read, and those of pip, cargo and R.

    `folders` are the paths that recipes build in, for the projects that lie below the top.
    """
    tree = read_tree(path, re.compile("|".join((*(_FILES[t] for t in tools), wants.FILES))))
    declared: dict[Tool, Declared | None] = {}
    dropped: tuple[DroppedFlags, ...] = ()
    if Tool.CONFIGURE in tools:
        macros = autoconf.Autoconf(tree)
        declared[Tool.CONFIGURE] = macros.declared()
        dropped = tuple(automake.dropped_flags(tree, macros))
    if Tool.CMAKE in tools:
        declared[Tool.CMAKE] = cmake.read_cmake(tree)
    if Tool.MESON in tools:
        declared[Tool.MESON] = meson.read_meson(tree)
    found = {tool: each for tool, each in declared.items() if each}
    texts = tuple(text for name, text in tree.texts.items() if not name.endswith("setup.py"))
    return Source(
        os.path.relpath(path),
        found,
        dropped,
        tuple(_versions(path, tree)),
        len(tree.texts),
        wants.read_wants(tree, folders),
        wants.project_folders(tree),
        () if tree.gaps else texts,
    )


def _versions(path: str, tree: Tree) -> Iterator[str]:
    for name in (tree.wrapper, os.path.basename(os.path.abspath(path))):
        yield from re.findall(_NUMBER, name)[-1:]
    for name, pattern in _STATED_VERSIONS.items():
        yield from re.findall(pattern, tree.texts.get(name, ""), re.MULTILINE)[:1]
