"""Streams a log and hands over only the lines that matter, in flat memory.

Nearly all of a large log is compiler output. It is searched for key phrases as bytes, a block at a
time, and only a line that holds one is decoded and cleaned.
"""

from __future__ import annotations

import codecs
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import IO
from weakref import WeakValueDictionary

from msgspec import Struct

from recipelint.model.places import Gap, InputError, Place
from recipelint.model.stops import MAX_QUOTE, Line
from recipelint.readers.logs.wrapping import unwrapped

MAX_LOG_BYTES = 4 << 30
#: Only a run of a few characters packs so well. A log may always expand to the free amount.
MAX_EXPANSION = 700
FREE_EXPANSION_BYTES = 64 << 20
MAX_LINE_BYTES = 256 << 10
_BLOCK = 1 << 20
_LOOK_BACK_LINES = 40
#: Start like a key phrase, say nothing, and fill verbose logs.
_DULL = (b"cmake -E ", b"cmake -P ", b"meson --internal")
#: By their first bytes, each with the command that gives its text.
_PACKED = {
    b"PK\3\4": "unzip -p",
    b"\xfd7zXZ": "xz -dc",
    b"BZh": "bzip2 -dc",
    b"\x28\xb5\x2f\xfd": "zstd -dc",
}
_CONTROL = re.compile(rb"[\0-\6\x0e-\x1a\x1c-\x1f]")
#: Text has no more than one such byte in this many.
_CONTROL_SHARE = 20

#: What is searched for in a block. A pattern should start with a rare character, to be quick.
Phrase = bytes | re.Pattern[bytes]

_COLOUR = re.compile(rb"\x1b(?:\[[0-9;?]{0,40}[A-Za-z]|\(B)")
_MARGIN = re.compile(
    r"""(?: \ufeff
          | (?:[^\t]{1,200}\t){2} (?=\ufeff?\d{4}-)           # job and step, from `gh run view`
          | \[? (?:\d{4}-\d\d-\d\d[T -])? \d\d:\d\d:\d\d (?:[.,]\d+)? (?:Z|[+-]\d\d:?\d\d)? \]?
            (?:\ \d\d[OE]\+?)? (?:\ |$)                       # a time, and GitLab's stream mark
          | \#\d+\ \d+\.\d+\                                  # docker build
          | \#\#\[(?:error|warning)\]
          | BIOCONDA\ [A-Z]+\ (?:\((?:OUT|ERR)\)\ ?)?            # bioconda-utils
          | \ {0,40} │ \ ?                                    # rattler-build
          | (?:\ {0,4}>>|\ {3,4}) \ {1,6} \d{1,9} (?:\ {2,8}|$)  # Spack's excerpt of its own log
        ){0,12}""",
    re.VERBOSE,
)


class Mark(Struct, weakref=True):
    """A place in the log, with the text around it as bytes, which cost nothing until read."""

    line: Line
    earlier: bytes
    block: bytes
    start: int
    later: bytes = b""

    def lines(self, before: int, after: int) -> list[Line]:
        """That many lines above the marked one, and that many from it on."""
        above = (self.earlier + self.block[: self.start]).rsplit(b"\n", before + 1)[
            -before - 1 : -1
        ]
        below = (self.block[self.start :] + self.later).split(b"\n", after)[:-1]
        path, first = self.line.at.path, self.line.number - len(above)
        return [Line(_clean(raw), Place(path, n)) for n, raw in enumerate(above + below, first)]


class Lines:
    def __init__(self, path: str, stream: IO[bytes]) -> None:
        self.gaps: list[Gap] = []
        self._path = path
        self._stream = stream
        self._block = b""
        self._start = 0
        self._earlier = b""
        self._number = 1
        self._marks: WeakValueDictionary[int, Mark] = WeakValueDictionary()

    def scan(
        self, phrases: Callable[[], list[Phrase]], wants_next: Callable[[], bool]
    ) -> Iterator[Line]:
        """Each line that holds a phrase, and each one before which `wants_next()` is true."""
        number = 1
        for block in _whole_lines(self._text()):
            if b"\x1b" in block:
                block = _COLOUR.sub(b"", block)
            if b"\xa0" in block:  # Copied from a web page.
                block = block.replace("\N{NO-BREAK SPACE}".encode(), b" ")
            self._earlier, self._block = self._block, (block := unwrapped(block))
            for mark in self._marks.values():
                mark.later = block
            self._marks.clear()
            hits = iter(sorted({at for phrase in phrases() for at in _starts(block, phrase)}))
            position = 0
            while position < len(block):
                start = position
                if not wants_next():
                    start = next((at for at in hits if at >= position), len(block))
                    number += block.count(b"\n", position, start)
                    if start == len(block):
                        break
                self._start, position = start, block.index(b"\n", start) + 1
                yield Line(_clean(block[start : position - 1]), Place(self._path, number))
                number += 1
        self._start, self._number = len(self._block), number

    def mark(self, line: Line | None = None) -> Mark:
        """At the current line, or with none at the end of the log."""
        line = line or Line("", Place(self._path, self._number))
        mark = self._marks[line.number] = self._marks.get(line.number) or Mark(
            line, self._earlier, self._block, self._start
        )
        return mark

    def before(self) -> Iterator[str]:
        """The few lines above the current one, nearest first."""
        block, end = self._block, self._start
        for _ in range(_LOOK_BACK_LINES):
            if end == 0:
                if block is self._earlier or not self._earlier:
                    return
                block, end = self._earlier, len(self._earlier)
            start = block.rfind(b"\n", 0, end - 1) + 1
            yield _clean(block[start : end - 1])
            end = start

    def _text(self) -> Iterator[bytes]:
        """The log as UTF-8 or the like, with a line feed after each line."""
        chunks = self._chunks()
        first = next(chunks, b"")
        if not first.strip():
            self.gaps.append(Gap("the log is empty", Place(self._path)))
        chunks = chain((first,), chunks)
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            chunks = (text.encode() for text in codecs.iterdecode(chunks, "utf-16", "replace"))
        else:
            _check_text(self._path, first[:4096])
        if b"\r" in first and b"\n" not in first:
            chunks = (chunk.replace(b"\r", b"\n") for chunk in chunks)
        return chunks

    def _chunks(self) -> Iterator[bytes]:
        first = self._stream.read(_BLOCK)
        chunks: Iterator[bytes] = chain((first,), iter(lambda: self._stream.read(_BLOCK), b""))
        size = 0
        for chunk in self._gunzip(chunks) if first.startswith(b"\x1f\x8b") else chunks:
            size += len(chunk)
            check_size(self._path, size)
            if chunk:
                yield chunk

    def _gunzip(self, chunks: Iterator[bytes]) -> Iterator[bytes]:
        # A killed job leaves its log cut short, and what there is of it is still worth reading.
        inflater = zlib.decompressobj(wbits=31)
        room = FREE_EXPANSION_BYTES
        try:
            for data in chunks:
                while data := data.lstrip(b"\0") if inflater.eof else data:
                    if inflater.eof:
                        inflater = zlib.decompressobj(wbits=31)
                    yield (text := inflater.decompress(data, _BLOCK))
                    rest = inflater.unused_data if inflater.eof else inflater.unconsumed_tail
                    room += MAX_EXPANSION * (len(data) - len(rest)) - len(text)
                    if room < 0:
                        problem = f"it expands past the limit of {MAX_EXPANSION} times its size"
                        raise InputError(self._path, problem)
                    data = rest
            yield inflater.flush()
        except zlib.error as error:
            raise InputError(self._path, f"corrupt gzip data: {error}") from error
        if not inflater.eof:
            self.gaps.append(Gap("the gzipped log is cut short", Place(self._path)))


def _check_text(path: str, start: bytes) -> None:
    for magic, command in _PACKED.items():
        if start.startswith(magic):
            remedy = f"unpack it, or pipe `{command}` of it to `--log -`"
            raise InputError(path, f"not a log, but a packed file; {remedy}")
    if len(_CONTROL.findall(start)) * _CONTROL_SHARE > len(start):
        remedy = "give the text that the build printed, as UTF-8, gzipped or not"
        raise InputError(path, f"not a log, since it is not text; {remedy}")


def check_size(path: str, size: int) -> None:
    if size > MAX_LOG_BYTES:
        raise InputError(path, f"larger than the limit of {MAX_LOG_BYTES >> 30} GiB")


def quoted(line: Line) -> Line:
    """The line as it is kept for evidence."""
    text = line.text.strip()
    return Line(text if len(text) <= MAX_QUOTE else f"... {text[-MAX_QUOTE:]}", line.at)


def _whole_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    rest = b""
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield rest + chunk[:end]
            rest = b""
        rest = (rest + chunk[end:])[:MAX_LINE_BYTES]
    if rest:
        yield rest + b"\n"


def _starts(block: bytes, phrase: Phrase) -> Iterator[int]:
    if not isinstance(phrase, bytes):
        end = 0
        while found := phrase.search(block, end):
            end = block.index(b"\n", found.start())
            yield block.rfind(b"\n", 0, found.start()) + 1
        return
    at = block.find(phrase)
    while at >= 0:
        if not block.startswith(_DULL, at):
            yield block.rfind(b"\n", 0, at) + 1
        at = block.find(phrase, block.index(b"\n", at))


def _clean(raw: bytes) -> str:
    # A terminal shows only what follows the last carriage return of a progress line.
    text = raw[:MAX_LINE_BYTES].rstrip().rpartition(b"\r")[2].decode(errors="replace")
    margin = _MARGIN.match(text)
    return text[margin.end() :] if margin else text
