"""Past a limit the answer names it, comes quickly and in little memory, and hides nothing else."""

import gzip
import struct
import tarfile
from pathlib import Path

import pytest

from tests.built.test_elf import ABSURD, sample, with_tag
from tests.built.test_inputs import header
from tests.built.toys import elf, fatbin, feedstock, lay_out, package, tarball, undecided, zstd
from tests.helpers import capped_check

GOOD = {"good/libbeam.so": elf(uses=["cuInit"])}
MEBIBYTE_OF_ZEROS = zstd.compress(bytes(1 << 20))


def expanding(kind=tarfile.REGTYPE):
    """A member that really holds 4 GiB."""
    return zstd.compress(header(4 << 30, kind)) + MEBIBYTE_OF_ZEROS * 4097


def web(size):
    names = [f"lib{number}.so" for number in range(size)]
    return dict.fromkeys((f"in/{name}" for name in names), elf(needs=names, rpath="$ORIGIN"))


def versions(count):
    return elf(uses=[f"a@V{number}@liba.so" for number in range(count)])


EXCESSIVE = {
    "expansion": (lambda: {"in": expanding()}, "100 times its size"),
    "long name": (lambda: {"in": expanding(tarfile.GNUTYPE_LONGNAME)}, "256 KiB"),
    "pax header": (lambda: {"in": expanding(tarfile.XHDTYPE)}, "256 KiB"),
    "members": (lambda: {"in": gzip.compress(header(0) * 100_001, 1)}, "100,000"),
    "deep name": (lambda: {"in": tarball({"a/" * 3000 + "b": ""})}, "4,096"),
    "escape": (lambda: {"in": tarball({"a/../../evil": "x"})}, "points out of"),
    "metadata": (lambda: {"in/info/index.json": b" " * (33 << 20)}, "32 MiB"),
    "nested metadata": (lambda: {"in/info/index.json": b"[" * 1_000_000}, "nested deeper"),
    "loader steps": (lambda: web(270), "15,000,000"),
    "version records": (lambda: {"in/libbig.so": versions(10_001)}, "10,000"),
    "table": (
        lambda: {"in/libbig.so": with_tag(sample(), 8, 65 << 20) + bytes(66 << 20)},
        "64 MiB",
    ),
    **{
        case: (lambda data=data: {"in/libbig.so": data}, reason)
        for case, (data, reason) in ABSURD.items()
        if "limit" in reason
    },
}


@pytest.mark.parametrize("name", EXCESSIVE)
def test_excessive_input(tmp_path, name):
    make, limit = EXCESSIVE[name]
    report = capped_check(lay_out(tmp_path, make() | GOOD), "in", "good")
    said = [item["message"] for item in (*report["errors"], *report["findings"])]
    assert any(limit in text for text in said), said
    assert "good/libbeam.so" in [finding["path"] for finding in report["findings"]]


def test_endless_fat_binaries_leave_the_architectures_undecided(tmp_path):
    entries = fatbin("sm_80")[16:] * 500_001
    endless = struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries
    codes = {"a": fatbin("sm_80"), "b": endless}
    files = {f"out/lib{n}.so": elf(sections={".nv_fatbin": code}) for n, code in codes.items()}
    lay_out(tmp_path, files | feedstock("cmake -DCMAKE_CUDA_ARCHITECTURES=90"))
    assert "GPU code may not match" in undecided(capped_check(tmp_path, "recipe", "--built", "out"))


@pytest.mark.parametrize("packed", [False, True])
def test_cycles_and_doubling_links_end(tmp_path, packed):
    files = {f"lib/d{n}": Path(f"d{n + 1}/../d{n + 1}") for n in range(60)}
    files |= {f"lib/lib{n}.so": Path(f"lib{(n + 1) % 2000}.so") for n in range(2000)}
    files["lib/libbeam.so"] = elf(needs=["lib0.so"], rpath="$ORIGIN/d0:$ORIGIN")
    lay_out(tmp_path, {"in.tar": tarball(package(files))} if packed else package(files))
    report = capped_check(tmp_path, "in.tar" if packed else ".")
    assert any("broken symlink" in finding["message"] for finding in report["findings"])
