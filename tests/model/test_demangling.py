"""Our names agree with the C++ library's own, or are left as they are."""

import shutil
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.model.demangling import demangled

SOURCE = """
#include <vector>
namespace pool { struct Arena { Arena(int); ~Arena(); int size(char const*, Arena&) const;
  virtual void grow(Arena*, Arena*); bool operator==(Arena const&); }; struct Item; }
pool::Arena::Arena(int) {} pool::Arena::~Arena() {} void pool::Arena::grow(Arena*, Arena*) {}
int pool::Arena::size(char const*, Arena&) const { return 0; }
bool pool::Arena::operator==(Arena const&) { return 0; }
void fill(std::vector<pool::Item*>&, pool::Item**, unsigned long) {} void none() {}
"""


@pytest.mark.skipif(not shutil.which("g++"), reason="needs g++")
def test_as_nm_does(tmp_path):
    path = tmp_path / "pool.o"
    subprocess.run(["g++", "-c", "-xc++", "-", "-o", path], input=SOURCE, text=True, check=True)

    def names(*options):
        command = ["nm", "-p", "-g", "--defined-only", "-j", *options, path]
        return subprocess.check_output(command, text=True).splitlines()

    assert list(map(demangled, names())) == names("-C")


@given(st.text("NKSt_0123abIEPRCDB", max_size=40))
def test_anything_else_is_left_alone_or_shortly_told(text):
    assert len(demangled(f"_Z{text}")) < 20_000
