"""A source past a limit is refused or left undecided, quickly and in little memory."""

import pytest

from tests.built.test_built_limits import expanding
from tests.built.toys import feedstock, tarball
from tests.helpers import capped_check, write

SCRIPT = "./configure --with-a--with-b --with-wave\ncmake -DWAVE=ON"
EXCESSIVE = {
    "expansion": lambda: {"up": expanding()},
    "escape": lambda: {"up": tarball({"../configure.ac": ""})},
    "large file": lambda: {"up/configure.ac": b"AC_INIT", "up/a.m4": b" " * (5 << 20)},
    "large files": lambda: {f"up/{n}.m4": b" " * (4 << 20) for n in range(17)},
    "macro calls": lambda: {"up/configure.ac": b"A_B([([" * 500_000},
    "m4 variables": lambda: {"up/configure.ac": b"m4_define([([" * 300_000},
    "commands": lambda: {f"up/{n}/CMakeLists.txt": b"set(a b)\n" * 400_000 for n in range(3)},
}


@pytest.mark.parametrize("name", EXCESSIVE)
def test_excessive_source(tmp_path, name):
    write(tmp_path, feedstock(SCRIPT) | EXCESSIVE[name]())
    report = capped_check(tmp_path, "recipe", "--source", "up")
    said = [e["message"] for e in report["errors"]] + [u["reason"] for u in report["undecided"]]
    assert any("limit" in text or "points out of" in text for text in said), said
    assert "malformed-flag" in [finding["rule"] for finding in report["findings"]]
