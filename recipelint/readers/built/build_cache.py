"""A Spack build cache: layout 3 names its tarballs by checksum, and layout 2 like their records.

Source: lib/spack/spack/url_buildcache.py in github.com/spack/spack at 00b778b4a9.
"""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from recipelint.model.places import InputError
from recipelint.readers.built.records import Fields
from recipelint.readers.files import DiskFiles, join

MANIFESTS = "v3/manifests/spec"
_TARBALL = "application/vnd.spack.install."
_OLD_RECORD = re.compile(r"(?:^|/)build_cache/([^/]+)\.spec\.(?:json|json\.sig|yaml)$")


def tarballs(cache: str) -> Iterator[str]:
    """Those that are missing are told of last, so that they do not hide the others."""
    files, missing = DiskFiles([cache]), []
    for path in map(str, sorted(Path(cache, MANIFESTS).glob("*/*.spec.manifest.json"))):
        content = files.read(path) or b""
        # A signed one stands between the lines of a PGP message.
        manifest = Fields.parse(path, content[content.find(b"{") : content.rfind(b"}") + 1])
        for blob in manifest.children("data"):
            if blob.text("mediaType").startswith(_TARBALL):
                digest = blob.text("checksum")
                tarball = join(cache, "blobs", blob.text("checksumAlgorithm"), digest[:2], digest)
                if os.path.isfile(tarball) and files.is_inside(tarball, cache):
                    yield tarball
                else:
                    missing.append((path, digest))
    refuse(missing)


def without_tarballs(
    folder: str, files: Sequence[str], archives: Sequence[str]
) -> Iterator[tuple[str, str]]:
    """The records of layout 2 among a folder's files, each with the tarball that it lacks."""
    names, own = set(map(os.path.basename, archives)), os.path.basename(os.path.abspath(folder))
    for path in files:
        found = ".spec." in path and _OLD_RECORD.search(f"{own}/{path}")
        if found and f"{found[1]}.spack" not in names:
            yield join(folder, path), f"{found[1]}.spack"


def refuse(missing: Sequence[tuple[str, str]]) -> None:
    if missing:
        record, tarball = missing[0]
        more = f", like {len(missing) - 1:,} more," if len(missing) > 1 else ""
        raise InputError(record, f"its tarball {tarball}{more} is not in this build cache")
