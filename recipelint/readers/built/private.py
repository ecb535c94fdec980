"""The symbols that a file keeps to itself, which show the code that was linked into it."""

import struct
from collections.abc import Iterator

from recipelint.model.binaries import Names
from recipelint.readers.built.spans import (
    MAX_SYMBOLS,
    MAX_TABLE_BYTES,
    Malformed,
    NameBudget,
    OpenFile,
    Span,
    names_at,
)


def symbol_rows(file: OpenFile, table: Span, layout: str) -> Iterator[tuple[int, ...]]:
    """None of them, if the table is damaged or too long: the loader does without it."""
    size = struct.calcsize(layout)
    if table.size % size or table.size > MAX_SYMBOLS * size or table.end > file.size:
        return iter(())
    return struct.iter_unpack(layout, file.peek(*table))


def private_names(file: OpenFile, strings: Span, offsets: list[int]) -> Names | None:
    if not offsets or strings.size > MAX_TABLE_BYTES:
        return None
    try:
        return Names.of(names_at(file.peek(*strings).decode("latin-1"), offsets, NameBudget()))
    except Malformed:
        return None
