"""The symbols that a Mach-O file needs and defines, from the tables that dyld itself reads."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from recipelint.model.binaries import ANYWHERE, HOST, ExportGroup, Names, Need
from recipelint.readers.built.macho.commands import Commands
from recipelint.readers.built.private import private_names, symbol_rows
from recipelint.readers.built.spans import (
    MAX_IMPORTS,
    MAX_SYMBOLS,
    Malformed,
    NameBudget,
    Span,
    within,
)

# What stands for a library's number when a symbol is not looked for in one.
_ITSELF, _PROGRAM, _FLAT, _COALESCED = 0, -1, -2, -3
# Binding opcodes, and a pattern that passes over those which only say where a symbol goes.
_SMALL_LIBRARY, _LARGE_LIBRARY, _NO_LIBRARY, _SYMBOL = 0x10, 0x20, 0x30, 0x40
_NUMBER = rb"[\x80-\xff]{0,9}+[\0-\x7f]"
_MOVE = rb"[\0-\x0f\x50-\x5f\xd1]|[\x60-\x8f\xd0]%b" % _NUMBER
_BIND = rb"[\x90-\x9f\xb0-\xbf]|[\xa0-\xaf]%b|[\xc0-\xcf]%b%b" % (_NUMBER, _NUMBER, _NUMBER)
_PLACING = re.compile(rb"(?:%b)*+(?P<binds>(?:%b|%b)*+)" % (_MOVE, _BIND, _MOVE))
_WEAK_IMPORT = 1
_WEAK_EXPORT, _REEXPORT = 4, 8
# The symbol table's own flags.
_DEBUGGING_OR_PRIVATE, _EXTERNAL, _KIND = 0xF0, 1, 0xE
_LOCAL, _ONCE_EXTERNAL = 0xE, 0x1E
_WEAK_REFERENCE, _WEAK_DEFINITION = 0x40, 0x80

#: A name, the number of its library, and whether it may be missing.
_Import = tuple[bytes, int, bool]


class Symbols(Struct, frozen=True):
    imports: dict[Need, Names]
    weak_imports: Names
    exports: tuple[ExportGroup, ...]
    forwarded: dict[str, tuple[str, str]]


class _Exports(Struct, frozen=True):
    strong: list[bytes]
    weak: list[bytes]
    #: A name, the number of the library that has it, and its name there.
    forwarded: list[tuple[bytes, int, bytes]]


def read_symbols(commands: Commands) -> Symbols:
    budget = NameBudget()
    exports = _Exports([], [], [])
    if commands.chained_fixups:
        found = _chained_imports(_table(commands, commands.chained_fixups), budget)
    elif commands.bindings:
        found = (each for span in commands.bindings for each in _bound(_table(commands, span)))
    else:
        found = _from_symbol_table(commands, exports, budget)
    listed = list(islice(found, MAX_SYMBOLS + 1))
    within(len(listed), MAX_SYMBOLS, "symbols to bind")
    if commands.exports:
        _walk_exports(_table(commands, commands.exports), exports, budget)

    imports: dict[int, list[bytes]] = defaultdict(list)
    weak: list[bytes] = []
    own = set(exports.weak)
    for name, library, is_weak in dict.fromkeys(listed):
        if library == _ITSELF or name in own:
            continue
        (weak if is_weak or library == _COALESCED else imports[library]).append(name)
    within(sum(map(len, imports.values())), MAX_IMPORTS, "undefined symbols")
    by_need: dict[Need, list[bytes]] = defaultdict(list)
    for library, names in imports.items():
        by_need[_need(commands, library)] += names
    groups = ((exports.strong, False), (exports.weak, True))
    return Symbols(
        {need: _as_in_c(names) for need, names in by_need.items()},
        _as_in_c(weak),
        tuple(ExportGroup("", True, _as_in_c(names), w) for names, w in groups if names),
        {
            str(_as_in_c([name])): (_need(commands, library).library, str(_as_in_c([theirs])))
            for name, library, theirs in exports.forwarded
        },
    )


def read_private(commands: Commands) -> Names | None:
    offset, count, *strings = commands.symbol_table
    layout = commands.order + ("IB11x" if commands.target.bits == 64 else "IB7x")
    rows = symbol_rows(commands.file, Span(offset, count * struct.calcsize(layout)), layout)
    offsets = [start for start, kind in rows if kind in (_LOCAL, _ONCE_EXTERNAL)]
    names = private_names(commands.file, Span(*strings), offsets)
    return names and Names(f"\0{names}".replace("\0_", "\0")[1:])


def _table(commands: Commands, span: Span) -> bytes:
    return commands.file.read(*span, "a table of symbols")


def _as_in_c(names: list[bytes]) -> Names:
    return Names(b"\0".join([b"", *names]).replace(b"\0_", b"\0")[1:].decode("latin-1"))


def _need(commands: Commands, library: int) -> Need:
    if library == _FLAT or not commands.is_two_level:
        return ANYWHERE
    if library == _PROGRAM:
        return HOST
    if not 0 < library <= len(commands.libraries):
        linked = len(commands.libraries)
        raise Malformed(f"a symbol is bound to library number {library}, and it links {linked}")
    return Need(commands.libraries[library - 1])


def _number(data: bytes, offset: int) -> tuple[int, int]:
    """An unsigned LEB128, and where it ends."""
    value = 0
    for shift in range(0, 70, 7):
        byte = data[offset]
        offset += 1
        value |= (byte & 0x7F) << shift
        if byte < 0x80:
            return value, offset
    raise Malformed("a number in a table of symbols has no end")


def _end_of_name(data: bytes, offset: int) -> int:
    if (end := data.find(0, offset)) < 0:
        raise Malformed("a name lies outside its table")
    return end


def _bound(opcodes: bytes) -> Iterator[_Import]:
    """The library may be set before or after the name, so a symbol counts once it is bound."""
    offset, library, name, is_weak = 0, _ITSELF, b"", False
    for _ in range(3 * MAX_SYMBOLS):
        if placed := _PLACING.match(opcodes, offset):
            if name and placed["binds"]:
                yield name, library, is_weak
            offset = placed.end()
        if offset >= len(opcodes):
            return
        opcode, small = opcodes[offset] & 0xF0, opcodes[offset] & 0x0F
        offset += 1
        if opcode == _SYMBOL:
            end = _end_of_name(opcodes, offset)
            name, is_weak, offset = opcodes[offset:end], bool(small & _WEAK_IMPORT), end + 1
        elif opcode == _SMALL_LIBRARY:
            library = small
        elif opcode == _LARGE_LIBRARY:
            library, offset = _number(opcodes, offset)
        elif opcode == _NO_LIBRARY:
            library = small and small - 16
        else:
            raise Malformed("the table of bindings has an unknown instruction")
    raise Malformed(f"more symbols to bind than the limit of {MAX_SYMBOLS:,}")


def _chained_imports(table: bytes, budget: NameBudget) -> Iterator[_Import]:
    start, names, count, form, is_compressed = struct.unpack_from("<8x5I", table)
    if form not in (1, 2, 3) or is_compressed:
        raise Malformed("its chained fixups are of an unknown kind")
    layout = struct.Struct(("<I", "<I4x", "<Q8x")[form - 1])
    library_bits, name_shift = (16, 32) if form == 3 else (8, 9)
    for index in range(count):
        (word,) = layout.unpack_from(table, start + index * layout.size)
        library = word & ((1 << library_bits) - 1)
        if library > (1 << library_bits) - 16:
            library -= 1 << library_bits
        offset = names + (word >> name_shift)
        end = _end_of_name(table, offset)
        budget.spend(end - offset)
        yield table[offset:end], library, bool(word >> library_bits & 1)


def _walk_exports(trie: bytes, exports: _Exports, budget: NameBudget) -> None:
    """A node is the size of its symbol's record, that record, and its labelled children."""
    pending = [(0, b"")] if trie else []
    # A node takes two bytes at least, so a longer walk goes round in a circle.
    room = min(len(trie), 2 * MAX_SYMBOLS)
    while pending:
        offset, name = pending.pop()
        size, offset = (trie[offset], offset + 1) if trie[offset] < 0x80 else _number(trie, offset)
        if size:
            flags = trie[offset]
            (exports.weak if flags & _WEAK_EXPORT else exports.strong).append(name)
            if flags & _REEXPORT:
                library, start = _number(trie, _number(trie, offset)[1])
                theirs = trie[start : min(_end_of_name(trie, start), offset + size)]
                budget.spend(len(theirs) + 200)
                exports.forwarded.append((name, library, theirs or name))
            offset += size
        children = trie[offset]
        offset += 1
        if (room := room - children) < 0:
            raise Malformed(f"its exports form a circle, or pass the limit of {MAX_SYMBOLS:,}")
        for _ in range(children):
            end = _end_of_name(trie, offset)
            longer = name + trie[offset:end]
            budget.spend(len(longer))
            child, offset = _number(trie, end + 1)
            pending.append((child, longer))


def _from_symbol_table(
    commands: Commands, exports: _Exports, budget: NameBudget
) -> Iterator[_Import]:
    """For a file that has none of dyld's own tables. It also fills in the exports."""
    offset, count, *strings = commands.symbol_table
    layout = struct.Struct(commands.order + ("IBxH8x" if commands.target.bits == 64 else "IBxH4x"))
    table = _table(commands, Span(offset, within(count, MAX_SYMBOLS, "symbols") * layout.size))
    names = _table(commands, Span(*strings))
    for start, kind, details in layout.iter_unpack(table):
        if kind & _EXTERNAL and not kind & _DEBUGGING_OR_PRIVATE:
            name = names[start : _end_of_name(names, start)]
            budget.spend(len(name))
            if not kind & _KIND:
                library = details >> 8 if commands.is_two_level else _FLAT
                library -= 256 if library >= 0xFE else 0
                yield name, library, bool(details & _WEAK_REFERENCE)
            elif not commands.exports:
                (exports.weak if details & _WEAK_DEFINITION else exports.strong).append(name)
