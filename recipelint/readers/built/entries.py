"""Tells what kind of file something is, and reads it if the loader would care."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from recipelint.model.binaries import Binary, Corrupt, Entry, Other, StaticLibrary
from recipelint.model.places import Place
from recipelint.readers.built.spans import Malformed, OpenFile, Span

HEAD_BYTES = 64
ELF_MAGIC = b"\x7fELF"

_ARCHIVE_MAGIC = b"!<arch>\n"
_MACH_O_MAGICS = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xfe\xed\xfa")
# Java's class files start the same way, and go on with a larger number.
_UNIVERSAL = re.compile(b"\xca\xfe\xba\xbe\0\0\0[\1-\x08]")
_SHARED_NAME = re.compile(r"lib[^/]*\.so(\.\d+)*$")
_TEXT_SUFFIXES = (
    ".py", ".pyc", ".pyi", ".h", ".hpp", ".c", ".txt", ".html", ".json", ".cmake", ".pm", ".3",
    ".png", ".svg", ".js", ".rst", ".md", ".xml", ".mo", ".tcl", ".pc",
)  # fmt: skip


def may_be_binary(path: str) -> bool:
    """Most of a prefix is text, and need not be opened."""
    return not path.endswith(_TEXT_SUFFIXES) or ".so" in path


def entry_by_head(head: bytes, path: str) -> Entry | None:
    """None if the whole file has to be read."""
    if head.startswith((ELF_MAGIC, _ARCHIVE_MAGIC)):
        return None
    if head.startswith(_MACH_O_MAGICS) or _UNIVERSAL.match(head):
        return Other.FOREIGN
    if head.startswith(b"MZ") and b"\0" in head:
        return Other.FOREIGN
    if _SHARED_NAME.search(path):
        if ELF_MAGIC.startswith(head):
            return Corrupt(f"cut short: the file has {len(head)} bytes")
        if b"\0" in head:
            return Corrupt("it does not start as an ELF file does")
    return Other.DATA


def read_entry(descriptor: int, path: str, at: Place, marks: Sequence[str]) -> Entry:
    file = OpenFile(descriptor)
    head = file.peek(0, HEAD_BYTES)
    if entry := entry_by_head(head, path):
        return entry
    if head.startswith(_ARCHIVE_MAGIC):
        return StaticLibrary(file.find(marks, [Span(0, file.size)]))

    from recipelint.readers.built.elf import read_elf

    try:
        return read_elf(file, path, at, marks)
    except Malformed as problem:
        return Corrupt(str(problem))


def read_from_disk(location: str, path: str, at: Place, marks: Sequence[str]) -> Entry:
    try:
        with open(location, "rb", buffering=0) as file:
            entry = read_entry(file.fileno(), path, at, marks)
            if not isinstance(entry, Binary):
                return entry
            status = os.fstat(file.fileno())
            return replace(entry, identity=f"{status.st_dev}:{status.st_ino}")
    except OSError as error:
        return Corrupt(error.strerror or str(error))
