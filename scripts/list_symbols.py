"""Write rules/libraries/symbols.toml from real libraries.

Usage: python scripts/list_symbols.py FOLDER... > rules/libraries/symbols.toml

The folders are searched for glibc and for the link-time stubs of NVIDIA's driver. Give one glibc
for each architecture; the lists are the union. docs/built.md names the packages that were used.
"""

import sys
import textwrap
from collections import defaultdict
from pathlib import Path

from recipelint.model.binaries import Binary
from recipelint.readers.built.entries import read_from_disk

FILES = {
    "libc": ("libc.so.6",),
    "ld": ("ld-linux*.so.?", "ld64.so.?"),
    "libm": ("libm.so.6",),
    "libresolv": ("libresolv.so.2",),
    "libcuda": ("libcuda.so",),
    "libnvidia-ml": ("libnvidia-ml.so",),
}


def symbols_in(folders: list[Path]) -> dict[str, set[str]]:
    found = defaultdict(set)
    for library, patterns in FILES.items():
        for path in (p for folder in folders for glob in patterns for p in folder.rglob(glob)):
            binary = read_from_disk(str(path), path.name, ())
            if isinstance(binary, Binary):
                groups = (g for g in binary.exports if not g.version.endswith("_PRIVATE"))
                names = {name for group in groups for name in group.names.each()}
                found[library] |= names - binary.versions - {"_init", "_fini"}
    return found


def main() -> None:
    found = symbols_in([Path(folder) for folder in sys.argv[1:]])
    if absent := FILES.keys() - found.keys():
        sys.exit(f"not found in the given folders: {', '.join(sorted(absent))}")
    print("# Written by scripts/list_symbols.py from real libraries. Do not edit.\n\n[defines]")
    for library in FILES:
        print(f"{library} = '''\n{textwrap.fill(' '.join(sorted(found[library])), 100)}\n'''")


if __name__ == "__main__":
    main()
