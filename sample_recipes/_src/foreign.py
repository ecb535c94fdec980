"""Small Mach-O and PE files, written directly.

As a program it serves the samples: `python foreign.py FILE KEY=VALUE...`, with commas in lists.
"""

import struct
import sys
from pathlib import Path

LIB_SYSTEM = "/usr/lib/libSystem.B.dylib"
_CPUS = {"x86_64": 0x1000007, "arm64": 0x100000C}
_MACHINES = {"x86": 0x14C, "x64": 0x8664, "arm64": 0xAA64}


def _leb(number):
    """Always four bytes, so that offsets can be worked out before they are written."""
    return bytes([number >> shift & 0x7F | 0x80 * (shift < 21) for shift in (0, 7, 14, 21)])


def _trie(records):
    """A root with a child for each name. No name may start another."""
    size = 2 + sum(len(name) + 5 for name in records)
    root, nodes = bytes([0, len(records)]), b""
    for name, record in records.items():
        root += name + b"\0" + _leb(size + len(nodes))
        nodes += bytes([len(record)]) + record + b"\0"
    return root + nodes


def macho(
    defines=(),
    uses=(),
    needs=(),
    *,
    weak=(),
    weak_needs=(),
    reexports=(),
    forwards=(),
    local=(),
    name=None,
    rpath=(),
    program=False,
    machine="arm64",
    min_os="11.0",
    tables="chained",
    flat=False,
    strings=b"",
):
    """`uses` has `symbol:library`, or a bare symbol for any; `forwards` has `symbol:library`.

    `tables` is how the symbols are listed: `chained`, `opcodes` or `symtab`, which has `local`.
    """
    kinds = [(0xC, [*needs, LIB_SYSTEM]), (0x80000018, weak_needs), (0x8000001F, reexports)]
    linked = [(kind, library) for kind, libraries in kinds for library in libraries]
    numbers = {"": -2, "host": -1} | {library: n for n, (_, library) in enumerate(linked, 1)}

    def parts(text):
        symbol, _, library = text.partition(":")
        return f"_{symbol}".encode(), numbers[library]

    def command(kind, data):
        data += bytes(-len(data) % 8)
        return struct.pack("<II", kind, len(data) + 8) + data

    def library(kind, path):
        return command(kind, struct.pack("<4I", 24, 2, 0, 0) + path.encode() + b"\0")

    start = 4096
    body = bytearray(strings)

    def place(data):
        body.extend(bytes(-len(body) % 8) + data)
        return start + len(body) - len(data), len(data)

    imports = [(*parts(each), each in weak) for each in (*uses, *weak)]
    records = {f"_{each}".encode(): b"\0\1" for each in defines}
    records |= {s: bytes([8, n, 0]) for s, n in map(parts, forwards)}
    commands = [library(*each) for each in linked] + ([library(0xD, name)] if name else [])
    commands += [command(0x8000001C, b"\x0c\0\0\0" + each.encode() + b"\0") for each in rpath]
    major, minor = map(int, min_os.split("."))
    commands.append(command(0x32, struct.pack("<4I", 1, major << 16 | minor << 8, 0, 0)))
    names, rows = b"\0", b""
    if tables == "chained":
        for symbol, number, is_weak in imports:
            rows += struct.pack("<I", number & 0xFF | is_weak << 8 | len(names) << 9)
            names += symbol + b"\0"
        header = struct.pack("<8I", 0, 28, 32, 32 + len(rows), len(imports), 1, 0, 0)
        commands.append(command(0x80000034, struct.pack("<II", *place(header + rows + names))))
        commands.append(command(0x80000033, struct.pack("<II", *place(_trie(records)))))
    elif tables == "opcodes":
        for symbol, number, is_weak in imports:
            rows += b"\x20" + _leb(number) if number > 0 else bytes([0x30 | number & 0xF])
            rows += bytes([0x40 | is_weak]) + symbol + b"\0\x51\x70\0\x90"
        spans = (0, 0, *place(rows + b"\0"), 0, 0, 0, 0, *place(_trie(records)))
        commands.append(command(0x80000022, struct.pack("<10I", *spans)))
    else:
        listed = [(s, 1, (n & 0xFF) << 8 | 0x40 * w) for s, n, w in imports]
        listed += [(f"_{each}".encode(), 0xE, 0) for each in local]
        for symbol, kind, details in listed + [(symbol, 0xF, 0) for symbol in records]:
            rows += struct.pack("<IBBHQ", len(names), kind, kind > 1, details, 0)
            names += symbol + b"\0"
        spans = (place(rows)[0], len(rows) // 16, *place(names))
        commands.append(command(0x2, struct.pack("<4I", *spans)))
    size = start + len(body)
    text = struct.pack("<16s4Q4I", b"__TEXT", 0, size, 0, size, 5, 5, 1, 0)
    text += struct.pack(
        "<16s16s2Q8I", b"__cstring", b"__TEXT", start, len(strings), start, *[0] * 7
    )
    table = command(0x19, text) + b"".join(commands)
    kind = 2 if program else 6 if name else 8
    fields = (0xFEEDFACF, _CPUS[machine], 0, kind, len(commands) + 1, len(table), 0x80 * (not flat))
    return (struct.pack("<7I4x", *fields) + table).ljust(start, b"\0") + bytes(body)


def universal(*parts):
    header, body = struct.pack(">II", 0xCAFEBABE, len(parts)), b""
    for part in parts:
        header += part[4:8][::-1] + struct.pack(">4I", 0, 4096 + len(body), len(part), 12)
        body += part + bytes(-len(part) % 4096)
    return header.ljust(4096, b"\0") + body


def pe(
    defines=(),
    uses=(),
    *,
    delayed=(),
    unlisted=(),
    forwards=(),
    program=False,
    machine="x64",
    managed=False,
    strings=b"",
    gpu_code=b"",
):
    """Imports are `symbol:DLL`, with `#1` for an ordinal; `forwards` has `symbol:DLL.symbol`.

    The `unlisted` DLLs are left off the import table, as if a tool had removed them.
    """
    is_wide = machine != "x86"
    word = "Q" if is_wide else "I"
    start = 0x1000
    body = bytearray(strings)
    tables = [(0, 0)] * 16

    def place(data):
        body.extend(bytes(-len(body) % 8) + data)
        return start + len(body) - len(data)

    def text(name):
        return place(name.encode() + b"\0")

    def slots(imports):
        found = {}
        for symbol, _, library in (each.partition(":") for each in imports):
            is_ordinal = symbol.startswith("#")
            slot = int(symbol[1:]) | 1 << 31 + 32 * is_wide if is_ordinal else text("\0\0" + symbol)
            found.setdefault(library, []).append(slot)
        return {name: struct.pack(f"<{len(s) + 1}{word}", *s, 0) for name, s in found.items()}

    at_start, later = slots([*uses, "ExitProcess:KERNEL32.dll"]), slots(delayed)
    tables[12] = (address := place(b"".join(at_start.values())), sum(map(len, at_start.values())))
    rows = b""
    for library, table in at_start.items():
        if library not in unlisted:
            rows += struct.pack("<I8xII", place(table), text(library), address)
        address += len(table)
    tables[1] = (place(rows + bytes(20)), len(rows) + 20)
    if later:
        fields = [(1, text(name), place(table), place(table)) for name, table in later.items()]
        rows = b"".join(struct.pack("<II4xII12x", *each) for each in fields)
        tables[13] = (place(rows + bytes(32)), len(rows) + 32)
    if exports := dict(sorted(each.partition(":")[::2] for each in (*defines, *forwards))):
        header, count = place(bytes(40)), len(exports)
        addresses = [text(target) if target else 0x10 for target in exports.values()]
        lists = [
            place(struct.pack(f"<{count}I", *addresses)),
            place(struct.pack(f"<{count}I", *map(text, exports))),
            place(struct.pack(f"<{count}H", *range(count))),
        ]
        struct.pack_into("<12x7I", body, header - start, text("toy.dll"), 1, count, count, *lists)
        tables[0] = (header, start + len(body) - header)
    if managed:
        tables[14] = (place(struct.pack("<I12xI52x", 72, 1)), 72)

    sections, content = b"", b""
    for name, data in {b".rdata": bytes(body), b".nv_fatb": gpu_code}.items():
        padded = data + bytes(-len(data) % start)
        sizes = (len(data), start + len(content), len(padded), start + len(content))
        sections += struct.pack("<8s4I12xI", name, *sizes, 0x40000040) if data else b""
        content += padded
    optional = struct.pack("<H30xII", 0x20B if is_wide else 0x10B, start, start)
    optional += struct.pack("<16xII4xH", start + len(content), start, 3)
    optional = optional.ljust(108 if is_wide else 92, b"\0") + struct.pack("<I", len(tables))
    optional += b"".join(struct.pack("<II", *table) for table in tables)
    fields = (_MACHINES[machine], len(sections) // 40, len(optional), 2 if program else 0x2002)
    header = b"MZ".ljust(60, b"\0") + b"\x40\0\0\0PE\0\0" + struct.pack("<HH12xHH", *fields)
    return (header + optional + sections).ljust(start, b"\0") + content


if __name__ == "__main__":
    path = Path(sys.argv[1])
    options = dict(word.split("=", 1) for word in sys.argv[2:])
    lists = {key: options[key].split(",") for key in options.keys() & {"defines", "uses", "needs"}}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((pe if path.suffix in (".dll", ".exe") else macho)(**options | lists))
