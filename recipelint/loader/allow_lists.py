"""The patterns by which a recipe allows a library to be missing."""

import re
from fnmatch import fnmatchcase
from itertools import islice, product

from recipelint.model.binaries import file_name

_MOST_CHOICES = 100
_IN_EVERY_NAME = re.compile(r"^lib|\.(so|dylib|dll)|[*?.]")


def excuses(pattern: str, needed: str) -> bool:
    """conda-build matches the whole path, and rattler-build also takes `{a,b}`.

    We do not know the folder that the build found the library in. So a pattern with a folder
    counts if its last part names the library, and not if that fits any library at all.
    """
    is_dll = needed.endswith(".dll")
    for glob in _choices(pattern.lower().replace("\\", "/") if is_dll else pattern):
        name, last = file_name(needed), file_name(glob)
        if any(fnmatchcase(path, glob) for path in (needed, name, f"$RPATH/{name}", f"lib/{name}")):
            return True
        if _IN_EVERY_NAME.sub("", last) and fnmatchcase(name, last):
            return True
    return False


def _choices(pattern: str) -> list[str]:
    parts = re.split(r"\{([^{}]*)\}", pattern)
    options = [part.split(",") if index % 2 else [part] for index, part in enumerate(parts)]
    return ["".join(chosen) for chosen in islice(product(*options), _MOST_CHOICES)]
