"""The options that a Meson project and its subprojects declare."""

import re

from recipelint.model.places import Place
from recipelint.model.source import Declared
from recipelint.readers.source.tree import Tree

FILES = r"meson\.(build|options)|meson_options\.txt"

_OPTION = re.compile(r"^[ \t]*option\s*\(\s*'([\w.+-]+)'", re.MULTILINE)
_SUBPROJECT = re.compile(r"(?:^|/)subprojects/([^/]+)/[^/]+$")


def read_meson(tree: Tree) -> Declared | None:
    if next(tree.named(r"meson\.build"), None) is None:
        return None
    options: dict[str, Place] = {}
    for path, text in tree.named(r"meson\.options|meson_options\.txt"):
        scope = f"{inner[1]}:" if (inner := _SUBPROJECT.search(path)) else ""
        for found in _OPTION.finditer(text):
            options.setdefault(f"-D{scope}{found[1]}", tree.place(path, found.start(1)))
    return Declared(options)
