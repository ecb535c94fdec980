"""Streams a tarball, plain or compressed, within limits. No member is ever written to disk."""

import importlib
import io
import os
import posixpath
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any, cast

from recipelint.model.places import InputError

MAX_MEMBERS = 100_000
MAX_HEADER_BYTES = 256 << 10
MAX_NAME_LENGTH = 4096
#: An archive may expand to this many times its size, and always to the free amount.
MAX_EXPANSION = 100
FREE_EXPANSION_BYTES = 512 << 20

ZIP_MAGIC = b"PK\x03\x04"
COMPRESSIONS = {
    b"\x1f\x8b": "gzip",
    b"BZh": "bz2",
    b"\xfd7zXZ": "lzma",
    b"\x28\xb5\x2f\xfd": "zstd",
}
_CHUNK = 1 << 20
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_DAMAGE = (OSError, EOFError, ValueError, OverflowError, RuntimeError, zlib.error)


def is_tar(head: bytes) -> bool:
    return head[257:262] == b"ustar"


def decompressed(kind: str, file: IO[bytes]) -> Any:
    return importlib.import_module(_ZSTD if kind == "zstd" else kind).open(file)


def tar_stream(path: str, file: io.BufferedReader) -> IO[bytes]:
    head = file.peek(512)
    kind = next((name for magic, name in COMPRESSIONS.items() if head.startswith(magic)), None)
    if not kind and not is_tar(head):
        raise InputError(path, "not a readable archive: it starts like no known kind")
    return decompressed(kind, file) if kind else file


@contextmanager
def damage_reported(path: str) -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError(path, f"not a readable archive: {error}") from error


def normal_name(name: str) -> str:
    return posixpath.normpath(name).lstrip("/")


class Archive:
    """The limits hold for the file as a whole, which may contain several tarballs."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._members = 0
        self._room = max(FREE_EXPANSION_BYTES, MAX_EXPANSION * os.path.getsize(path))

    def members(self, stream: IO[bytes]) -> Iterator[tuple[tarfile.TarInfo, IO[bytes] | None]]:
        """Each member, and a regular file's content, which can be read until the next one."""
        metered = _Metered(self._path, stream)
        with tarfile.open(fileobj=metered, mode="r:", errors="replace") as tar:
            while member := tar.next():
                tar.members.clear()  # type: ignore[attr-defined]
                size = max(member.size, tar.offset - member.offset)
                self.admit(member.name, size, member.linkname)
                metered.stop = tar.offset + MAX_HEADER_BYTES
                if member.issparse():
                    yield member, tar.extractfile(member)
                else:
                    content = cast(IO[bytes], _Content(metered, member.size))
                    yield member, content if member.isreg() else None
            # tarfile takes a cut or damaged header for the end, where a whole one has zeros.
            if metered.tell() < tar.offset + tarfile.BLOCKSIZE or any(metered.read(_CHUNK >> 4)):
                raise tarfile.ReadError("it is cut short or damaged")

    def admit(self, name: str, size: int, link: str = "") -> None:
        self._members += 1
        # A name stays in memory, so it counts for more than content that passes through.
        self._room -= size + 16 * (len(name) + len(link))
        if self._members > MAX_MEMBERS:
            problem = f"more members than the limit of {MAX_MEMBERS:,}"
        elif max(len(name), len(link)) > MAX_NAME_LENGTH:
            problem = f"a member's name passes the limit of {MAX_NAME_LENGTH:,} characters"
        elif self._room < 0:
            problem = f"it expands past the limit of {MAX_EXPANSION} times its size"
        elif ".." in name.split("/"):
            problem = f"the member {name} points out of the archive"
        else:
            return
        raise InputError(self._path, problem)


class _Metered(io.RawIOBase):
    """Reads forward only, and no further than `stop`: tarfile takes any header's size on trust."""

    def __init__(self, path: str, stream: IO[bytes]) -> None:
        self._path = path
        self._stream = stream
        self._position = 0
        self.stop = MAX_HEADER_BYTES

    def tell(self) -> int:
        return self._position

    def seekable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        if size < 0 or self._position + size > self.stop:
            limit = MAX_HEADER_BYTES >> 10
            raise InputError(self._path, f"a member's header passes the limit of {limit} KiB")
        try:
            data = self._stream.read(size)
        except Exception as error:  # Each decompressor has an error class of its own.
            raise tarfile.ExtractError(error) from error
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        if offset < self._position:
            raise tarfile.ExtractError("its members overlap")
        while offset > self._position and self.read(min(offset - self._position, _CHUNK)):
            pass
        return self._position


class _Content(io.RawIOBase):
    """A member's bytes, without the two copies and the buffer that `extractfile` would add."""

    def __init__(self, stream: _Metered, size: int) -> None:
        self._stream = stream
        self._left = size

    def readable(self) -> bool:
        return True

    def read(self, size: int = -1) -> bytes:
        size = self._left if size < 0 else min(size, self._left)
        data = self._stream.read(size)
        if len(data) < size:
            raise tarfile.ReadError("it is cut short or damaged")
        self._left -= size
        return data
