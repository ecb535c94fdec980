"""Small ELF files for any architecture, written directly, and packages to hold them."""

import io
import json
import struct
import sys
import tarfile
import zipfile
from pathlib import Path

from tests.helpers import check, write

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

#: Bits, byte order and ELF machine.
X86_64, I386, AARCH64 = (64, "<", 62), (32, "<", 3), (64, "<", 183)
PPC64LE, S390X, PPC = (64, "<", 21), (64, ">", 22), (32, ">", 20)


def elf(
    defines=(),
    uses=(),
    needs=(),
    *,
    weak=(),
    local=(),
    soname=None,
    rpath=None,
    runpath=None,
    program=False,
    interpreter=None,
    target=X86_64,
    stack=6,
    sections=None,
):
    """`uses` has `name` or `name@VERSION@library`; `sections=False` leaves out their headers.

    With no `local` functions the file is stripped.
    """
    bits, order, machine = target
    word = "Q" if bits == 64 else "I"
    strings = bytearray(b"\0")
    body = bytearray(512)

    def pack(layout, *values):
        return struct.pack(order + layout.replace("W", word), *values)

    def name(text):
        strings.extend(text.encode() + b"\0")
        return len(strings) - len(text.encode()) - 1

    def place(data):
        body.extend(bytes(-len(body) % 8) + data)
        return len(body) - len(data)

    def symbol(text, binding, section):
        if bits == 64:
            return pack("IBBHQQ", name(text), binding << 4 | 2, 0, section, 0, 0)
        return pack("IIIBBH", name(text), 0, 0, binding << 4 | 2, 0, section)

    rows = [(u.split("@"), 1, 0) for u in uses] + [([w], 2, 0) for w in weak]
    bound = range(1, len(rows) + 1)
    rows += [([d], 1, 1) for d in defines]
    table = bytes(24 if bits == 64 else 16) + b"".join(symbol(r[0][0], *r[1:]) for r in rows)
    versions = list(dict.fromkeys(tuple(r[0][1:]) for r in rows if r[0][1:]))
    indices = [versions.index(tuple(r[0][1:])) + 2 if r[0][1:] else 1 for r in rows]
    records = b"".join(
        pack("HHIII", 1, 1, name(library), 16, 32 if index < len(versions) + 1 else 0)
        + pack("IHHII", 0, 0, index, name(version), 0)
        for index, (version, library) in enumerate(versions, 2)
    )
    relocations = b"".join(pack("WWW", 0, i << (32 if bits == 64 else 8) | 7, 0) for i in bound)
    needs = [*needs, *["libc.so.6"] * program]
    texts = [(1, n) for n in needs] + [(14, soname), (15, rpath), (29, runpath)]
    tags = [(tag, name(text)) for tag, text in texts if text is not None]
    counts = pack("4Q" if target == S390X else "4I", 1, len(rows) + 1, 0, 0)
    tags += [(4, place(counts)), (6, place(table)), (7, place(relocations)), (8, len(relocations))]
    tags += [(5, place(bytes(strings))), (10, len(strings)), (9, 3 * bits // 8)]
    if versions:
        tags += [(0x6FFFFFF0, place(pack(f"{len(rows) + 1}H", 0, *indices)))]
        tags += [(0x6FFFFFFE, place(records)), (0x6FFFFFFF, len(versions))]
    dynamic = b"".join(pack("WW", *tag) for tag in [*tags, (0, 0)])
    dynamic_at = place(dynamic)
    if local:
        symbols = b"".join(symbol(text, 0, 1) for text in local)
        sections = {".symtab": symbols, ".strtab": bytes(strings), **(sections or {})}
    spans = {key: (place(data), len(data)) for key, data in (sections or {}).items()}

    loader = (
        [(3, 4, place(f"{interpreter}\0".encode()), len(interpreter) + 1)] if interpreter else []
    )
    segments = [(1, 4, 0, len(body)), (2, 6, dynamic_at, len(dynamic))]
    segments += [(0x6474E551, stack, 0, 0)] * (stack is not None) + loader
    headers = [
        pack("IIQQQQQQ", kind, flags, at, at, at, size, size, 8)
        if bits == 64
        else pack("8I", kind, at, at, at, size, size, flags, 8)
        for kind, flags, at, size in segments
    ]
    section_table = (0, 0, 0)
    if sections is not False:
        names = "\0".join(["", *spans, ".shstrtab", ""]).encode()
        spans[".shstrtab"] = (place(names), len(names))
        entries = [
            pack("IIWWWWIIWW", names.index(f"\0{key}\0".encode()) + 1, 1, 0, 0, *span, 0, 0, 1, 0)
            for key, span in spans.items()
        ]
        section_table = (
            place(bytes(len(entries[0])) + b"".join(entries)),
            len(spans) + 1,
            len(spans),
        )
    header = b"\x7fELF" + bytes([bits // 32, 1 if order == "<" else 2, 1]) + bytes(9)
    header += pack("HHIWWW", 2 if program else 3, machine, 1, 0, 64, section_table[0])
    header += pack("I4H", 0, 64, len(headers[0]), len(headers), 64 if bits == 64 else 40)
    start = (header + pack("2H", *section_table[1:])).ljust(64, b"\0") + b"".join(headers)
    return start + bytes(body[len(start) :])


def fatbin(*codes):
    """One container with an entry for each name such as `sm_90a` or `compute_80`."""
    entries = b""
    for code in codes:
        kind, _, number = code.partition("_")
        flags = {"a": 0x100000, "f": 0x200000}.get(number[-1], 0)
        fields = (1 if kind == "compute" else 2, 64, 8, int(number.rstrip("af")), flags)
        entries += struct.pack("<H2xIQ12xI8xQ24x", *fields)
    return struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries


def lay_out(folder, files):
    """As `write`, and a Path makes a link to it."""
    write(folder, {name: data for name, data in files.items() if not isinstance(data, Path)})
    for name, target in files.items():
        if isinstance(target, Path):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).symlink_to(target)
    return folder


def below(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


def index(name, depends=(), constrains=(), **more):
    fields = {"name": name, "version": "1.0", "build": "0", "subdir": "linux-64"}
    return {**fields, "depends": list(depends), "constrains": list(constrains), **more}


def package(files, depends=(), constrains=(), name="beam", variant=None, **more):
    """The files of an unpacked conda package."""
    return {
        **files,
        "info/index.json": json.dumps(index(name, depends, constrains, **more)),
        "info/hash_input.json": json.dumps(variant or {}),
    }


def installed(name, files, depends=(), constrains=()):
    """One package's share of a conda environment."""
    record = index(name, depends, constrains, files=list(files))
    return {**files, f"conda-meta/{name}-1.0-0.json": json.dumps(record)}


def tarball(files, mode="w"):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode=mode) as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, Path):
                member.type, member.linkname, data = tarfile.SYMTYPE, str(data), b""
            data = data.encode() if isinstance(data, str) else data
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return stream.getvalue()


def dot_conda(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as outer:
        outer.writestr("metadata.json", '{"conda_pkg_format_version": 2}')
        for part in ("pkg", "info"):
            chosen = {n: d for n, d in files.items() if n.startswith("info/") == (part == "info")}
            outer.writestr(f"{part}-beam.tar.zst", zstd.compress(tarball(chosen)))
    return stream.getvalue()


def feedstock(script, meta="", variants=None):
    """A recipe for `beam`; `variants` has each variant's keys by its name."""
    files = {
        "recipe/meta.yaml": 'package:\n  name: beam\n  version: "1.0"\n' + meta,
        "recipe/build.sh": script + "\n",
    }
    for name, keys in (variants or {"linux_64": {}}).items():
        values = {"target_platform": "linux-64", **keys}
        files[f".ci_support/{name}.yaml"] = "".join(f"{k}:\n- '{v}'\n" for k, v in values.items())
    return files


def lint(folder, files, *args):
    report = check(lay_out(folder, files), *args)
    assert report["errors"] == []
    return report


def said(report, *rules):
    """`severity rule` for each finding, or for those of the given rules."""
    found = (f for f in report["findings"] if not rules or f["rule"] in rules)
    return [f"{finding['severity']} {finding['rule']}" for finding in found]


def undecided(report):
    return " | ".join(item["reason"] for item in report["undecided"])
