"""A Spack view, which has each package's metadata in `.spack/<name>`, under any projection."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from recipelint.model.places import InputError
from recipelint.readers.built.records import SPACK_FOLDER, SPACK_SPEC, read_record
from recipelint.readers.files import DiskFiles, join

MEMBER_SPEC = re.compile(r"(|.*/)(\.spack/[^/]+)/spec\.json")
MAX_FOLDERS = 100_000
_METADATA = SPACK_FOLDER.rstrip("/")


def members_of(view: str) -> Iterator[str]:
    """The folders of metadata. A folder that has them is not searched for further projections."""
    for folder, inside, _ in islice(os.walk(view), MAX_FOLDERS):
        inside.sort()
        if _METADATA in inside:
            inside.clear()
            members = (
                join(folder, _METADATA, n) for n in DiskFiles().names(join(folder, _METADATA))
            )
            yield from (each for each in members if os.path.lexists(join(each, "spec.json")))


def prefix_of(member: str) -> str | None:
    """Where the package is in the store, if it still is."""
    if not os.path.islink(spec := join(member, "spec.json")):
        return _copied_from(member)[0]
    prefix = join(os.path.realpath(spec), "..", "..")
    return os.path.relpath(prefix) if os.path.isfile(join(prefix, SPACK_SPEC)) else None


def _copied_from(member: str) -> tuple[str | None, list[str]]:
    """The prefix and the files in it. Spack's list of them is copied with its paths unchanged."""
    files = DiskFiles([member])
    with suppress(InputError, OSError, ValueError):
        paths = read_record(join(member, "install_manifest.json"), files).data
        ending = f"/{SPACK_SPEC}"
        prefix = min((p.removesuffix(ending) for p in paths if p.endswith(ending)), key=len)
        own = files.read(join(member, "spec.json"))
        if own and DiskFiles([prefix]).read(join(prefix, SPACK_SPEC)) == own:
            return os.path.relpath(prefix), [path.removeprefix(f"{prefix}/") for path in paths]
    return None, []


def originals(view: str, files: Sequence[str]) -> tuple[list[str], set[str]]:
    """The prefixes that a view has copies or hard links of, and the paths of those in the view."""
    prefixes: list[str] = []
    copies: set[str] = set()
    specs = (MEMBER_SPEC.fullmatch(path) for path in files if path.endswith("/spec.json"))
    for found in filter(None, specs):
        projection, member = found.groups()
        prefix, paths = _copied_from(join(view, projection, member))
        if prefix:
            prefixes.append(prefix)
            copies.update((found[0], *(projection + path for path in paths)))
    return prefixes, copies
