"""Writes the files that a command was asked for."""

import os
import stat
from contextlib import suppress

from recipelint.model.places import InputError
from recipelint.readers.files import DiskFiles


def check_writable(*paths: str | None) -> None:
    """Before the work, so that a slip in a name does not waste a long run."""
    for path in filter(None, paths):
        if os.path.isdir(path):
            raise InputError(path, "cannot be written: it is a folder")
        if not os.path.isdir(os.path.dirname(path) or os.curdir):
            raise InputError(path, "cannot be written: its folder does not exist")


def write_atomically(path: str, text: str) -> None:
    if os.path.exists(path) and not os.path.isfile(path):
        append(path, text)  # A pipe or a device is not ours to replace.
    else:
        replace_file(path, text.encode())


def replace_file(path: str, content: bytes, expected: bytes | None = None) -> None:
    """A reader sees the old file or the whole new one, even if this process is stopped."""
    real = os.path.realpath(path)
    draft = f"{real}.{os.getpid()}.tmp"
    try:
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(real).st_mode)
        if expected is not None and DiskFiles().read(real) != expected:
            raise InputError(path, "not fixed: it changed while it was being checked")
        if expected is not None and not os.stat(real).st_mode & stat.S_IWUSR:
            raise InputError(path, "not fixed: it is read-only")
        os.replace(draft, real)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            os.unlink(draft)


def append(path: str, text: str) -> None:
    try:
        with open(path, "a", encoding="utf-8", newline="\n") as file:
            file.write(text)
    except OSError as error:
        raise InputError(path, f"cannot be written: {error.strerror}") from error
