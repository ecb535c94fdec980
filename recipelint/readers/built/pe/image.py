"""A PE file's headers, and its content by the addresses that it is loaded at."""

import struct
from collections.abc import Iterator
from enum import IntEnum

from msgspec import Struct

from recipelint.model.binaries import Format, Target
from recipelint.readers.built.spans import Malformed, NameBudget, OpenFile, Span, within

#: Windows loads no file with more.
MAX_SECTIONS = 96

_MACHINES = {0x14C: "386", 0x1C4: "arm", 0x8664: "x86_64", 0xAA64: "aarch64"}
_BITS = {0x10B: 32, 0x20B: 64}
_IS_LIBRARY = 0x2000
# A program for the desktop or the console, as opposed to a driver or firmware.
_USER_SUBSYSTEMS = (2, 3)
_ONLY_MANAGED = 1
_INITIALISED, _DISCARDABLE, _EXECUTE, _WRITE = 0x40, 0x2000000, 0x20000000, 0x80000000
_SECTION = struct.Struct("<8sIIII12xI")
_WINDOW = 1 << 14
_LONGEST_NAME = 1 << 16


class Table(IntEnum):
    EXPORTS = 0
    IMPORTS = 1
    IMPORT_ADDRESSES = 12
    DELAYED_IMPORTS = 13
    MANAGED = 14


class Section(Struct, frozen=True):
    name: str
    address: int
    content: Span
    flags: int

    @property
    def is_constant(self) -> bool:
        kind = self.flags & (_INITIALISED | _DISCARDABLE | _EXECUTE | _WRITE)
        return kind == _INITIALISED and self.name not in (".rsrc", ".pdata", ".xdata")


def has_signature(file: OpenFile) -> bool:
    """A DOS program, or text that starts with `MZ`, has none."""
    return file.peek(int.from_bytes(file.peek(60, 4), "little"), 4) == b"PE\0\0"


class Image:
    def __init__(self, file: OpenFile) -> None:
        self._file = file
        start = file.unpack("<I", 60, "the header")[0] + 4
        machine, count, size, flags = file.unpack("<HH12xHH", start, "the header")
        start += 20
        kind, self._subsystem = file.unpack("<H66xH", start, "the header")
        if kind not in _BITS:
            raise Malformed("the header names no known width")
        self.is_wide = _BITS[kind] == 64
        self.target = Target(_BITS[kind], True, _MACHINES.get(machine, hex(machine)), Format.PE)
        self.is_library = bool(flags & _IS_LIBRARY)
        (self.base,) = file.unpack("<24xQ" if self.is_wide else "<28xI", start, "the header")

        listed = start + (108 if self.is_wide else 92)
        tables = min(file.unpack("<I", listed, "the header")[0], 16)
        rows = struct.iter_unpack("<II", file.read(listed + 4, 8 * tables, "the header"))
        self._tables = {index: Span(*row) for index, row in enumerate(rows) if row[0]}
        table_size = within(count, MAX_SECTIONS, "sections") * _SECTION.size
        table = file.read(start + size, table_size, "the list of sections")
        self.sections = [self._section(*row) for row in _SECTION.iter_unpack(table)]
        self._names = NameBudget()
        self._window = (0, b"")

    def _section(
        self, name: bytes, used: int, address: int, size: int, offset: int, flags: int
    ) -> Section:
        content = Span(offset, min(size, used or size) if offset else 0)
        self._file.require(content, "a section")
        return Section(name.rstrip(b"\0").decode("latin-1"), address, content, flags)

    @property
    def is_native_code(self) -> bool:
        """Whether it is for Windows' own loader, unlike a driver or a .NET assembly."""
        if managed := self.table(Table.MANAGED):
            (flags,) = struct.unpack("<16xI", self.read(managed.offset, 20, "the .NET header"))
            if flags & _ONLY_MANAGED or not self.table(Table.IMPORTS):
                return False
        return self._subsystem in _USER_SUBSYSTEMS

    def table(self, which: Table) -> Span | None:
        """Its address and size."""
        return self._tables.get(which)

    def _rest(self, address: int, what: str) -> Span:
        """From an address to the end of its section."""
        for section in self.sections:
            if 0 <= (skipped := address - section.address) < section.content.size:
                return Span(section.content.offset + skipped, section.content.size - skipped)
        raise Malformed(f"{what} lies outside what is loaded")

    def read(self, address: int, size: int, what: str) -> bytes:
        return self._file.read(self._rest(address, what).offset, size, what) if size else b""

    def rows(self, address: int, layout: struct.Struct, what: str) -> Iterator[tuple[int, ...]]:
        """Up to the row of zeros that ends a table, or to the section's end."""
        rest = self._rest(address, what)
        step = 64 * layout.size
        for offset in range(rest.offset, rest.end, step):
            data = self._file.peek(offset, min(step, rest.end - offset))
            for row in layout.iter_unpack(data[: len(data) - len(data) % layout.size]):
                if not any(row):
                    return
                yield row

    def name(self, address: int) -> str:
        """Names mostly follow one another, so the bytes after each are kept."""
        start, data = self._window
        end = data.find(0, address - start) if address >= start else -1
        if end < 0:
            rest = self._rest(address, "a name")
            for size in (_WINDOW, _LONGEST_NAME):
                start, data = self._window = address, self._file.peek(rest.offset, size)
                if (end := data.find(0)) >= 0:
                    break
            else:
                raise Malformed("a name has no end")
        self._names.spend(end - (address - start))
        return data[address - start : end].decode("latin-1")
