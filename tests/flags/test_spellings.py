"""Values and spellings that a tool refuses, or takes for their opposite."""

import pytest

from tests.flags.calls import findings, said

#: The tool stops at these, as tests/real checks.
FATAL = [
    ("malformed-flag", "configure --without-x=no", "takes no value"),
    ("malformed-flag", "configure --disable-x=yes", "takes no value"),
    ("malformed-flag", "configure --enable_x", "Start it with --enable-"),
    ("malformed-flag", "configure --disabled-x", "Start it with --disable-"),
    ("malformed-flag", "configure ---with-x", "is not spelt as an option"),
    ("malformed-flag", "meson --enable-x", "for configure, not for meson"),
    ("malformed-flag", "meson -DCMAKE_BUILD_TYPE=Release", "for cmake, not for meson"),
    ("malformed-flag", "cmake --with-x", "for configure, not for cmake"),
    ("malformed-flag", "cmake -DX", "has no =value"),
    ("bad-option-value", "configure --libdir=lib", "error: lib is no value for libdir"),
    ("bad-option-value", "meson --buildtype=Release", "Use one of plain, debug"),
    ("bad-option-value", "meson -Ddefault_library=Shared", "error: Shared is no value"),
    ("bad-option-value", "meson -Dwerror=off", "Use true or false"),
    ("bad-option-value", "meson -Dx=ON", "warning: Meson stops at -Dx=ON"),
]
MISREAD = [
    ("malformed-flag", "meson -Dx:BOOL=true", "Drop :BOOL"),
    ("malformed-flag", "cmake '-DX={{ x }}'", "not templates"),
    ("malformed-flag", "cmake '-DX_FLAGS=ON -DY=ON'", "several flags in one argument"),
    ("bad-option-value", "cmake -DX:BOOL=disabled", "error: CMake takes -DX:BOOL=disabled for"),
    ("bad-option-value", "cmake -DBUILD_SHARED_LIBS=None", "error: CMake takes"),
    ("bad-option-value", "cmake -DX=disabled", "warning: CMake takes"),
    ("bad-option-value", "cmake '-DX= OFF'", "warning: CMake takes"),
    ("bad-option-value", "cmake -DUSE_X:STRING=disabled", "warning: CMake takes"),
    ("bad-option-value", "cmake -DX:BOOL=FLASE", "Use FALSE"),
    ("bad-option-value", "cmake -DX=0FF", "Use OFF"),
    ("bad-option-value", "cmake -DCMAKE_BUILD_TYPE=Relase", "Use Release"),
    ("bad-option-value", "configure --with-y=yes --with-x=False", "Use no in place of False"),
]
#: The tool takes these as they are meant, as tests/real checks.
ACCEPTED = [
    "configure -with-x --enable-x=no --with-x= --with-libdir=lib --enable-x=0",
    "configure --prefix=/opt '--libdir=${prefix}/lib'",
    "meson -Dx=True -Dwerror=false --buildtype=release -Db_ndebug=if-release",
    "cmake -DX:BOOL=Y -DY:BOOL=off '-DZ:BOOL=OFF ' -DCMAKE_BUILD_TYPE=release",
]
DELIBERATE = [
    "configure --with-x=false --with-y=true",
    "configure --threads=off --with-pm=none --libdir=$PREFIX/lib",
    "meson -Dglx=no -Dzlib:tests=false -Dx=disabled -DBUILD_SHARED_LIBS=FLASE",
    "cmake -DLOGGING:STRING=disabled -DSIMD=None -DX=FLASE -DCMAKE_BUILD_TYPE=Coverage",
    "cmake -DX:BOOL=$(x) -DY:BOOL= -DZ:BOOL=ON -D$(x) -D$PREFIX '-D$(x) y=1'",
    "cmake '-DX_FLAGS=x -DY=ON'",
]


@pytest.mark.parametrize(("rule", "line", "words"), FATAL + MISREAD)
def test_reported_where_it_is_passed(rule, line, words):
    assert words in said(rule, line)
    assert findings(rule, line, passed=False) == []


@pytest.mark.parametrize("line", ACCEPTED + DELIBERATE)
@pytest.mark.parametrize("rule", ["malformed-flag", "bad-option-value"])
def test_left_alone(rule, line):
    assert said(rule, line) == ""


def test_flags_that_ran_together_are_no_bad_value():
    assert said("bad-option-value", "cmake '-DCMAKE_CXX_STANDARD=17 -DX=ON'") == ""
