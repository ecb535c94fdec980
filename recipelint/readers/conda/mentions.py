"""What a recipe's text names under any selector, in the sections that no variant renders too."""

import re
from collections.abc import Sequence

from recipelint.model.places import Place
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.files import join

_PATCHES = (".patch", ".diff")
_COMPUTED_PATCH = re.compile(r"[*$%{}]\S*\.(patch|diff)\b|\.(patch|diff)\S*[%}]")
_TESTS = re.compile(r"(?m)^ *tests?:")
_SHARED_LIBRARY = re.compile(r"(?m)^[^#\n]*?(?:\blib/lib\S*(?:SHLIB_EXT|\.so\b|\.dylib)|^ +lib:)")
_HEADER = re.compile(r"(?m)^[^#\n]*?(?:\binclude/|^ +include:)")


def unnamed_patches(folder: RecipeFolder, names: Sequence[str]) -> tuple[str, ...]:
    """The patch files that neither the recipe nor a script names, unless one makes up a name."""
    patches = [name for name in names if name.endswith(_PATCHES) and name[0] != "."]
    if not patches:
        return ()
    scripts = (name for name in names if name.endswith((".sh", ".bat", ".py", ".nu", ".ps1")))
    paths = (folder.main, *(join(folder.path, name) for name in scripts))
    text = "\n".join(folder.text(path, own=False) or "" for path in paths)
    return () if _COMPUTED_PATCH.search(text) else tuple(n for n in patches if n not in text)


def tested_library(path: str, text: str) -> Place | None:
    """Where the tests look for a shared library, if they look for headers as well."""
    start = found.start() if (found := _TESTS.search(text)) else len(text)
    library = _SHARED_LIBRARY.search(text, start)
    if not (library and _HEADER.search(text, start)):
        return None
    return Place(path, text.count("\n", 0, library.end()) + 1)
