"""The symbols that an ELF file needs and defines, with their versions."""

import struct
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from recipelint.model.binaries import ANYWHERE, ExportGroup, Names, Need
from recipelint.readers.built.elf.image import Image
from recipelint.readers.built.private import private_names, symbol_rows
from recipelint.readers.built.spans import MAX_IMPORTS, MAX_SYMBOLS, Malformed, within

MAX_VERSIONS = 10_000

_BATCH = 100_000
_LOCAL, _GLOBAL, _WEAK = 0, 1, 2
_VARIABLE, _FUNCTION = 1, 2
_HIDDEN_VERSION = 0x8000
_BASE_FLAG, _WEAK_FLAG = 1, 2
_FIRST_VERSION = 2
_RELA = 7
# A program defines a library's variable itself, and has the loader copy its value in.
_COPY = {
    "x86_64": 5, "386": 5, "aarch64": 1024, "arm": 20, "ppc": 19, "ppc64": 19, "s390": 9,
    "riscv": 4, "loongarch": 4,
}  # fmt: skip


class Symbols(Struct, frozen=True):
    imports: dict[Need, Names]
    weak_imports: Names
    exports: tuple[ExportGroup, ...]
    versions: frozenset[str]


def read_symbols(image: Image, is_program: bool) -> Symbols:
    bound, copied = _relocated(image, is_program)
    count = max(_hashed_count(image), max(bound, default=-1) + 1)
    within(count, MAX_SYMBOLS, "symbols")
    # MIPS binds symbols through its global offset table, with no relocation.
    all_bound = image.target.machine == "mips"
    layout = struct.Struct(image.order + ("IBxH16x" if image.wide else "I8xBxH"))
    table = image.read_at(image.value("DT_SYMTAB"), count * layout.size, "the symbol table")
    needs, optional = _version_needs(image)
    defined = dict(_version_definitions(image))

    # These hold each name as its offset in the string table.
    imports: dict[Need, list[int]] = {n: [] for i, n in needs.items() if i not in optional}
    weak: list[int] = []
    exports: dict[tuple[int, bool], list[int]] = defaultdict(list)
    rows = zip(layout.iter_unpack(table), _version_indices(image, count), strict=True)
    for index, ((name, info, section), version) in enumerate(rows):
        binding = info >> 4
        if binding == _LOCAL or not name:
            continue
        if section:
            if index not in copied:
                exports[version, binding != _GLOBAL].append(name)
                continue
        elif not (index in bound or all_bound):
            continue
        if binding == _WEAK:
            weak.append(name)
        else:
            need = needs.get(version & ~_HIDDEN_VERSION, ANYWHERE)
            imports.setdefault(need, []).append(name)
    within(sum(map(len, imports.values())), MAX_IMPORTS, "undefined symbols")
    groups = (
        ExportGroup(
            defined.get(version & ~_HIDDEN_VERSION, ""),
            # The loader gives an unversioned reference the oldest version, even a hidden one.
            not version & _HIDDEN_VERSION or version & ~_HIDDEN_VERSION <= _FIRST_VERSION,
            Names.of(image.names(names)),
            is_weak,
        )
        for (version, is_weak), names in exports.items()
    )
    return Symbols(
        {need: Names.of(image.names(names)) for need, names in imports.items()},
        Names.of(image.names(weak)),
        tuple(groups),
        frozenset(defined.values()),
    )


def read_private(image: Image, is_program: bool) -> Names | None:
    """From the linker's own table. A program exports few even of its global symbols."""
    table, strings = image.sections.get(".symtab"), image.sections.get(".strtab")
    if not table or not strings:
        return None
    bindings = (_LOCAL, _GLOBAL) if is_program else (_LOCAL,)
    kinds = {binding << 4 | kind for binding in bindings for kind in (_VARIABLE, _FUNCTION)}
    layout = image.order + ("IBxH16x" if image.wide else "I8xBxH")
    rows = [row for row in symbol_rows(image.file, table, layout) if row[1] in kinds and row[2]]
    # `strip -x` leaves the table, and takes the local functions out of it.
    if not any(info == _LOCAL << 4 | _FUNCTION for _, info, _ in rows):
        return None
    return private_names(image.file, strings, [row[0] for row in rows])


def _numbers(image: Image, code: str, data: bytes) -> "array[int]":
    numbers = array(code)
    numbers.frombytes(data[: len(data) - len(data) % numbers.itemsize])
    if image.target.little_endian != (sys.byteorder == "little"):
        numbers.byteswap()
    return numbers


def _version_indices(image: Image, count: int) -> "array[int]":
    address = image.value("DT_VERSYM")
    data = image.read_at(address, 2 * count, "the version table") if address else bytes(2 * count)
    return _numbers(image, "H", data)


def _relocated(image: Image, is_program: bool) -> tuple[set[int], set[int]]:
    """The symbols that the loader looks up, and those among them whose value it copies."""
    tables = (
        ("DT_RELA", "DT_RELASZ", "DT_RELACOUNT", 3),
        ("DT_REL", "DT_RELSZ", "DT_RELCOUNT", 2),
        ("DT_JMPREL", "DT_PLTRELSZ", None, 3 if image.value("DT_PLTREL") == _RELA else 2),
    )
    if image.target.machine == "mips":
        return set(), set()
    code, word, shift = ("Q", 8, 32) if image.wide else ("I", 4, 8)
    infos: set[int] = set()
    for start, size, relative, fields in tables:
        skipped = min(image.value(relative) * fields * word if relative else 0, image.value(size))
        data = image.read_at(
            image.value(start) + skipped, image.value(size) - skipped, "the relocation table"
        )
        column = _numbers(image, code, data)[1::fields]
        for first in range(0, len(column), _BATCH):
            infos.update(column[first : first + _BATCH])
            within(len(infos), MAX_SYMBOLS, "symbols to bind")
    copy = _COPY.get(image.target.machine) if is_program else None
    mask = (1 << shift) - 1
    return {i >> shift for i in infos}, {i >> shift for i in infos if i & mask == copy}


def _hashed_count(image: Image) -> int:
    """How many symbols the hash table covers; nothing else records their number."""
    what = "the hash table"
    if address := image.value("DT_GNU_HASH"):
        start = image.offset_of(address, what)
        buckets, first, filter_words = image.unpack("III", start, what)
        start += 16 + filter_words * (8 if image.wide else 4)
        last = max(_numbers(image, "I", image.file.read(start, 4 * buckets, what)), default=0)
        if last < max(first, 1):
            return min(first, MAX_SYMBOLS + 1)
        start += 4 * (buckets + last - first)
        while last <= MAX_SYMBOLS and not image.unpack("I", start, what)[0] & 1:
            start, last = start + 4, last + 1
        return last + 1
    if address := image.value("DT_HASH"):
        layout = "QQ" if image.wide and image.target.machine in ("s390", "alpha") else "II"
        return image.unpack(layout, image.offset_of(address, what), what)[1]
    return 0


def _chain(
    image: Image, layout: str, offset: int, budget: Iterator[int]
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Version records with their offsets. The last field of each is the step to the next."""
    for _ in budget:
        record = image.unpack(layout, offset, "the version records")
        yield offset, record
        if not record[-1]:
            return
        offset += record[-1]
    raise Malformed(f"more symbol versions than the limit of {MAX_VERSIONS:,}")


def _version_needs(image: Image) -> tuple[dict[int, Need], set[int]]:
    """Each need by its index, and the indices of those that may go unmet."""
    needs: dict[int, Need] = {}
    optional: set[int] = set()
    if address := image.value("DT_VERNEED"):
        budget = iter(range(MAX_VERSIONS))
        start = image.offset_of(address, "the version records")
        for offset, (file, first, _) in _chain(image, "4xIII", start, budget):
            library = image.path(file)
            for _, (flags, index, name, _) in _chain(image, "4xHHII", offset + first, budget):
                index &= ~_HIDDEN_VERSION
                needs[index] = Need(library, image.name(name))
                if flags & _WEAK_FLAG:
                    optional.add(index)
    return needs, optional


def _version_definitions(image: Image) -> Iterator[tuple[int, str]]:
    if address := image.value("DT_VERDEF"):
        budget = iter(range(MAX_VERSIONS))
        start = image.offset_of(address, "the version records")
        for offset, (flags, index, first, _) in _chain(image, "2xHH6xII", start, budget):
            if not flags & _BASE_FLAG:
                (name,) = image.unpack("I", offset + first, "the version records")
                yield index, image.name(name)
