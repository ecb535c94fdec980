"""Reading parts of a file whose own offsets and sizes cannot be trusted."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MAX_TABLE_BYTES = 64 << 20
_CHUNK = 1 << 20


class Malformed(Exception):
    """The file contradicts itself, or passes a limit."""


class Span(NamedTuple):
    offset: int
    size: int

    @property
    def end(self) -> int:
        return self.offset + self.size


class OpenFile:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self.size = os.fstat(descriptor).st_size

    def peek(self, offset: int, size: int) -> bytes:
        """As much of the span as there is."""
        return os.pread(self._descriptor, size, offset) if offset < self.size else b""

    def require(self, span: Span, what: str) -> None:
        if span.size and span.end > self.size:
            raise Malformed(
                f"cut short: {what} would end at byte {span.end:,}, and the file has {self.size:,}"
            )

    def read(self, offset: int, size: int, what: str) -> bytes:
        self.require(Span(offset, size), what)
        if size > MAX_TABLE_BYTES:
            raise Malformed(f"{what} is larger than the limit of {MAX_TABLE_BYTES >> 20} MiB")
        return self.peek(offset, size)

    def find(self, words: Iterable[str], spans: Iterable[Span]) -> frozenset[str]:
        """Which of the words occur in the spans, in flat memory and in one pass at most."""
        wanted = {word.encode() for word in words}
        found: set[bytes] = set()
        if wanted:
            for chunk in self._chunks(spans, overlap=max(map(len, wanted))):
                found.update([word for word in wanted - found if word in chunk])
        return frozenset(word.decode() for word in found)

    def _chunks(self, spans: Iterable[Span], overlap: int) -> Iterator[bytes]:
        done = 0
        for span in sorted(spans):
            end = min(span.end, self.size)
            for offset in range(max(span.offset, done), end, _CHUNK):
                yield self.peek(offset, min(_CHUNK + overlap, end - offset))
            done = max(done, end)
