"""A static library: its machine, the strings in it, and the symbols that its index lists."""

from collections.abc import Iterator, Sequence
from itertools import islice

from recipelint.model.binaries import Names, Other, StaticLibrary
from recipelint.readers.built.headers import elf_target, macho_target
from recipelint.readers.built.spans import MAX_TABLE_BYTES, OpenFile, Span
from recipelint.readers.built.strings import read_strings

MAGIC = b"!<arch>\n"

_HEADER_BYTES = 60
# Up to three members hold the index and the long names.
_FIRST_MEMBERS = 4
# What the index of a library of stubs for a DLL lists, and that of one with code does not.
_IMPORT_MARK = "\0__imp_"


def read_static_library(file: OpenFile, marks: Sequence[str]) -> StaticLibrary | Other:
    members = list(islice(_members(file), _FIRST_MEMBERS))
    if members and members[0][0].startswith(b"debian-binary"):
        return Other.PACKED
    heads = (file.peek(content.offset, 20) for _, content in members)
    target = next(filter(None, (elf_target(head) or macho_target(head) for head in heads)), None)
    names = _index(file, *members[0]) if members and (marks or not target) else None
    if not target and names and _IMPORT_MARK in f"\0{names}":
        return Other.DATA
    found = read_strings(file, [Span(0, file.size)], marks).marks
    return StaticLibrary(found, names if marks else None, target)


def _members(file: OpenFile) -> Iterator[tuple[bytes, Span]]:
    offset = len(MAGIC)
    while (header := file.peek(offset, _HEADER_BYTES))[48:58].strip().isdigit():
        name, content = header[:16].rstrip(), Span(offset + _HEADER_BYTES, int(header[48:58]))
        offset = content.end + content.size % 2
        if name.startswith(b"#1/") and name[3:].isdigit():  # Apple's name starts the content.
            length = min(int(name[3:]), content.size)
            name = file.peek(content.offset, min(length, 32))
            content = Span(content.offset + length, content.size - length)
        yield name, content


def _index(file: OpenFile, name: bytes, content: Span) -> Names | None:
    """The first member, as GNU's and Microsoft's tools write it, or as Apple's do."""
    is_apple = name.startswith(b"__.SYMDEF")
    if not (is_apple or name in (b"/", b"/SYM64/")) or content.size > MAX_TABLE_BYTES:
        return None
    table, word = file.peek(*content), 8 if b"64" in name else 4
    if is_apple:
        strings = b"\0" + table[2 * word + int.from_bytes(table[:word], "little") :]
        strings = strings.replace(b"\0_", b"\0")
    else:
        strings = table[word * (1 + int.from_bytes(table[:word])) :]
    return Names(strings.decode("latin-1").strip("\0\n"))
