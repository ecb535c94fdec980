"""An R package's compiled code, and what its Makevars links."""

import re

from recipelint.model.wants import Sought, Want, Wants
from recipelint.readers.source.tree import Tree

_LANGUAGES = {".c": "c", ".cc": "cxx", ".cpp": "cxx", ".f": "fortran", ".f90": "fortran"}
_LINKED = re.compile(r"(?m)^PKG_LIBS\b(?:.*\\\r?\n)*+.*")
_LIBRARY = re.compile(r"\$[({](BLAS|LAPACK)_LIBS|(?<!\S)-l([\w+.-]+)|(\w+)-config\b")


def read(tree: Tree) -> Wants | None:
    if not re.search(r"(?m)^Package:", tree.texts.get("DESCRIPTION", "")):
        return None
    suffixes = (suffix for folder, suffix in tree.compiled if folder == "src")
    languages = sorted({_LANGUAGES[suffix] for suffix in suffixes if suffix in _LANGUAGES})
    found = Wants([Want(Sought.LANGUAGE, name, tree.place("src")) for name in languages])
    for path in ("src/Makevars", "src/Makevars.in"):
        for line in _LINKED.finditer(tree.texts.get(path, "")):
            names = ("".join(groups).lower() for groups in _LIBRARY.findall(line[0]))
            at = tree.place(path, line.start())
            found.wants += (Want(Sought.LIBRARY, f"-l{name}", at) for name in names)
    return found
