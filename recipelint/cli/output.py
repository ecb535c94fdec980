"""Writes the files that a command was asked for."""

import os
from contextlib import suppress

from recipelint.model.places import InputError


def check_writable(*paths: str | None) -> None:
    """Before the work, so that a slip in a name does not waste a long run."""
    for path in filter(None, paths):
        if os.path.isdir(path):
            raise InputError(path, "cannot be written: it is a folder")
        if not os.path.isdir(os.path.dirname(path) or os.curdir):
            raise InputError(path, "cannot be written: its folder does not exist")


def write_atomically(path: str, text: str) -> None:
    """A reader sees the old file or the whole new one, even if this process is stopped."""
    if os.path.exists(path) and not os.path.isfile(path):
        append(path, text)  # A pipe or a device is not ours to replace.
        return
    real = os.path.realpath(path)
    draft = f"{real}.{os.getpid()}.tmp"
    try:
        with open(draft, "x", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        with suppress(FileNotFoundError):
            os.chmod(draft, os.stat(real).st_mode)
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
