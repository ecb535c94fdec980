"""A real tool fails on toy sources, and the first cure that we offer for its log makes it pass."""

import os
import re
import subprocess
from typing import NamedTuple

import pytest

from tests.helpers import check, write

META = """
    package: {name: beam, version: '1.0'}
    requirements:
      build:
        - make
      host:
        - xz
"""
TOOLS = "gcc=15 gxx=15 cmake=4 make lld mold patch python=3.13 pip meson ninja autoconf"
MAIN = "int main(void) { return 0; }\n"
PROJECT = "cmake_minimum_required(VERSION 3.16)\nproject(beam C)\n"
CMAKE = "cmake -B out -DCMAKE_PREFIX_PATH=$PREFIX\ncmake --build out"
CC = "$CC $CFLAGS a.c $LDFLAGS"
PIP = "python -m pip wheel . --no-deps --no-build-isolation"
ARCHIVE = "$CC -c -fno-pic b.c\nar rc libgauge.a b.o\n$CC -fuse-ld={} -shared -fPIC a.c libgauge.a"
TABLE = {
    "a.c": "int f(void); int g(void) { return f(); }",
    "b.c": "int t[9]; int f(void) { return (long)t; }",
}


class Case(NamedTuple):
    rule: str
    files: dict
    script: str
    #: Words of the cure, and the change to the script that they ask for. With none, the cure is
    #: a requirement to add or a line to export, and is taken from the finding as it stands.
    says: str = ""
    change: tuple = ()


def in_c(rule, text, script=CC, *cure):
    return Case(rule, {"a.c": text + "\n" + MAIN}, script, *cure)


def in_cmake(rule, text, script=CMAKE, *cure):
    return Case(rule, {"CMakeLists.txt": text, "a.c": MAIN}, script, *cure)


def in_autoconf(rule, text, script="autoconf\n./configure", *cure):
    return Case(
        rule, {"configure.ac": f"AC_INIT([beam], [1])\nAC_PROG_CC\n{text}\n"}, script, *cure
    )


LACKS, MOVED_ON = "requirement-not-found", "incompatible-toolchain"
CASES = {
    "header": in_c(LACKS, "#include <gsl/gsl_math.h>"),
    "header under parallel make": Case(
        LACKS,
        {
            "Makefile": "all: a.o b.o c.o",
            "a.c": MAIN,
            "b.c": "#include <gsl/gsl_math.h>",
            "c.c": MAIN,
        },
        "make -j3",
    ),
    "header under ninja": Case(
        LACKS,
        {
            "meson.build": "project('b', 'c')\nexecutable('b', 'a.c')",
            "a.c": f"#include <gsl/gsl_math.h>\n{MAIN}",
        },
        "meson setup out\nninja -C out",
    ),
    "cmake package": in_cmake(LACKS, PROJECT + "find_package(GSL REQUIRED)"),
    "cmake config": in_cmake(LACKS, PROJECT + "find_package(nlohmann_json CONFIG REQUIRED)"),
    "cmake program": in_cmake(LACKS, PROJECT + "find_package(SWIG REQUIRED)"),
    "meson dependency": Case(
        LACKS, {"meson.build": "project('b', 'c')\ndependency('gsl')"}, "meson setup out"
    ),
    "configure header": in_autoconf(
        LACKS, "AC_CHECK_HEADER([gsl/gsl_min.h], [], [AC_MSG_ERROR([need gsl/gsl_min.h])])"
    ),
    "configure library": in_autoconf(
        LACKS,
        "AC_CHECK_LIB([gsl], [main], [], [AC_MSG_ERROR([cannot link -lgsl])], [-lgslcblas])",
    ),
    "program": Case(LACKS, {}, "swig -version"),
    "program under make": Case(LACKS, {"Makefile": "all:\n\tswig -version\n"}, "make"),
    "python module": Case(LACKS, {"a.py": "import toml"}, "python a.py"),
    "build backend": Case(
        LACKS,
        {
            "pyproject.toml": "[build-system]\nrequires = []\n"
            "build-backend = 'flit_core.buildapi'\n"
            "[project]\nname = 'beam'\nversion = '1'\ndescription = 'A toy'",
            "beam.py": "",
        },
        PIP,
    ),
    "dropped module": Case(
        MOVED_ON,
        {"a.py": "import setuptools_hook", "setuptools_hook.py": "import imghdr"},
        "python a.py",
        "python <3.13",
    ),
    "cmake 4": in_cmake(
        MOVED_ON,
        PROJECT.replace("3.16", "2.8"),
        CMAKE,
        "-DCMAKE_POLICY_VERSION_MINIMUM=3.5",
        ("-B out", "-B out -DCMAKE_POLICY_VERSION_MINIMUM=3.5"),
    ),
    "c23 keyword": in_c(MOVED_ON, "typedef int bool;"),
    "c23 prototype": in_c(
        MOVED_ON, "int f(); int g(void) { return f(1); } int f(int a) { return a; }"
    ),
    "implicit declaration": in_c(MOVED_ON, "int f(void) { return getpid(); }"),
    "pointer types": in_c(MOVED_ON, "int *f(char *a) { return a; }"),
    "common symbols": Case(
        "link-failed", {"a.c": f"int n;\n{MAIN}", "b.c": "int n;"}, "$CC $CFLAGS a.c b.c"
    ),
    "objects without pic": Case(
        "link-failed", TABLE, "$CC -c -fno-pic $CFLAGS b.c\n$CC -shared b.o"
    ),
    **{
        f"archive without pic, {linker}": Case(
            "link-failed",
            TABLE,
            ARCHIVE.format(linker),
            "Build libgauge.a with -fPIC",
            ("-fno-pic", "-fPIC"),
        )
        for linker in ("bfd", "lld", "mold")
    },
    **{
        f"library not found, {linker}": in_c(
            "cannot-find-library", "", f"{CC} -fuse-ld={linker} -lgslcblas"
        )
        for linker in ("bfd", "lld", "mold")
    },
    "library not named": in_c(
        "undefined-reference",
        "double cos(double), x; double f(void) { return cos(x); }",
        CC,
        "-lm",
        ("$LDFLAGS", "-lm"),
    ),
    "c++ linked as c": Case(
        "undefined-reference",
        {"a.cc": "int main() { return *new int; }"},
        "$CC a.cc",
        "$CXX",
        ("$CC", "$CXX"),
    ),
    "linker option": in_c(
        "link-failed", "", f"{CC} -Wl,--dead-strip", "Drop --dead-strip", (" -Wl,--dead-strip", "")
    ),
    "patch applied already": Case(
        "source-not-prepared",
        {"a.c": "b\n", "a.patch": "--- a.c\n+++ a.c\n@@ -1 +1 @@\n-a\n+b\n"},
        "patch --forward -i a.patch\nexit 0",
        "Remove it",
        ("patch --forward -i a.patch", ""),
    ),
    "wrong folder": Case(
        "source-not-prepared",
        {"sub/CMakeLists.txt": PROJECT},
        "cmake -B out",
        "Change to the folder",
        ("cmake", "cd sub; cmake"),
    ),
    "not executable": Case(
        "build-failed", {"go.sh": "true"}, "./go.sh", "bash ./go.sh", ("./", "bash ./")
    ),
    "no folder": in_c(
        "build-failed", "", "cp a.c out/bin/a.c", "mkdir -p", ("cp", "mkdir -p out/bin; cp")
    ),
}
ADDING = re.compile(r"Add ([\w-]+) to (?:host|build)")
EXPORTING = re.compile(r'export \w+="[^"]*"')


def built(folder, case, script, tools, prefix):
    """The script's status, as conda-build would run it with what `prefix` has in host."""
    write(folder, {"recipe/meta.yaml": META, "recipe/build.sh": script})
    source = write(folder / "src", {"README": "", **case.files})
    environment = {
        "PATH": f"{tools}/bin:{prefix}/bin:/usr/bin:/bin",
        "PREFIX": str(prefix),
        "CC": "gcc",
        "CXX": "g++",
        "CFLAGS": f"-I{prefix}/include",
        "LDFLAGS": f"-L{prefix}/lib -Wl,-rpath,{prefix}/lib",
        "PKG_CONFIG_LIBDIR": f"{prefix}/lib/pkgconfig",
        "PYTHONPATH": os.pathsep.join(map(str, prefix.glob("lib/python*/site-packages"))),
    }
    with open(folder / "build.log", "w") as log:
        command = ["bash", "-ex", str(folder / "recipe/build.sh")]
        return subprocess.run(
            command, cwd=source, env=environment, stdout=log, stderr=log
        ).returncode


@pytest.mark.parametrize("name", CASES)
def test_the_first_cure_works(tmp_path, conda_env, name):
    case, tools = CASES[name], conda_env(*TOOLS.split(), "pkg-config")
    prefix, script = tmp_path / "empty", case.script
    assert built(tmp_path / "before", case, script, tools, prefix) != 0
    report = check(tmp_path / "before", "recipe", "--log", "build.log")
    [finding] = (each for each in report["findings"] if each["severity"] == "error")
    assert (finding["rule"], finding["path"][:7]) == (case.rule, "recipe/")
    cure = finding["fix"]
    assert case.says in cure
    if case.change:
        script = script.replace(*case.change)
    elif line := EXPORTING.search(cure):
        script = f"{line[0]}\n{script}"
    else:
        package = case.says or ADDING.match(cure)[1]
        prefix = conda_env(package, *["python=3.13"] * ("python" in script and not case.says))
        script = script.replace("python", "$PREFIX/bin/python")
    assert built(tmp_path / "after", case, script, tools, prefix) == 0
    after = check(tmp_path / "after", "recipe", "--log", "build.log")
    assert [each for each in after["findings"] if each["severity"] == "error"] == []
