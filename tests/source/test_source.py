"""Flags held against the options that a toy upstream declares."""

import io
import shutil
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.model.flags import Tool
from recipelint.readers.source import read_source, tree
from tests.helpers import check, write

RULES = ("unknown-option", "wrong-case-option", "ldflags-not-linked")
AUTOCONF = {
    "configure.ac": """
        AC_INIT([beam], [1.0])
        AM_INIT_AUTOMAKE
        AC_ARG_WITH([wrapper-dl-type], [AS_HELP_STRING([--enable-wrapper-dl-type], [misleading])])
        AC_ARG_ENABLE(fast_math, [go fast])
        dnl AC_ARG_ENABLE([retired])
        BEAM_PACKAGE([gauge])
        test "$enable_secret" = yes && echo hush
    """,
    "m4/package.m4": """
        AC_DEFUN([BEAM_FOLDER], [AC_ARG_WITH([$1-$2])])
        AC_DEFUN([BEAM_PACKAGE], [AC_ARG_WITH([$1]) BEAM_FOLDER([$1], [libdir])])
    """,
}
GENERATED = {"configure": "#!/bin/sh\nac_user_opts='\nenable_shared\nwith_gauge_libdir\n'\n"}
CMAKE = {
    "CMakeLists.txt": """
        project(Beam C)
        option(Beam_ENABLE_OPENMP "threads" OFF)
        SET(BEAM_PRECISION double CACHE STRING "a ) in a string")
        # option(BEAM_RETIRED "" OFF)
        #[[ option(BEAM_BRACKETED "" OFF) ]]
        if(BEAM_UNDECLARED)
          message(STATUS "try BEAM_ADVERTISED")
        endif()
        function(beam_backend name)
          set(full ${PROJECT_NAME}_BACKEND_${name})
          option(${full} "" OFF)
        endfunction()
        beam_backend(CUDA)
        foreach(codec ZSTD LZ4)
          option(WITH_${codec} "" OFF)
        endforeach()
        file(GLOB tools tools/*)
        foreach(tool ${tools})
          option(BUILD_TOOL_${tool} "" ON)
        endforeach()
        find_package(HDF5)
        include(CTest)
    """,
    "config.h.in": "#cmakedefine BEAM_TRACE\n",
}
MESON = {
    "meson.build": "project('beam', 'c')\n",
    "meson.options": "option('python', type: 'feature')\n# option('retired')\n",
    "subprojects/zed/meson_options.txt": "option(\n  'tests', type: 'boolean')\n",
}


def lint(folder, upstream, script, source="up", meta=""):
    write(folder / "up", upstream)
    write(
        folder,
        {
            "recipe/meta.yaml": 'package: {name: beam, version: "1.0"}\n' + meta,
            "recipe/build.sh": script,
            ".ci_support/linux_64_.yaml": "target_platform: [linux-64]\n",
        },
    )
    return check(folder, "recipe", "--source", source)


def said(report):
    assert report["errors"] == []
    found = [f"{f['severity']} {f['message']}" for f in report["findings"] if f["rule"] in RULES]
    doubts = [f"undecided {u['reason']}" for u in report["undecided"] if u["rule"] in RULES]
    return found + doubts


def assert_said(report, expected):
    """`expected` is empty, or a severity and a word of the one message."""
    messages = said(report)
    assert len(messages) == bool(expected), messages
    for message in messages:
        level, word = expected.split()
        assert message.startswith(level)
        assert word in message


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("--with-wrapper-dl-type=none --disable-fast-math --enable-fast_math", ""),
        ("--with-gauge --with-gauge-libdir=/x --enable-secret --prefix=/x CC=cc", ""),
        ("--disable-dependency-tracking --disable-option-checking", ""),
        ("--enable-wrapper-dl-type=none", "warning --with-wrapper-dl-type?"),
        ("--without-fast-math", "warning --disable-fast-math?"),
        ("--with-gauge-libdri=/x", "warning --with-gauge-libdir?"),
        ("--enable-retired", "warning --enable-retired"),
        ("--disable-retired", "note --disable-retired"),
        ("--enable-shared", "note --enable-shared"),
        ("--with-Gauge", "error --with-gauge"),
        ("$(./probe && echo x) --with-$(name)", ""),
    ],
)
def test_configure_ac(tmp_path, flag, expected):
    assert_said(lint(tmp_path, AUTOCONF, f"./configure {flag}"), expected)


@pytest.mark.parametrize(
    ("more", "flag", "expected"),
    [
        ("AC_CONFIG_SUBDIRS([vendor/zed])", "--enable-zed", "undecided vendor/zed"),
        ("AX_BOOST_BASE([1.70])", "--with-boost", "undecided AX_BOOST_BASE"),
        ("AC_ARG_WITH(m4_tolower([X]))", "--with-other", "undecided computes"),
        ("AC_ARG_WITH(m4_tolower([X]))", "--enable-other", "warning --enable-other"),
        ("AC_CONFIG_SUBDIRS([vendor])", "--enable-wrapper-dl-type", "warning --with-wrapper"),
        ("m4_foreach_w([f], [ant bee], [AC_ARG_ENABLE(f)])", "--enable-ant --enable-bee", ""),
        ("m4_foreach([f], [[ant], [bee]], [BEAM_PACKAGE(f)])", "--with-bee-libdir=/x", ""),
        ("m4_foreach([f], [[ant], [bee]], [BEAM_PACKAGE(f)])", "--with-wasp", "warning wasp"),
        ("m4_for([n], 1, 3, 1, [AC_ARG_WITH(v-n)])", "--with-v-2", "undecided computes"),
        ("m4_define([NAME], [ant]) AC_ARG_WITH(NAME-dir)", "--with-ant-dir=/x", ""),
        ("AC_DEFUN([my_option], [AC_ARG_WITH([$1])]) my_option([ant])", "--with-ant", ""),
        ("m4_map_args([BEAM_PACKAGE], [ant])", "--with-ant", "undecided computes"),
        ("LT_INIT", "--enable-shared --with-pic", ""),
    ],
)
def test_configure_ac_with_parts_unknown(tmp_path, more, flag, expected):
    upstream = AUTOCONF | {"configure.ac": f"{AUTOCONF['configure.ac']}    {more}\n"}
    assert_said(lint(tmp_path, upstream, f"./configure {flag}"), expected)


def test_generated_configure(tmp_path):
    script = "./configure --enable-shared --with-gauge-libdir=/x --with-gauge-libdri=/x"
    assert_said(lint(tmp_path, GENERATED, script), "warning --with-gauge-libdir?")


@pytest.mark.parametrize("upstream", [{"configure": "#!/bin/sh\necho by hand\n"}, CMAKE])
def test_a_configure_that_cannot_be_read_is_undecided(tmp_path, upstream):
    assert_said(lint(tmp_path, upstream, "./configure --with-x"), "undecided configure")


def test_the_wrong_source_is_not_held_against_the_recipe(tmp_path):
    script = "./configure --with-one --with-two --with-three --with-four"
    assert_said(lint(tmp_path, AUTOCONF, script), "undecided source?")


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("-DBeam_ENABLE_OPENMP=ON -DBEAM_PRECISION:STRING=single -DBEAM_UNDECLARED=1", ""),
        ("-DBeam_BACKEND_CUDA=ON -DWITH_LZ4=ON -DBEAM_TRACE=ON", ""),
        ("-DCMAKE_BUILD_TYPE=Release -DBUILD_TESTING=OFF -DHDF5_ROOT=/x", ""),
        ("-DBeam_ENABLE_OpenMP=ON", "error -DBeam_ENABLE_OPENMP"),
        ("-DBeam_BACKEND_CUDAA=ON", "warning -DBeam_BACKEND_CUDA?"),
        ("-DWITH_BROTLI=ON", "warning -DWITH_BROTLI"),
        ("-DBEAM_RETIRED=ON", "warning -DBEAM_RETIRED"),
        ("-DBEAM_BRACKETED=ON", "warning -DBEAM_BRACKETED"),
        ("-DBEAM_ADVERTISED=ON", "warning -DBEAM_ADVERTISED"),
        ("-DBUILD_TOOL_plot=ON", "undecided BUILD_TOOL_*"),
        ("-DZLIB_ROOT=/x", "undecided dependency"),
    ],
)
def test_cmake(tmp_path, flag, expected):
    assert_said(lint(tmp_path, CMAKE, f"cmake $CMAKE_ARGS {flag} ."), expected)


@pytest.mark.parametrize(
    "more",
    [
        {"CMakeLists.txt": "add_subdirectory(vendor/zed)\n"},
        {"CMakeLists.txt": "FetchContent_MakeAvailable(zed)\n"},
        {"CMakeLists.txt": "include(zed)\n"},
        {".gitmodules": '[submodule "zed"]\n\tpath = vendor/zed\n'},
        {"third_party/zed-1.0.tar.gz": "packed"},
    ],
)
def test_cmake_with_a_subproject_that_is_not_there(tmp_path, more):
    assert_said(lint(tmp_path, CMAKE | more, "cmake $CMAKE_ARGS -DFAST=ON ."), "undecided zed")


@pytest.mark.parametrize(
    ("flag", "expected"),
    [
        ("-Dpython=enabled -Db_lto=true -Dc_args=-O2 -Dzed:tests=false -Dzed:werror=false", ""),
        ("-Dpyhton=enabled", "error -Dpython?"),
        ("-Dretired=false", "error -Dretired"),
        ("-Dzed:test=false", "error -Dzed:tests?"),
        ("-Dother:tests=false", "undecided other"),
    ],
)
def test_meson(tmp_path, flag, expected):
    assert_said(lint(tmp_path, MESON, f"meson setup build $MESON_ARGS {flag}"), expected)


def test_an_option_that_a_patch_adds(tmp_path):
    write(tmp_path, {"recipe/add.patch": '+option(BEAM_NEW "" OFF)\n'})
    meta = "source: {url: https://example.org/beam.tar.gz, patches: [add.patch]}\n"
    assert said(lint(tmp_path, CMAKE, "cmake $CMAKE_ARGS -DBEAM_NEW=ON .", meta=meta)) == []


def test_a_spack_flag_is_judged_only_for_the_sources_version(tmp_path):
    recipe = """
        from spack.package import *

        class Beam(AutotoolsPackage):
            version("2.0")
            version("1.0")

            def configure_args(self):
                if self.spec.satisfies("@2:"):
                    return ["--enable-novel"]
                return ["--enable-retired"]
    """
    write(tmp_path, {"beam/package.py": recipe})
    write(tmp_path / "up", AUTOCONF)
    assert_said(check(tmp_path, "beam", "--source", "up"), "warning --enable-retired")
    write(tmp_path / "up", {"configure.ac": "AC_INIT([beam], m4_esyscmd([./version]))\n"})
    assert [s.split()[0] for s in said(check(tmp_path, "beam", "--source", "up"))] == [
        "undecided"
    ] * 2


CHECK_GPU = {
    "configure.ac": """
        AC_DEFUN([CHECK_GPU], [AC_ARG_WITH([gpu]) AC_ARG_WITH([gpu-libdir]) $1_LIBS=-lgpu])
        CHECK_GPU([cache])
        AC_SUBST([cache_LDFLAGS])
    """
}
LIBADD = "libc_la_LIBADD = libcore.la \\\n\t$(cache_LIBS)\n"


@pytest.mark.parametrize(
    ("makefile", "flag", "fires"),
    [
        (LIBADD, "--with-gpu", True),
        (LIBADD, "--without-gpu", False),
        (LIBADD, "", False),
        ("libs = @cache_LIBS@\ntool_LDADD = $(libs)\n", "--with-gpu", True),
        (LIBADD + "libc_la_LDFLAGS = $(cache_LDFLAGS)\n", "--with-gpu", False),
        (LIBADD + "libc_la_LIBADD += $(cache_LDFLAGS)\n", "--with-gpu", False),
        (LIBADD + "AM_LDFLAGS = ${cache_LDFLAGS}\n", "--with-gpu", False),
        (LIBADD + "AM_LDFLAGS = $(cache_LDFLAGS)\nlibc_la_LDFLAGS = -module\n", "--with-gpu", True),
        (LIBADD + "other_LDFLAGS = $(cache_LDFLAGS)\n", "--with-gpu", True),
        (LIBADD + "include $(top_srcdir)/flags.am\n", "--with-gpu", False),
        (LIBADD + "include $(top_srcdir)/empty.am\n", "--with-gpu", True),
        (LIBADD + "include absent.am\n", "--with-gpu", False),
        ("libc_la_LDFLAGS = -module $(cache_LIBS)\n", "--with-gpu", True),
        ("libc_la_LDFLAGS = $(cache_LIBS)\nlibc_la_LIBADD = $(cache_LDFLAGS)", "--with-gpu", False),
        ("LIBS += $(cache_LIBS)\n", "--with-gpu", True),
        ("LIBS += $(cache_LIBS)\nAM_LDFLAGS = $(cache_LDFLAGS)\n", "--with-gpu", False),
        ("libc_la_LIBADD = $(other_LIBS)\n", "--with-gpu", False),
    ],
)
def test_makefile_am(tmp_path, makefile, flag, fires):
    files = {
        "src/Makefile.am": makefile,
        "flags.am": "AM_LDFLAGS = $(cache_LDFLAGS)",
        "empty.am": "",
    }
    report = lint(tmp_path, CHECK_GPU | files, f"./configure {flag}")
    assert_said(report, "warning cache_LDFLAGS" if fires else "")


@pytest.mark.parametrize(
    ("prefix", "value", "fires"),
    [("cache", "-L$with_gpu/lib", True), ("cache_gpu", "-L/x", True), ("cache", "-L/x", False)],
)
def test_the_option_behind_variables_that_no_macro_sets(tmp_path, prefix, value, fires):
    files = {
        "configure.ac": f"AC_ARG_WITH(gpu)\n{prefix}_LDFLAGS={value}\nAC_SUBST({prefix}_LDFLAGS)",
        "Makefile.am": f"tool_LDADD = $({prefix}_LIBS)",
    }
    assert_said(lint(tmp_path, files, "./configure --with-gpu"), "warning _LDFLAGS" * fires)


def test_a_help_text_declares_nothing_and_a_prefix_is_a_near_miss(tmp_path):
    upstream = {"CMakeLists.txt": 'option(BEAM_USE_MPI "Replaces USE_MPI" ON)'}
    assert_said(lint(tmp_path, upstream, "cmake -DUSE_MPI=ON ."), "warning -DBEAM_USE_MPI?")


@pytest.mark.parametrize("kind", ["gztar", "bztar", "xztar", "tar", "zip"])
def test_archives(tmp_path, kind):
    write(tmp_path / "beam-1.0", AUTOCONF)
    archive = shutil.make_archive(tmp_path / "my source", kind, tmp_path, "beam-1.0")
    report = lint(tmp_path, {}, "./configure --enable-wrapper-dl-type", archive)
    assert_said(report, "warning --with-wrapper-dl-type?")
    [evidence] = next(f for f in report["findings"] if f["rule"] == RULES[0])["related"]
    assert evidence["path"].endswith("/beam-1.0/configure.ac")
    assert evidence["line"] == 3


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.rstrip().encode(),
        lambda text: (text + "# café").encode("latin-1"),
    ],
)
@pytest.mark.parametrize(
    ("upstream", "script"),
    [
        (AUTOCONF, "./configure --with-gauge-libdir=/x --with-gauge-libdri=/x"),
        (GENERATED, "./configure --enable-shared --with-gauge-libdri=/x"),
        (CHECK_GPU | {"Makefile.am": LIBADD}, "./configure --with-gpu"),
        (CMAKE, "cmake -DBEAM_TRACE=ON -DBeam_BACKEND_CUDA=ON -DBeam_ENABLE_OpenMP=ON ."),
        (MESON, "meson setup b -Dzed:tests=true -Dpyhton=enabled"),
    ],
)
def test_files_as_people_save_them(tmp_path, saved, upstream, script):
    def outcome(report):
        [finding] = (finding for finding in report["findings"] if finding["rule"] in RULES)
        return finding["message"], [evidence["line"] for evidence in finding["related"]]

    clean = lint(tmp_path, upstream, script)
    write(tmp_path / "my söurce", {n: saved((tmp_path / "up" / n).read_text()) for n in upstream})
    assert outcome(lint(tmp_path, {}, script, "my söurce")) == outcome(clean)


def tarball(name, size=1):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w:gz") as tar:
        member = tarfile.TarInfo(name)
        member.size = size
        tar.addfile(member, io.BytesIO(bytes(size)))
    return data.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"words", "not a readable archive"),
        (tarball("a/configure", 100_000)[:-40], "not a readable archive"),
        (tarball("../configure.ac"), "points out of the archive"),
        (tarball("a/" * 3000), "limit"),
    ],
)
def test_a_bad_archive_is_named(tmp_path, content, cause):
    write(tmp_path, {"s.tar.gz": content} if content else {})
    [error] = lint(tmp_path, {}, "./configure", "s.tar.gz")["errors"]
    assert (error["path"], cause in error["message"]) == ("s.tar.gz", True)


@pytest.mark.parametrize("limit", ["MAX_BUILD_TEXT_BYTES", "MAX_SOURCE_FILES", "MAX_STEPS"])
def test_a_source_past_a_limit_is_refused_by_name(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(tree, limit, 1)
    [error] = lint(tmp_path, AUTOCONF, "./configure")["errors"]
    assert "limit" in error["message"]


def test_a_link_out_of_the_source_is_not_followed(tmp_path):
    write(tmp_path, {"elsewhere.m4": "AC_ARG_WITH([outside])", "up/README": ""})
    (tmp_path / "up/link.m4").symlink_to(tmp_path / "elsewhere.m4")
    (tmp_path / "up/loop").symlink_to(tmp_path / "up")
    assert_said(lint(tmp_path, AUTOCONF, "./configure --with-outside"), "warning --with-outside")


PIECES = [
    *("\n", " ", "(", ")", "[", "]", ",", '"', "'", "#", "\\", "$1", "${x}", "${", "}", "x", "\0"),
    *("AC_DEFUN([F_G],[", "F_G(", "AC_ARG_WITH(", "AC_SUBST(x_LDFLAGS)", "dnl ", "include "),
    *(
        "function(f x)",
        "endfunction()",
        "f(",
        "option(",
        "set(x ",
        "foreach(x ",
        "IN LISTS ",
        "if(",
    ),
    *("list(APPEND ", "string(TOUPPER ", "add_subdirectory(", "a_LDADD = ", "$(x_LIBS)", "[[", "="),
]


@given(st.lists(st.sampled_from(PIECES), max_size=50).map("".join))
def test_any_text_is_read(tmp_path_factory, text):
    folder = tmp_path_factory.getbasetemp() / "arbitrary"
    names = ("configure.ac", "Makefile.am", "CMakeLists.txt", "meson.build", "meson.options")
    source = read_source(str(write(folder, dict.fromkeys(names, text.encode()))), set(Tool))
    assert set(source.declared) == set(Tool)
