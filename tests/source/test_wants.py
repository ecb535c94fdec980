"""What the source requires under a build's own flags, against what the recipe declares."""

import random

import pytest

from tests.gate.recipes import feedstock, package, variant
from tests.helpers import check, write

RULES = "undeclared-requirement,upstream-bound,left-to-detection,never-looked-for,unknown-option"
C = "{{ compiler('c') }}"
PNG = "find_package(PNG REQUIRED)"
OPTIONAL = f'option(WITH_PNG "" {{}})\nif(WITH_PNG)\n{PNG}\nendif()'
PIP, CARGO = "$PYTHON -m pip install .", "cargo install --path . "
LOCK = '[[package]]\nname = "tls"\ndependencies = ["openssl-sys 0.9"{}]\n'
CRATE = '[package]\nname = "beam"\n[features]\nfast = []\n[dependencies]\n'


def cmake(text, flags="", needs="", **more):
    files = {"CMakeLists.txt": f"project(beam C)\n{text}\n", **more}
    return files, f"cmake $CMAKE_ARGS {flags} .", needs


def autoconf(text, needs=""):
    return {"configure.ac": f"AC_INIT([beam], [1])\n{text}\n"}, "./configure", needs


def meson(text, flags=""):
    options = "option('png', type: 'feature', value: 'auto')"
    return (
        {"meson.build": f"project('b', 'c')\n{text}\n", "meson.options": options},
        f"meson setup {flags} out",
        "",
    )


def pyproject(requires, needs):
    return {"pyproject.toml": f"[build-system]\nrequires = {requires}\n"}, PIP, needs


FOUND = {
    "warning undeclared-requirement": [
        cmake(PNG),
        cmake(OPTIONAL.format("ON")),
        cmake(OPTIONAL.format("OFF"), "-DWITH_PNG=ON"),
        cmake(f"if(WIN32)\nelseif(UNIX AND NOT APPLE)\n{PNG}\nendif()"),
        cmake("add_subdirectory(io)", **{"io/CMakeLists.txt": PNG}),
        cmake("include(cmake/Needs.cmake)", **{"cmake/Needs.cmake": PNG}),
        cmake("pkg_check_modules(P REQUIRED IMPORTED_TARGET libpng>=1.6)", needs="pkg-config"),
        cmake("find_package(BISON REQUIRED)"),
        cmake("find_library(P png REQUIRED)"),
        cmake("find_path(P NAMES png.h PATH_SUFFIXES png REQUIRED)"),
        cmake("find_library(P png)\nif(NOT P)\nmessage(FATAL_ERROR no)\nendif()"),
        cmake("enable_language(Fortran)"),
        autoconf("PKG_CHECK_MODULES([P], [libpng >= 1.6])", "pkg-config"),
        autoconf("AC_CHECK_LIB([png], [f], [], [AC_MSG_ERROR([no])])"),
        autoconf("AC_CHECK_HEADER([png.h], [], [AC_MSG_ERROR([no])])"),
        autoconf("AC_PROG_CXX"),
        meson("dependency('libpng', version: '>=1.6')"),
        meson("dependency('libpng', required: get_option('png'))", "-Dpng=enabled"),
        pyproject(["setuptools", "Cython>=3"], "setuptools"),
        ({"Cargo.toml": CRATE + 'tls = "1"', "Cargo.lock": LOCK.format("")}, CARGO, ""),
        ({"DESCRIPTION": "Package: beam", "src/a.f90": ""}, "$R CMD INSTALL .", ""),
        (
            {"DESCRIPTION": "Package: beam", "src/Makevars": "PKG_LIBS = -lgsl"},
            "$R CMD INSTALL .",
            "",
        ),
    ],
    "warning upstream-bound": [
        cmake("find_package(PNG 1.6 REQUIRED)", needs="libpng<1.5"),
        cmake("cmake_minimum_required(VERSION 2.8)", needs="cmake"),
    ],
    "note upstream-bound": [pyproject(["cython>=3"], "cython>=0.29")],
    "note left-to-detection": [cmake("find_package(PNG)"), autoconf("AC_CHECK_LIB([png], [f])")],
    "note never-looked-for": [cmake("", needs="libpng")],
    "error unknown-option": [
        ({"Cargo.toml": CRATE}, CARGO + "--features fsat", ""),
        ({"Cargo.toml": CRATE}, f"export MATURIN_PEP517_ARGS='--features fsat'\n{PIP}", ""),
        ({"Cargo.toml": "[workspace]"}, CARGO, ""),
    ],
    "": [
        cmake(PNG, needs="libpng"),
        cmake("find_package(ZLIB REQUIRED)\nfind_package(PNG)", needs="libpng"),
        cmake(OPTIONAL.format("OFF")),
        cmake(OPTIONAL.format("ON"), "-DWITH_PNG=OFF"),
        cmake(OPTIONAL.format("ON"), "$(cat flags)"),
        cmake("set(WITH_PNG OFF)\n" + OPTIONAL.format("ON")),
        cmake(f"if(APPLE)\n{PNG}\nendif()"),
        cmake(f"if(NOT TARGET png)\n{PNG}\nendif()"),
        cmake(f"if(NOT (UNIX AND A))\n{PNG}\nendif()"),
        cmake(f"macro(later)\n{PNG}\nendmacro()"),
        cmake(f"if(UNIX)\nreturn()\nendif()\n{PNG}"),
        cmake("", **{"examples/CMakeLists.txt": PNG}),
        cmake(PNG, "-S io", **{"io/CMakeLists.txt": ""}),
        cmake("".join(f"find_package({name} REQUIRED)\n" for name in ("Threads", "Git", "Beam"))),
        cmake("find_package(Obscure REQUIRED)"),
        cmake("find_library(P png)\nfind_library(M m REQUIRED)"),
        cmake("find_library(P png REQUIRED)", needs="libpng"),
        cmake("find_library(P png REQUIRED)", "-DP:FILEPATH=$SRC_DIR/libpng.a"),
        cmake("set(P own)\nfind_library(P png REQUIRED)"),
        cmake("find_library(P NAMES png spng REQUIRED)"),
        cmake("find_library(P png HINTS ${PROJECT_SOURCE_DIR}/lib REQUIRED)"),
        cmake("find_library(P png PATHS ${VENDOR} NO_DEFAULT_PATH REQUIRED)"),
        cmake("find_path(P ${HEADER} REQUIRED)"),
        cmake(
            "find_library(P png)\nif(NOT P)\nfind_library(P spng)\nendif()\n"
            "if(NOT P)\nmessage(FATAL_ERROR no)\nendif()"
        ),
        cmake("find_package(PNG)", "-DCMAKE_DISABLE_FIND_PACKAGE_PNG=ON"),
        cmake("cmake_minimum_required(VERSION 2.8...3.20)", needs="cmake"),
        cmake("cmake_minimum_required(VERSION 2.8)", needs="cmake<4"),
        cmake("cmake_minimum_required(VERSION 2.8)", "-DCMAKE_POLICY_VERSION_MINIMUM=3.5", "cmake"),
        autoconf("if test x$a = xyes; then\nPKG_CHECK_MODULES([P], [libpng])\nfi"),
        autoconf("AS_IF([test x$a = xyes], [PKG_CHECK_MODULES([P], [libpng])])"),
        autoconf("dnl AC_PROG_CXX\nAC_CHECK_LIB([m], [f], [], [AC_MSG_ERROR([no])])"),
        meson("dependency('libpng', required: get_option('png'))"),
        meson("dependency('libpng', fallback: ['png', 'dep'])\n# dependency('libpng')"),
        meson("if host_machine.system() == 'darwin'\ndependency('libpng')\nendif"),
        pyproject(
            ["wheel", "setuptools_scm[toml]", "cython; python_version < '3'"], "setuptools-scm"
        ),
        (
            {"Cargo.toml": CRATE + "tls = {optional = true}", "Cargo.lock": LOCK.format("")},
            CARGO,
            "",
        ),
        (
            {"Cargo.toml": CRATE + 'tls = "1"', "Cargo.lock": LOCK.format(', "openssl-src"')},
            CARGO,
            "make",
        ),
        ({"Cargo.toml": CRATE}, CARGO + "--features fast,tls/a", ""),
        (
            {"Cargo.toml": "[workspace]"},
            "cargo install --path cli; cd cli; cargo install --path .",
            "",
        ),
    ],
}


def found(folder, files, script, needs):
    listed = "".join(f"    - {name}\n" for name in needs.split())
    meta = "package: {name: beam, version: '1'}\n"
    meta += f"requirements:\n  build:\n    - {C}\n  host:\n{listed}"
    write(feedstock(folder, script, meta, {"linux": variant()}) / "upstream", files)
    return check(folder, "recipe", "--source=upstream", "--select", RULES)


@pytest.mark.parametrize(
    ("expected", "case"), [(said, case) for said, cases in FOUND.items() for case in cases], ids=str
)
def test_conda(tmp_path, expected, case):
    report = found(tmp_path, *case)
    assert report["errors"] == []
    assert [f"{f['severity']} {f['rule']}" for f in report["findings"]] == [expected] * bool(
        expected
    )


def test_a_requirement_that_no_known_package_supplies_is_undecided(tmp_path):
    [doubt] = found(tmp_path, *cmake("find_package(Obscure REQUIRED)"))["undecided"]
    assert "requires Obscure" in doubt["reason"]


@pytest.mark.parametrize(
    ("directive", "expected"),
    [
        ('depends_on("libpng", when="+png")', []),
        ('depends_on("libpng", when="~png")', [("undeclared-requirement", ["beam@1.0 +png"])]),
        ('depends_on("libpng@1.2:")', [("upstream-bound", ["beam@1.0 +png"])]),
        ('depends_on("libpng@1.2:"), depends_on("libpng@1.6:", when="+png")', []),
    ],
)
def test_spack_for_each_value_of_a_variant(tmp_path, directive, expected):
    body = 'return [self.define_from_variant("WITH_PNG", "png")]'
    recipe = package(body=body, directives=f'variant("png", default=False), {directive}')
    top = "project(beam C)\n" + OPTIONAL.format("ON").replace("PNG R", "PNG 1.6 R")
    write(tmp_path, {"beam/package.py": recipe, "upstream/CMakeLists.txt": top})
    report = check(tmp_path, "beam", "--source=upstream", "--select", RULES)
    assert [(each["rule"], each["variants"]) for each in report["findings"]] == expected


@pytest.mark.parametrize("seed", range(3))
def test_any_build_file_is_read_or_refused_by_name(tmp_path, seed):
    chance, cases = random.Random(seed), [case for each in FOUND.values() for case in each]
    for number in range(40):
        files, script, needs = chance.choice(cases)
        path = chance.choice(list(files))
        text = list(files[path])
        for _ in range(chance.randrange(1, 5)):
            start = chance.randrange(len(text) + 1)
            text[start : start + chance.randrange(6)] = chance.choice("()[]{}'\"$#,=\n ")
        report = found(tmp_path / str(number), files | {path: "".join(text)}, script, needs)
        assert all(each["path"].endswith(path) for each in report["errors"]), report["errors"]
