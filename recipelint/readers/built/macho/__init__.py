"""Reads one Mach-O file, thin or universal, into the model."""

import struct
from collections.abc import Sequence

from msgspec import structs

from recipelint.model.binaries import Binary, Entry, Format, Inert, StaticLibrary, StaticProgram
from recipelint.model.places import Place
from recipelint.readers.built import static
from recipelint.readers.built.headers import UNIVERSAL
from recipelint.readers.built.macho.commands import Commands
from recipelint.readers.built.macho.symbols import read_private, read_symbols
from recipelint.readers.built.spans import Malformed, OpenFile, Span
from recipelint.readers.built.strings import read_strings

_PROGRAM, _LIBRARY, _BUNDLE = 2, 6, 8


def read_macho(file: OpenFile, path: str, at: Place, marks: Sequence[str]) -> Entry:
    try:
        parts = _slices(file) if UNIVERSAL.match(file.peek(0, 8)) else [file]
        entries = [_read_thin(part, path, at, marks) for part in parts]
    except (struct.error, IndexError) as error:
        raise Malformed("a load command or a table is cut short") from error
    binaries = [entry for entry in entries if isinstance(entry, Binary)]
    if binaries:
        return structs.replace(binaries[0], slices=tuple(binaries[1:]))
    # A static file for several machines has no one target.
    if len(entries) > 1 and isinstance(entries[0], StaticLibrary):
        return structs.replace(entries[0], target=None)
    return entries[0] if len(entries) == 1 else Inert(Format.MACHO)


def _slices(file: OpenFile) -> list[OpenFile]:
    magic, count = file.unpack(">II", 0, "the header")
    layout = ">8xQQ8x" if magic & 1 else ">8xII4x"
    table = file.read(8, count * struct.calcsize(layout), "the list of machines")
    spans = [Span(*row) for row in struct.iter_unpack(layout, table)]
    if sum(span.size for span in spans) > file.size >= max(span.end for span in spans):
        raise Malformed("the parts for its machines overlap")
    return [file.part(span, "the part for one machine") for span in spans]


def _read_thin(file: OpenFile, path: str, at: Place, marks: Sequence[str]) -> Entry:
    if file.peek(0, len(static.MAGIC)) == static.MAGIC:
        return static.read_static_library(file, marks)
    commands = Commands(file)
    if commands.file_type not in (_PROGRAM, _LIBRARY, _BUNDLE):
        return Inert(Format.MACHO)
    commands.read()
    if commands.file_type == _PROGRAM and not commands.libraries:
        return StaticProgram(commands.target)
    symbols = read_symbols(commands)
    strings = read_strings(file, commands.constants, marks, Format.MACHO)
    return Binary(
        path=path,
        at=at,
        target=commands.target,
        is_program=commands.file_type == _PROGRAM,
        soname=commands.install_name,
        needed=tuple(dict.fromkeys(commands.libraries)),
        optional=frozenset(commands.weak),
        reexported=frozenset(commands.reexported),
        mentioned=strings.libraries,
        rpath=tuple(dict.fromkeys(commands.rpath)),
        imports=symbols.imports,
        weak_imports=symbols.weak_imports,
        exports=symbols.exports,
        private=read_private(commands) if marks else None,
        forwarded=symbols.forwarded,
        two_level=commands.is_two_level,
        min_os=commands.min_os,
        marks=strings.marks,
    )
