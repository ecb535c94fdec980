"""An ELF file's headers, and its tables as the loader finds them: through PT_DYNAMIC."""

import struct
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, cached_property
from typing import Any

from elftools.elf.enums import ENUM_D_TAG_COMMON, ENUM_P_TYPE_BASE
from elftools.elf.structs import ELFStructs
from msgspec import Struct

from recipelint.model.binaries import Target
from recipelint.readers.built.spans import (
    MAX_HEADERS,
    MAX_PATH_BYTES,
    Malformed,
    NameBudget,
    OpenFile,
    Span,
    names_at,
    within,
)

MAX_DYNAMIC_ENTRIES = 2_500

_TAGS = {number: name for name, number in ENUM_D_TAG_COMMON.items() if isinstance(number, int)}
_TAGS |= {0x7FFFFFFD: "DT_AUXILIARY", 0x7FFFFFFF: "DT_FILTER"}
_SEGMENTS = {number: name for name, number in ENUM_P_TYPE_BASE.items() if isinstance(number, int)}
_NO_BITS = 8
_PATH_MAX = 4096


class Segment(Struct, frozen=True):
    p_offset: int
    p_vaddr: int
    p_filesz: int
    p_flags: int
    p_align: int


@cache
def _header_layout(bits: int, little_endian: bool) -> Any:
    # ELFFile would build these anew for each file, which takes longer than reading it.
    layouts = ELFStructs(little_endian=little_endian, elfclass=bits)
    layouts.create_basic_structs()
    layouts.create_advanced_structs()
    return layouts.Elf_Ehdr


class Image:
    def __init__(self, file: OpenFile) -> None:
        self.file = file
        width, order = file.read(4, 2, "the header")
        if width not in (1, 2) or order not in (1, 2):
            raise Malformed("the header names no known class and byte order")
        self.wide = width == 2
        self.order = "<" if order == 1 else ">"
        layout = _header_layout(32 * width, order == 1)
        self.header = layout.parse(file.read(0, layout.sizeof(), "the header"))
        machine = str(self.header.e_machine).removeprefix("EM_").lower()
        self.target = Target(32 * width, order == 1, machine)
        self._names = NameBudget()

    @cached_property
    def segments(self) -> dict[str, list[Segment]]:
        """The program headers, by type."""
        header = self.header
        layout = struct.Struct(self.order + ("IIQQ8xQ8xQ" if self.wide else "III4xI4xII"))
        within(header.e_phnum, MAX_HEADERS, "program headers")
        if header.e_phnum and header.e_phentsize != layout.size:
            raise Malformed("the program headers have the wrong size")
        table = self.file.read(header.e_phoff, header.e_phnum * layout.size, "the program headers")
        found = defaultdict(list)
        for kind, *fields, alignment in layout.iter_unpack(table):
            flags = fields.pop(0 if self.wide else -1)
            offset, address, size = fields
            found[_SEGMENTS.get(kind, "")].append(Segment(offset, address, size, flags, alignment))
        return dict(found)

    @cached_property
    def sections(self) -> dict[str, Span | None]:
        """By name, with None for one whose content was left out. The loader needs none of them."""
        header = self.header
        layout = struct.Struct(self.order + ("II16xQQ24x" if self.wide else "II8xII16x"))
        if not header.e_shoff or header.e_shentsize != layout.size:
            return {}
        table = self.file.read(header.e_shoff, header.e_shnum * layout.size, "the section headers")
        rows = list(layout.iter_unpack(table))
        if header.e_shstrndx >= len(rows):
            return {}
        _, _, offset, size = rows[header.e_shstrndx]
        names = self.file.peek(offset, min(size, 1 << 20)).decode("latin-1")
        return {
            names[name : name + 64].partition("\0")[0]: None if kind == _NO_BITS else Span(*span)
            for name, kind, *span in rows
        }

    @cached_property
    def dynamic(self) -> dict[str, list[int]]:
        """The values of each dynamic tag, in order."""
        segment = self.segments["PT_DYNAMIC"][-1]
        layout = struct.Struct(self.order + ("QQ" if self.wide else "II"))
        count = min(segment.p_filesz // layout.size, MAX_DYNAMIC_ENTRIES)
        table = self.read_at(segment.p_vaddr, count * layout.size, "the dynamic section")
        found: dict[str, list[int]] = defaultdict(list)
        for tag, value in layout.iter_unpack(table):
            if tag == 0:
                return dict(found)
            found[_TAGS.get(tag, "")].append(value)
        if count == MAX_DYNAMIC_ENTRIES:
            raise Malformed(f"more dynamic entries than the limit of {MAX_DYNAMIC_ENTRIES:,}")
        raise Malformed("the dynamic section has no end")

    @property
    def interpreter(self) -> str:
        if not (segments := self.segments.get("PT_INTERP")):
            return ""
        path = self.file.peek(segments[0].p_offset, min(segments[0].p_filesz, _PATH_MAX))
        return path.partition(b"\0")[0].decode(errors="replace")

    def value(self, tag: str) -> int:
        return self.dynamic.get(tag, [0])[-1]

    def offset_of(self, address: int, what: str) -> int:
        for segment in self.segments.get("PT_LOAD", ()):
            if 0 <= address - segment.p_vaddr < segment.p_filesz:
                return segment.p_offset + address - segment.p_vaddr
        raise Malformed(f"{what} lies outside what is loaded")

    def read_at(self, address: int, size: int, what: str) -> bytes:
        return self.file.read(self.offset_of(address, what), size, what) if size else b""

    def unpack(self, layout: str, offset: int, what: str) -> tuple[int, ...]:
        return self.file.unpack(self.order + layout, offset, what)

    @cached_property
    def _strings(self) -> str:
        table = self.read_at(self.value("DT_STRTAB"), self.value("DT_STRSZ"), "the string table")
        return table.decode("latin-1")

    def name(self, offset: int) -> str:
        return self.names([min(offset, len(self._strings))])[0]

    def names(self, offsets: Sequence[int]) -> list[str]:
        return names_at(self._strings, offsets, self._names)

    def path(self, offset: int) -> str:
        return self.name(offset).encode("latin-1").decode(errors="replace")

    def paths(self, tag: str) -> list[str]:
        paths = [self.path(offset) for offset in self.dynamic.get(tag, ())]
        if sum(map(len, paths)) > MAX_PATH_BYTES:
            raise Malformed(f"its {tag} paths pass the limit of {MAX_PATH_BYTES >> 10} KiB")
        return paths
