"""Where recipe readers get their files: the disk, a package's archive or a git commit."""

import codecs
import os
import stat
from collections.abc import Collection, Mapping
from typing import Protocol, runtime_checkable

from recipelint.model.places import InputError

MAX_TEXT_BYTES = 2 * 1024 * 1024
# Opening a named pipe would otherwise wait for a writer.
_NO_WAIT = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


class Files(Protocol):
    """Paths are as the report shows them."""

    def read(self, path: str) -> bytes | None:
        """A regular file's content, cut just past `MAX_TEXT_BYTES`; None if there is none."""

    def names(self, folder: str) -> list[str]:
        """The sorted entries of a folder; empty if there is none."""

    def is_file(self, path: str) -> bool: ...

    def is_inside(self, path: str, folder: str) -> bool:
        """Whether the path, with links followed, stays within the folder."""


@runtime_checkable
class Overlay(Protocol):
    """Files that are other files but for a few, so that a search of those need not be redone."""

    def departures(self) -> tuple[Files, Collection[str]] | None:
        """The other files, and the real paths that differ from them; None if links differ too."""


class DiskFiles:
    def read(self, path: str) -> bytes | None:
        # A repository's search reads thousands of files, so this makes as few calls as it can.
        try:
            descriptor = os.open(path, os.O_RDONLY | _NO_WAIT)
        except (OSError, ValueError) as error:
            if os.path.isfile(path):
                raise InputError(path, getattr(error, "strerror", None) or str(error)) from error
            return None
        try:
            status = os.fstat(descriptor)
            size = min(status.st_size, MAX_TEXT_BYTES) + 1
            return os.read(descriptor, size) if stat.S_ISREG(status.st_mode) else None
        except OSError as error:
            raise InputError(path, error.strerror or str(error)) from error
        finally:
            os.close(descriptor)

    def names(self, folder: str) -> list[str]:
        try:
            return sorted(os.listdir(folder))
        except OSError:
            return []

    def is_file(self, path: str) -> bool:
        return os.path.isfile(path)

    def is_inside(self, path: str, folder: str) -> bool:
        return _is_below(os.path.realpath(path), os.path.realpath(folder))


class MemoryFiles:
    def __init__(self, contents: Mapping[str, bytes]) -> None:
        self._contents = {os.path.normpath(path): data for path, data in contents.items()}

    def read(self, path: str) -> bytes | None:
        return self._contents.get(os.path.normpath(path))

    def names(self, folder: str) -> list[str]:
        below = (os.path.relpath(p, folder) for p in self._contents if self.is_inside(p, folder))
        return sorted({path.split(os.sep)[0] for path in below} - {"."})

    def is_file(self, path: str) -> bool:
        return os.path.normpath(path) in self._contents

    def is_inside(self, path: str, folder: str) -> bool:
        return _is_below(os.path.abspath(path), os.path.abspath(folder))


def _is_below(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def join(*parts: str) -> str:
    return os.path.normpath(os.path.join(*parts))


def decode(data: bytes) -> str:
    """Text as editors save it, with no byte order mark and with `\\n` for each line end."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode()
        except UnicodeDecodeError:
            text = data.decode("latin-1")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def read_text(files: Files, path: str) -> str | None:
    data = files.read(path)
    if data is not None and len(data) > MAX_TEXT_BYTES:
        raise InputError(path, f"larger than the limit of {MAX_TEXT_BYTES >> 20} MiB")
    return None if data is None else decode(data)
