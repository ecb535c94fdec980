"""A Spack build cache of layout 3, whose tarballs are named only by their checksums.

Source: lib/spack/spack/url_buildcache.py in github.com/spack/spack at 00b778b4a9.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from recipelint.model.places import InputError
from recipelint.readers.built.records import Fields
from recipelint.readers.files import DiskFiles, join

MANIFESTS = "v3/manifests/spec"
_TARBALL = "application/vnd.spack.install."


def tarballs(cache: str) -> Iterator[str]:
    files = DiskFiles([cache])
    for path in map(str, sorted(Path(cache, MANIFESTS).glob("*/*.spec.manifest.json"))):
        content = files.read(path) or b""
        # A signed one stands between the lines of a PGP message.
        manifest = Fields.parse(path, content[content.find(b"{") : content.rfind(b"}") + 1])
        for blob in manifest.children("data"):
            if blob.text("mediaType").startswith(_TARBALL):
                digest = blob.text("checksum")
                tarball = join(cache, "blobs", blob.text("checksumAlgorithm"), digest[:2], digest)
                if not (os.path.isfile(tarball) and files.is_inside(tarball, cache)):
                    raise InputError(path, f"its tarball {digest} is not in this build cache")
                yield tarball
