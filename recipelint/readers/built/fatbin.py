"""The GPU architectures in CUDA fat binaries. The layout is as nvcc 12 and 13 write it."""

import struct
from collections.abc import Iterator, Sequence
from itertools import islice

from recipelint.readers.built.spans import Malformed, OpenFile, Span

SECTIONS = (".nv_fatbin", "__nv_relfatbin")
MAX_FATBIN_ENTRIES = 500_000

_MAGIC = 0xBA55ED50
_CONTAINER = struct.Struct("<IHHQ")
_ENTRY = struct.Struct("<H2xIQ12xI8xQ")
_ALIGNMENT = 8
_KINDS = {1: "compute", 2: "sm", 8: "lto"}
_SUFFIXES = {0x100000: "a", 0x200000: "f"}


def read_gpu_code(file: OpenFile, sections: Sequence[Span]) -> frozenset[str] | None:
    """Names such as `sm_90a` and `compute_80`. None if the layout is not the known one."""
    steps = (code for section in sections for code in _walk(file, section))
    try:
        found = frozenset(islice(steps, MAX_FATBIN_ENTRIES))
        return found - {""} if next(steps, None) is None else None
    except (Malformed, struct.error):
        return None


def _walk(file: OpenFile, section: Span) -> Iterator[str]:
    """Yields at every step, so that the caller's limit bounds the work."""
    offset = section.offset
    while offset + _CONTAINER.size <= section.end:
        yield ""
        magic, _, header_size, size = _CONTAINER.unpack(file.peek(offset, _CONTAINER.size))
        if magic == 0:
            offset += _ALIGNMENT
            continue
        body = Span(offset + header_size, size)
        if magic != _MAGIC or header_size < _CONTAINER.size or body.end > section.end:
            raise Malformed
        yield from _entries(file, body)
        offset = body.end + -size % _ALIGNMENT


def _entries(file: OpenFile, body: Span) -> Iterator[str]:
    offset = body.offset
    while offset < body.end:
        kind, header_size, size, number, flags = _ENTRY.unpack(file.peek(offset, _ENTRY.size))
        offset += header_size + size
        if header_size < _ENTRY.size or offset > body.end:
            raise Malformed
        suffix = "".join(letter for bit, letter in _SUFFIXES.items() if flags & bit)
        yield f"{_KINDS[kind]}_{number}{suffix}" if kind in _KINDS else ""
