"""The least that any linter must do with an input: `python floors.py parse|decompress PATH...`."""

import ast
import sys
import zipfile
from pathlib import Path


def parse(folder: str) -> None:
    for path in Path(folder).glob("*/package.py"):
        ast.parse(path.read_bytes())


def decompress(path: str) -> None:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd

    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if name.endswith(".tar.zst"):
                with archive.open(name) as member, zstd.open(member) as stream:
                    while stream.read(1 << 20):
                        pass


if __name__ == "__main__":
    for each in sys.argv[2:]:
        {"parse": parse, "decompress": decompress}[sys.argv[1]](each)
