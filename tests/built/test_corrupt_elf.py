import pytest

from tests.built.toys import elf, lay_out, lint, package, said
from tests.helpers import check

CUT = b"\x7fELF"


@pytest.mark.parametrize(
    ("files", "fires"),
    [
        ({"lib/libbeam.so": CUT}, True),
        (package({"lib/libbeam.so": CUT}), True),
        (package({"lib/libbeam.so": elf()}), False),
        (package({"share/testdata/libbeam.so": CUT}), False),
        (package({"share/beam.dll": b"not\0code"}), False),
        (package({"Library/bin/beam.dll": b"not\0code"}, subdir="win-64"), True),
    ],
    ids=["a folder", "a package", "whole", "test data", "for another system", "for this system"],
)
def test_a_file_that_cannot_be_read(tmp_path, files, fires):
    assert said(lint(tmp_path, files), "corrupt-elf") == ["error corrupt-elf"] * fires


def test_one_that_is_named_by_itself_is_unreadable_input_and_no_finding(tmp_path):
    report = check(lay_out(tmp_path, {"libbeam.so": CUT}), "libbeam.so")
    assert (said(report), [error["path"] for error in report["errors"]]) == ([], ["libbeam.so"])
