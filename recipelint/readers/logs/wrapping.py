"""Joins the lines that Spack and rattler-build wrapped.

A blank line stands in for each piece that moves up, so that no line changes its number.
"""

import re

#: rattler-build's width when it writes to a pipe. Its own warnings are one wider.
RATTLER_COLUMNS = 160

_BAR = "│".encode()
_RATTLER_MARGIN = re.compile(" (?:│ )+(?:× error |⚠ warning )?".encode())  # noqa: RUF001
_MARKED = re.compile(rb">> \d+ ")
#: A line of Spack's excerpt, after a CI service's timestamp if there is one.
_NUMBERED = re.compile(rb"((?:[^\t]{1,200}\t){0,2}\S{20,40} )?( {0,8}>> | {3,8})\d{1,9} {2,12}")
#: Spack indents a piece by at least this much.
_SPACK_INDENT = 10


def unwrapped(block: bytes) -> bytes:
    if b">" in block and _MARKED.search(block):
        block = _spack_excerpts(block)
    if b"\xe2" in block and _BAR in block:
        block = _rattler_output(block)
    return block


def _spack_excerpts(block: bytes) -> bytes:
    lines = block.split(b"\n")
    pieces: dict[int, list[bytes]] = {}
    head = stamp = -1
    for index, line in enumerate(lines):
        rest = line[stamp:].rstrip()
        if head >= 0 and rest.startswith(b" " * _SPACK_INDENT):
            pieces.setdefault(head, []).append(rest)
        elif found := _NUMBERED.match(line):
            head, stamp = index, len(found[1] or b"")
        else:
            head = -1
    if not pieces:
        return block
    # Every piece but a line's last is full, though pasting may have lost a blank at its end.
    indent = min(len(piece) - len(piece.lstrip()) for more in pieces.values() for piece in more)
    width = max(_columns(piece) for more in pieces.values() for piece in more)
    width = max(width, *(_columns(lines[head][max(stamp, 0) :].rstrip()) for head in pieces))
    for head, more in pieces.items():
        parts = [lines[head].rstrip(), *(piece[indent:] for piece in more)]
        ends = [lines[head][max(stamp, 0) :].rstrip(), *more[:-1]]
        blanks = [b" " if _columns(end) < width else b"" for end in ends]
        lines[head] = b"".join(map(bytes.__add__, parts, [*blanks, b""]))
        lines[head + 1 : head + len(parts)] = [b""] * len(more)
    return b"\n".join(lines)


def _rattler_output(block: bytes) -> bytes:
    """Only the full line above it marks a piece. In CI, lines are stamped and not wrapped."""
    lines = block.split(b"\n")
    full = [
        index
        for index, line in enumerate(lines)
        if len(line) > RATTLER_COLUMNS and line.startswith(_BAR, 1)
    ]
    widths = [_columns(lines[index].removesuffix(b"\r")) for index in full]
    if not full or max(widths) > RATTLER_COLUMNS + 1:
        return block
    for index, width in zip(reversed(full), reversed(widths), strict=True):
        if width >= RATTLER_COLUMNS and (margin := _RATTLER_MARGIN.match(lines[index + 1])):
            whole = lines[index].removesuffix(b"\r") + lines[index + 1][margin.end() :]
            lines[index], lines[index + 1] = whole, b""
    return b"\n".join(lines)


def _columns(text: bytes) -> int:
    return len(text.decode(errors="replace"))
