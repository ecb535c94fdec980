"""The metadata in a Spack prefix: spec.json, formats 2 to 5, and a build cache's record."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator, Mapping
from typing import IO, TYPE_CHECKING

from msgspec import structs

from recipelint.model.packages import Origin, Package, Requirement, Tree
from recipelint.model.places import InputError
from recipelint.readers.built.records import (
    SPACK_BUILD_INFO,
    SPACK_FOLDER,
    SPACK_RECIPES,
    SPACK_SPEC,
    Fields,
)
from recipelint.readers.files import decode

if TYPE_CHECKING:
    from recipelint.model.logs import Log

_FORMATS = ("2", "3", "4", "5")
# Format 2 names a dependency by whichever of these the file was written with.
_HASH_KEYS = ("hash", "full_hash", "build_hash")
_NOT_VARIANTS = ("cflags", "cppflags", "cxxflags", "fflags", "ldflags", "ldlibs", "patches")


def spack_package(tree: Tree, records: Mapping[str, bytes]) -> Package:
    at = tree.place(SPACK_SPEC)
    spec = Fields.parse(at.path, records[SPACK_SPEC]).child("spec")
    if (version := spec.child("_meta").text("version")) not in _FORMATS:
        raise InputError(at.path, f"format {version or '?'} is not one of {', '.join(_FORMATS)}")
    nodes = spec.children("nodes")
    if not nodes or not nodes[0].text("name"):
        raise InputError(at.path, "the spec has no root node")
    root = nodes[0]
    by_hash = {node.text(key): node for node in nodes for key in _HASH_KEYS if node.text(key)}
    settings = _variants(root)
    built_at = _build_prefix(records.get(SPACK_BUILD_INFO, b""), root.text("hash"))
    return Package(
        structs.replace(tree, roots=(*tree.roots, *built_at)),
        Origin.SPACK,
        tuple(path for path in tree.entries if not path.startswith(SPACK_FOLDER)),
        at,
        name=root.text("name"),
        version=root.text("version"),
        build_id=root.text("hash"),
        requires=tuple(_requirements(root, by_hash)),
        settings=settings,
        spec=spec_of(root, by_hash),
        records={path: data for path, data in records.items() if path.startswith(SPACK_RECIPES)},
    )


def carried_recipe(package: Package) -> str | None:
    """The folder also holds the recipes of its dependencies."""
    folders = {package.name, package.name.replace("-", "_"), "_" + package.name.replace("-", "_")}
    endings = tuple(f"/{folder}/package.py" for folder in folders)
    return next((path for path in package.records if path.endswith(endings)), None)


def is_log(path: str) -> bool:
    if not path.startswith(SPACK_FOLDER):
        return False
    from recipelint.readers.logs import is_prefix_log

    return is_prefix_log(path)


def read_carried_log(shown: str, stream: IO[bytes]) -> list[Log]:
    """Nobody asked for it, so one that cannot be read is left out."""
    from recipelint.readers.logs import read_log

    try:
        return read_log(shown, stream, succeeded=True)
    except InputError:
        return []


def _edges(node: Fields, by_hash: Mapping[str, Fields]) -> Iterator[tuple[Fields, Fields]]:
    """Each direct dependency's node, and what the edge says of it."""
    for edge in node.children("dependencies"):
        if found := next((by_hash[h] for k in _HASH_KEYS if (h := edge.text(k)) in by_hash), None):
            yield found, edge.child("parameters") if "parameters" in edge.data else edge


def _needed_to_run(root: Fields, by_hash: Mapping[str, Fields]) -> list[Fields]:
    found = {root: None}
    pending = [root]
    while pending:
        for node, edge in _edges(pending.pop(), by_hash):
            types = _types(edge)
            if node not in found and ("link" in types or "run" in types):
                found[node] = None
                pending.append(node)
    return list(found)[1:]


def _requirements(root: Fields, by_hash: Mapping[str, Fields]) -> Iterator[Requirement]:
    edges = dict(_edges(root, by_hash))
    for node in _needed_to_run(root, by_hash):
        # An external package that is known only by its module has no path.
        external = node.child("external").text("path") or "?" if node.data.get("external") else ""
        edge = edges.get(node)
        yield Requirement(
            node.text("name"),
            node.text("version"),
            node.text("hash"),
            external,
            direct=edge is not None,
            links=edge is not None and "link" in _types(edge),
            virtuals=tuple(map(str, edge.items("virtuals"))) if edge else (),
        )


def _types(edge: Fields) -> list[object]:
    return edge.items("deptypes") + edge.items("type")


def _variants(node: Fields) -> dict[str, str]:
    return {
        name: ",".join(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in node.child("parameters").data.items()
        if name not in _NOT_VARIANTS
    }


def spec_of(node: Fields, by_hash: Mapping[str, Fields]) -> str:
    """A concrete node, as `--spec` takes it."""
    return " ".join(_spelling(node, by_hash))


def _spelling(root: Fields, by_hash: Mapping[str, Fields]) -> Iterator[str]:
    yield f"@={root.text('version')}"
    for name, value in _variants(root).items():
        if value in ("True", "False"):
            yield ("+" if value == "True" else "~") + name
        elif value:
            yield f"{name}={shlex.quote(value)}"
    if platform := root.child("arch").text("platform"):
        yield f"platform={platform}"
    for node, _ in _edges(root, by_hash):
        yield f"^{node.text('name')}@={node.text('version')}"


def _build_prefix(build_info: bytes, own_hash: str) -> tuple[str, ...]:
    """The package's own entry in `hash_to_prefix`. Its RPATHs start with this padded path."""
    entry = rf"""{re.escape(own_hash)}["']?:\s+["']?(/[^\n"',}}]+)"""
    match = re.search(entry, decode(build_info)) if own_hash else None
    return (match[1].rstrip("/ "),) if match else ()
