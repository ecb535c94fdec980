"""A whole environment: its manifest, its concrete specs, and where they are installed."""

import os
from collections.abc import Iterator, Sequence

from recipelint.model.environments import Concrete, Environment
from recipelint.model.places import InputError
from recipelint.readers.built.records import Fields, read_record
from recipelint.readers.built.spack import spec_of
from recipelint.readers.environments.manifest import Manifest
from recipelint.readers.files import Files, join

MANIFEST, LOCK = "spack.yaml", "spack.lock"
#: Those of Spack 0.17 to 1.x.
_LOCK_VERSIONS = ("3", "4", "5", "6", "7")
_PADDING = "__spack_path_placeholder__"


def read_environment(folder: str, files: Files, has_other_repos: bool) -> Environment:
    path, lock = join(folder, MANIFEST), join(folder, LOCK)
    concrete = tuple(_concrete(lock, files)) if files.is_file(lock) else None
    if not files.is_file(path):
        return Environment(lock, {}, (), concrete, (), (), ())
    manifest = Manifest(path, files)
    asked, repos = tuple(manifest.asked()), tuple(manifest.repos(not has_other_repos))
    installed = _installed(manifest.store(), concrete or (), files)
    # The view is there, and empty, from the time that the environment is concretized.
    view = manifest.view() if concrete and not installed else None
    if view and files.names(join(view, ".spack")):
        installed = (view,)
    gaps = tuple(manifest.gaps)
    return Environment(path, manifest.sources, asked, concrete, repos, installed, gaps)


def _concrete(path: str, files: Files) -> Iterator[Concrete]:
    lock = read_record(path, files)
    if (version := lock.child("_meta").text("lockfile-version")) not in _LOCK_VERSIONS:
        remedy = "concretize it again, with Spack 0.17 or newer"
        raise InputError(path, f"lockfile version {version or '?'} is not read; {remedy}")
    included = lock.child("include_concrete")
    listed = (each.child("concrete_specs") for each in (lock, *map(included.child, included.data)))
    nodes = {key: specs.child(key) for specs in listed for key in specs.data}
    for key, node in nodes.items():
        name, namespace = node.text("name"), node.text("namespace")
        is_external, prefix = bool(node.data.get("external")), node.child("external").text("path")
        yield Concrete(name, namespace, key, spec_of(node, nodes), is_external, prefix)


def _installed(store: str | None, concrete: Sequence[Concrete], files: Files) -> tuple[str, ...]:
    """By the store's own index, since a site may lay its prefixes out as it likes."""
    while store and not files.is_file(index := join(store, ".spack-db/index.json")):
        padding = (name for name in files.names(store) if _PADDING.startswith(name))
        store = next((join(store, name) for name in padding), None)
    if not (store and concrete):
        return ()
    installs = read_record(index, files).child("database").child("installs")
    records: Iterator[Fields] = (installs.child(c.hash) for c in concrete if not c.is_external)
    paths = (record.text("path") for record in records if record.data.get("installed"))
    return tuple(os.path.relpath(path) for path in paths if os.path.isdir(path))
