"""What a PE file imports from each DLL, and what it exports."""

import struct
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from recipelint.readers.built.pe.image import Image, Table
from recipelint.readers.built.spans import MAX_HEADERS, MAX_IMPORTS, Malformed, within

#: An ordinal has sixteen bits.
MAX_EXPORTS = 1 << 16

_IMPORT = struct.Struct("<I8xII")
_DELAYED_IMPORT = struct.Struct("<II8xI12x")
_EXPORTS = struct.Struct("<16x6I")
_HINT_BYTES = 2
_LONGEST_FILE_NAME = 260


class Imports(Struct, frozen=True):
    at_start: dict[str, list[str]]
    delayed: dict[str, list[str]]
    #: Those whose DLL is no longer listed, so that nothing fills in their addresses.
    unbound: list[str]


class Exports(Struct, frozen=True):
    names: list[str]
    forwarded: dict[str, tuple[str, str]]
    ordinals: range


def read_imports(image: Image) -> Imports:
    imports = Imports({}, {}, [])
    slot = struct.Struct("<Q" if image.is_wide else "<I")
    filled: set[int] = set()
    room = MAX_IMPORTS

    def add(into: dict[str, list[str]], library: int, table: int, base: int = 0) -> int:
        nonlocal room
        rows = islice(image.rows(table - base, slot, "a list of imports"), room + 1)
        names = [_imported(image, word, base) for (word,) in rows]
        room = MAX_IMPORTS - within(MAX_IMPORTS - room + len(names), MAX_IMPORTS, "imports")
        into.setdefault(_library(image.name(library - base)), []).extend(names)
        return len(names)

    for listed, library, addresses in _descriptors(image, Table.IMPORTS, _IMPORT):
        if not library or not addresses:
            break
        count = add(imports.at_start, library, listed or addresses)
        filled.update(range(addresses, addresses + count * slot.size, slot.size))
    for is_relative, library, listed in _descriptors(image, Table.DELAYED_IMPORTS, _DELAYED_IMPORT):
        add(imports.delayed, library, listed, 0 if is_relative else image.base)
    imports.unbound.extend(_unbound(image, slot, filled))
    return imports


def _descriptors(image: Image, which: Table, layout: struct.Struct) -> list[tuple[int, ...]]:
    table = image.table(which)
    rows = image.rows(table.offset, layout, "the list of DLLs") if table else ()
    found = list(islice(rows, MAX_HEADERS + 1))
    within(len(found), MAX_HEADERS, "DLLs")
    return found


def _imported(image: Image, word: int, base: int) -> str:
    is_ordinal = word >> (image.target.bits - 1)
    return f"#{word & 0xFFFF}" if is_ordinal else image.name(word - base + _HINT_BYTES)


def _library(name: str) -> str:
    """Windows takes a name with no suffix for a DLL's."""
    name = name[:_LONGEST_FILE_NAME].lower()
    return name if "." in name else f"{name}.dll"


def _unbound(image: Image, slot: struct.Struct, filled: set[int]) -> Iterator[str]:
    """In the file, each slot for an import's address still points at its name."""
    table = image.table(Table.IMPORT_ADDRESSES)
    if not table or table.size > 2 * MAX_IMPORTS * slot.size:
        return
    try:
        data = image.read(table.offset, table.size - table.size % slot.size, "the table")
        for index, (word,) in enumerate(slot.iter_unpack(data)):
            if word and table.offset + index * slot.size not in filled:
                name = _imported(image, word, 0)
                if name.isascii() and (name.isidentifier() or name.startswith("?")):
                    yield name
    except Malformed:
        return  # The loader takes only the table's bounds, so anything may lie in it.


def read_exports(image: Image) -> Exports:
    what = "the list of exports"
    table = image.table(Table.EXPORTS)
    if table is None:
        return Exports([], {}, range(0))
    first, count, named, *starts = _EXPORTS.unpack(image.read(table.offset, _EXPORTS.size, what))
    within(max(count, named), MAX_EXPORTS, "exports")
    addresses = struct.unpack(f"<{count}I", image.read(starts[0], 4 * count, what))
    pointers = struct.unpack(f"<{named}I", image.read(starts[1], 4 * named, what))
    indices = struct.unpack(f"<{named}H", image.read(starts[2], 2 * named, what))
    names = [image.name(pointer) for pointer in pointers]
    forwarded = {}
    libraries: dict[str, str] = {}
    for name, index in zip(names, indices, strict=True):
        # An address within the table itself is that of a text, such as `NTDLL.RtlFreeHeap`.
        if index < count and table.offset <= addresses[index] < table.end:
            library, _, theirs = image.name(addresses[index]).rpartition(".")
            if library not in libraries:
                within(len(libraries), MAX_HEADERS, "DLLs")
                is_whole = library.lower().endswith((".dll", ".exe", ".pyd"))
                libraries[library] = _library(library if is_whole else f"{library}.dll")
            forwarded[name] = (libraries[library], name if theirs == name else theirs)
    return Exports(names, forwarded, range(first, first + count))
