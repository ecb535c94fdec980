"""A log past a limit is read quickly and in little memory, and hides no other."""

import gzip

import pytest

from tests.helpers import capped_check, write


def numbered(form, count, first=""):
    return (first + "".join(form.format(number) for number in range(count))).encode()


CMAKE = "-- The C compiler identification is GNU\n"
EXCESSIVE = {
    "faults": (lambda: numbered("ld: cannot find -lx{}\nld returned 1 exit status\n", 9000), "200"),
    "commands": (lambda: numbered("+ ./configure --with-x{}\n", 9000), "20"),
    "cache": (
        lambda: numbered("A{}:BOOL=ON\n", 30_000, "# This is the CMakeCache file.\n"),
        "20,000",
    ),
    "configure": (lambda: b"checking for x... yes\n" * 250_000, "200,000"),
    "remarks": (lambda: b"-- a: no\n".join([CMAKE.encode(), *[b""] * 250_000]), "20,000"),
}
LONG_LINES = ["+ ./configure ", "ld: cannot find /", "configure: WARNING: ", f"{CMAKE}-- "]


def read(folder, log):
    write(folder, {"big.log": log, "good.log": "ld: cannot find -lgood\n"})
    report = capped_check(folder, "--log", "big.log", "--log", "good.log")
    assert "good.log" in [finding["path"] for finding in report["findings"]]
    return report


@pytest.mark.parametrize("name", EXCESSIVE)
def test_excessive_contents(tmp_path, name):
    make, limit = EXCESSIVE[name]
    assert any(f"limit of {limit}" in u["reason"] for u in read(tmp_path, make())["undecided"])


@pytest.mark.parametrize("start", LONG_LINES)
def test_lines_of_many_megabytes(tmp_path, start):
    log = "".join(f"{start}{piece * 2_000_000}\n" for piece in ("a ", "'", "a/", ". "))
    assert read(tmp_path, log.encode())["errors"] == []


def test_a_log_that_expands_without_end(tmp_path):
    [error] = read(tmp_path, gzip.compress(b"x" * (16 << 20)) * 257)["errors"]
    assert "limit" in error["message"]


def test_a_file_that_is_too_large_is_not_read(tmp_path):
    with open(tmp_path / "big.log", "wb") as file:
        file.truncate(5 << 30)
    [error] = capped_check(tmp_path, "--log", "big.log")["errors"]
    assert "limit of 4 GiB" in error["message"]


def test_a_log_of_one_repeated_line_is_no_bomb(tmp_path):
    assert read(tmp_path, gzip.compress(b"cc -c a.c -o a.o\n" * 6_000_000))["errors"] == []
