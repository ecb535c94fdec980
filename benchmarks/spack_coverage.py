"""How many flag sites the Spack reader knows: `python -m benchmarks.spack_coverage DIR`.

A site is a place in a recipe that gives an argument to configure, CMake or Meson.
"""

import sys
from pathlib import Path

from recipelint.knowledge import Knowledge
from recipelint.model.conditions import is_known
from recipelint.readers.files import DiskFiles
from recipelint.readers.spack import SpackReader


def main(root: str) -> None:
    reader = SpackReader(DiskFiles(), Knowledge())
    sites, unnamed, unsure = set(), set(), set()
    for path in map(str, sorted(Path(root).glob("**/packages/*/package.py"))):
        build = reader.read(path).build
        for flag in build.flags:
            if flag.at.path == path and flag.at != build.at:
                sites.add(flag.at)
                if flag.is_unknown:
                    unnamed.add(flag.at)
                if not is_known(flag.when):
                    unsure.add(flag.at)
    known = len(sites - unnamed - unsure)
    print(f"{known:,} of {len(sites):,} sites ({known / len(sites):.1%}) are fully known")
    print(f"{len(unnamed):,} have an unknown name, and {len(unsure):,} an unknown condition")


if __name__ == "__main__":
    main(*sys.argv[1:])
