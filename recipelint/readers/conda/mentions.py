"""What a recipe's text names under any selector, in the sections that no variant renders too."""

import re
from collections.abc import Sequence

from recipelint.model.places import Place
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.files import join

_PATCHES = (".patch", ".diff")
_PATCH_OR_GLOB = re.compile(r"\.(?:patch|diff)\b|RECIPE_DIR[^*]{0,99}\*")
_COMPUTED = frozenset("*$%{}")
_TESTS = re.compile(r"(?m)^ *tests?:")
# Not a line that says that the file must be absent, nor a list that starts with an archive.
_SHARED_LIBRARY = re.compile(
    r"(?m)^[^#!\n]*?\blib/lib[\w+.${ -]{0,80}?(?:SHLIB_EXT|\.so\b|\.dylib)"
    r"|^ +lib:(?!\s*[\[-] *\S+\.(?:a|lib)\b)"
)
_HEADER = re.compile(r"(?m)^[^#\n]*?(?:\binclude/|^ +include:)")


def unnamed_patches(folder: RecipeFolder, names: Sequence[str]) -> tuple[str, ...]:
    """The patch files that neither the recipe nor a script names, unless one makes up a name."""
    patches = [name for name in names if name.endswith(_PATCHES) and name[0] != "."]
    if not patches:
        return ()
    scripts = (name for name in names if name.endswith((".sh", ".bat", ".py", ".nu", ".ps1")))
    paths = (folder.main, *(join(folder.path, name) for name in scripts))
    text = "\n".join((*(folder.text(p, own=False) or "" for p in paths), *folder.sources.values()))
    mentions = (word for word in text.split() if _PATCH_OR_GLOB.search(word))
    # A known folder in front of a name does not make it up.
    if any(not _COMPUTED.isdisjoint(word.rpartition("/")[2]) for word in mentions):
        return ()
    return tuple(name for name in patches if name not in text)


def tested_library(path: str, text: str) -> Place | None:
    """Where the tests look for a shared library, if they look for headers as well."""
    start = found.start() if (found := _TESTS.search(text)) else len(text)
    library = _SHARED_LIBRARY.search(text, start)
    if not (library and _HEADER.search(text, start)):
        return None
    return Place(path, text.count("\n", 0, library.end()) + 1)
