"""Segments whose address and place in the file disagree."""

import struct

import pytest

from tests.built.toys import AARCH64, PPC64LE, elf, lint

THIRD_HEADER = 64 + 2 * 56


def shifted(address, alignment, **more):
    """A file with a second loaded segment, which maps the file's start to the address."""
    data = bytearray(elf(**more))
    struct.pack_into("<II6Q", data, THIRD_HEADER, 1, 6, 0, address, address, 8, 8, alignment)
    return bytes(data)


CASES = {
    "aligned to 4 KiB on x86-64": (shifted(0x11000, 0x1000), None, ""),
    "off by half a page": (shifted(0x10800, 0x1000), "error", "to a page"),
    "a program off by half a page": (shifted(0x10800, 0x1000, program=True), "error", "to a page"),
    "less aligned than stated": (shifted(0x11000, 0x200000), "warning", "glibc before 2.35"),
    "a program less aligned than stated": (shifted(0x11000, 0x200000, program=True), None, ""),
    "4 KiB on Arm": (shifted(0x11000, 0x1000, target=AARCH64), "warning", "to 64 KiB"),
    "64 KiB on Arm": (shifted(0x10000, 0x10000, target=AARCH64), None, ""),
    "4 KiB on POWER": (shifted(0x11000, 0x1000, target=PPC64LE), "error", "to a page"),
}


@pytest.mark.parametrize(("data", "level", "words"), CASES.values(), ids=CASES)
def test_unmappable_segment(tmp_path, data, level, words):
    found = lint(tmp_path, {"lib/libbeam.so": data}, "--select=unmappable-segment")["findings"]
    assert [each["severity"] for each in found] == ([level] if level else [])
    assert all(words in each["message"] for each in found)
