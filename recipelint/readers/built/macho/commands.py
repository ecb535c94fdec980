"""A thin Mach-O file's header and load commands. The layouts are those of <mach-o/loader.h>."""

import struct
from typing import Any

from recipelint.readers.built.headers import macho_target
from recipelint.readers.built.spans import (
    MAX_HEADERS,
    MAX_PATH_BYTES,
    Malformed,
    OpenFile,
    Span,
    within,
)

_SEGMENTS = {0x1: "32xII8xI4x", 0x19: "40xQQ8xI4x"}
_SECTIONS = {0x1: "16s20xII24x", 0x19: "16s24xQI28x"}
_SYMBOL_TABLE, _INSTALL_NAME, _RPATH = 0x2, 0xD, 0x1C
_WEAK_LIBRARY, _REEXPORT = 0x18, 0x1F
_LIBRARIES = (0xC, _WEAK_LIBRARY, _REEXPORT, 0x20, 0x23)
_DYLD_INFO, _EXPORTS, _CHAINED_FIXUPS = 0x22, 0x33, 0x34
_MIN_MACOS, _BUILD_VERSION, _MACOS = 0x24, 0x32, 1
#: Set in the number of each command that dyld must understand.
_REQUIRED = 0x80000000
#: Stands for the date in a library's command that goes on with flags.
_HAS_FLAGS, _WEAK_FLAG, _REEXPORT_FLAG = 0x1A741800, 1, 2
_TWO_LEVEL = 0x80
_CONSTANTS = (b"__cstring", b"__const")


class Commands:
    def __init__(self, file: OpenFile) -> None:
        self.file = file
        target = macho_target(file.read(0, 8, "the header"))
        if target is None:
            raise Malformed("the part for one machine is no Mach-O file")
        self.target = target
        self.order = "<" if target.little_endian else ">"
        header = file.unpack(self.order + "4I", 12, "the header")
        self.file_type, self._count, self._size, flags = header
        self.is_two_level = bool(flags & _TWO_LEVEL)

        self.install_name = self.min_os = ""
        #: In the order by which symbols name them, counting from 1.
        self.libraries: list[str] = []
        self.weak: list[str] = []
        self.reexported: list[str] = []
        self.rpath: list[str] = []
        self.constants: list[Span] = []
        #: Where its symbols are listed, in whichever ways the linker used.
        self.bindings: list[Span] = []
        self.chained_fixups: Span | None = None
        self.exports: Span | None = None
        self.symbol_table: tuple[int, ...] = (0, 0, 0, 0)
        self._path_bytes = 0

    def read(self) -> None:
        start = 32 if self.target.bits == 64 else 28
        table = self.file.read(start, self._size, "the load commands")
        offset = 0
        for _ in range(within(self._count, MAX_HEADERS, "load commands")):
            kind, size = struct.unpack_from(self.order + "II", table, offset)
            if size < 8 or offset + size > len(table):
                raise Malformed("a load command has the wrong size")
            self._take(kind & ~_REQUIRED, table[offset : offset + size])
            offset += size

    def _take(self, kind: int, command: bytes) -> None:
        if kind in _SEGMENTS:
            self._segment(kind, command)
        elif kind in _LIBRARIES:
            self._library(kind, command)
        elif kind == _INSTALL_NAME:
            self.install_name = self._path(command)
        elif kind == _RPATH:
            self.rpath.append(self._path(command))
        elif kind == _SYMBOL_TABLE:
            self.symbol_table = self._fields("8x4I", command)
        elif kind == _DYLD_INFO:
            fields = self._fields("16xII8x4I", command)
            self.bindings = [Span(*fields[:2]), Span(*fields[2:4])]
            self.exports = Span(*fields[4:])
        elif kind == _EXPORTS:
            self.exports = Span(*self._fields("8xII", command))
        elif kind == _CHAINED_FIXUPS:
            self.chained_fixups = Span(*self._fields("8xII", command))
        elif kind == _MIN_MACOS:
            self.min_os = _version(self._fields("8xI", command)[0])
        elif kind == _BUILD_VERSION and self._fields("8xI", command)[0] == _MACOS:
            self.min_os = _version(self._fields("12xI", command)[0])

    def _fields(self, layout: str, command: bytes, offset: int = 0) -> tuple[Any, ...]:
        return struct.unpack_from(self.order + layout, command, offset)

    def _path(self, command: bytes) -> str:
        path = command[self._fields("8xI", command)[0] :].partition(b"\0")[0]
        self._path_bytes = within(self._path_bytes + len(path), MAX_PATH_BYTES, "bytes of paths")
        return path.decode(errors="replace")

    def _library(self, kind: int, command: bytes) -> None:
        name = self._path(command)
        has_flags = self._fields("12xI", command)[0] == _HAS_FLAGS
        flags = self._fields("24xI", command)[0] if has_flags else 0
        self.libraries.append(name)
        if kind == _WEAK_LIBRARY or flags & _WEAK_FLAG:
            self.weak.append(name)
        if kind == _REEXPORT or flags & _REEXPORT_FLAG:
            self.reexported.append(name)

    def _segment(self, kind: int, command: bytes) -> None:
        offset, size, count = self._fields(_SEGMENTS[kind], command)
        self.file.require(Span(offset, size), "a loaded segment")
        if command[8:15] == b"__TEXT\0":
            start, step = (struct.calcsize("<" + each[kind]) for each in (_SEGMENTS, _SECTIONS))
            for index in range(min(count, 256)):
                name, size, offset = self._fields(_SECTIONS[kind], command, start + index * step)
                if name.rstrip(b"\0") in _CONSTANTS:
                    self.constants.append(Span(offset, size))


def _version(number: int) -> str:
    patch = f".{number & 0xFF}" if number & 0xFF else ""
    return f"{number >> 16}.{number >> 8 & 0xFF}{patch}"
