"""Streams a conda package or a tarball. No member is ever written under its own name."""

from __future__ import annotations

import io
import os
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import IO, TYPE_CHECKING

from recipelint.model.binaries import Binary, Entry, Link, Other
from recipelint.model.packages import Package, Tree
from recipelint.model.places import InputError, Place
from recipelint.readers.built.entries import HEAD_BYTES, entry_by_head, read_entry
from recipelint.readers.built.packages import package_of
from recipelint.readers.built.records import SPACK_FOLDER, Records, is_record
from recipelint.readers.built.spack import is_log, read_carried_log
from recipelint.readers.tar import (
    ZIP_MAGIC,
    Archive,
    damage_reported,
    decompressed,
    normal_name,
    tar_stream,
)

if TYPE_CHECKING:
    from recipelint.model.logs import Log

# Small enough that its several copies stay in the processor's cache.
_CHUNK = 1 << 18


def read_archive(path: str, marks: Sequence[str], with_logs: bool) -> Package:
    with damage_reported(path), open(path, "rb") as file, tempfile.TemporaryFile() as spool:
        archive = Archive(path)
        contents = _Contents(path, marks, with_logs, spool)
        for stream in _tar_streams(path, file):
            for member, content in archive.members(stream):
                contents.add(member, content)
    return contents.package()


def _tar_streams(path: str, file: io.BufferedReader) -> Iterator[IO[bytes]]:
    if not file.peek(len(ZIP_MAGIC)).startswith(ZIP_MAGIC):
        yield tar_stream(path, file)
        return
    with zipfile.ZipFile(file) as outer:
        names = sorted({name for name in outer.namelist() if name.endswith(".tar.zst")})
        if not names:
            raise InputError(path, "a zip file, but not a conda package; unpack it first")
        for name in names:
            with outer.open(name) as member:
                # The decompressor asks for 8 KiB at a time, which zipfile is slow to serve.
                yield decompressed("zstd", io.BufferedReader(member, _CHUNK))  # type: ignore[type-var]


class _Contents:
    def __init__(self, path: str, marks: Sequence[str], with_logs: bool, spool: IO[bytes]) -> None:
        self._path = path
        self._marks = marks
        self._with_logs = with_logs
        self._spool = spool
        self._entries: dict[str, Entry] = {}
        self._records = Records()
        self._logs: list[Log] = []
        #: A Spack build cache puts the whole build prefix before each name.
        self._top: str | None = None

    def add(self, member: tarfile.TarInfo, content: IO[bytes] | None) -> None:
        name = normal_name(member.name)
        if member.issym():
            self._entries[name] = Link(member.linkname)
        elif member.islnk():
            self._entries[name] = self._entries.get(normal_name(member.linkname), Other.DATA)
        elif content:
            is_kept = self._keep(name, member.size, content)
            self._entries[name] = Other.DATA if is_kept else self._read(name, content)

    def _keep(self, name: str, size: int, content: IO[bytes]) -> bool:
        """Take in a file that the packager wrote about the build."""
        top, found, rest = f"/{name}".partition(f"/{SPACK_FOLDER}")
        if found:
            self._top = top[1:] if self._top is None else self._top
            name = SPACK_FOLDER + rest if self._top == top[1:] else ""
        shown = f"{self._path}/{name}"
        if is_record(name, size):
            self._records.admit(shown, size)
            self._records[name] = content.read()
        elif self._with_logs and is_log(name):
            self._logs += read_carried_log(shown, content)
        else:
            return False
        return True

    def _read(self, name: str, content: IO[bytes]) -> Entry:
        head = content.read(HEAD_BYTES)
        if entry := entry_by_head(head, name):
            return entry
        self._spool.seek(0)
        self._spool.write(head)
        shutil.copyfileobj(content, self._spool, _CHUNK)
        self._spool.truncate()
        self._spool.flush()
        at = Place(f"{self._path}/{name}")
        entry = read_entry(self._spool.fileno(), name, at, self._marks)
        return replace(entry, identity=at.path) if isinstance(entry, Binary) else entry

    def package(self) -> Package:
        top = f"{self._top}/" if self._top else ""
        entries: dict[str, Entry] = {}
        for name in sorted(name for name in self._entries if name.startswith(top)):
            path, entry = name.removeprefix(top), self._entries[name]
            if isinstance(entry, Binary):
                entry = replace(entry, path=path, at=Place(f"{self._path}/{path}"))
            entries[path] = entry
        links = {path: entry.target for path, entry in entries.items() if isinstance(entry, Link)}
        roots = (os.path.abspath(self._path), *([f"/{self._top}"] if top else []))
        return package_of(Tree(self._path, roots, entries, links, tuple(self._logs)), self._records)
