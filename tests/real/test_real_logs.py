"""Logs that the real tools and linkers write for toy projects, traced to the recipe line."""

import os
import subprocess

import pytest

from tests.helpers import check, write

META = """
    package: {name: beam, version: "1.0"}
    requirements:
      build:
        - {{ compiler('c') }}
        - autoconf
        - automake
        - libtool
      host:
        - gauge
        - cuda-driver-dev
"""
SOURCES = {
    "beam.c": "int cuInit(unsigned);\nint main(void) { return cuInit(0); }\n",
    "CMakeLists.txt": """
        cmake_minimum_required(VERSION 3.16)
        project(beam C)
        option(WITH_CUDA "" OFF)
        option(WITH_GAUGE "" OFF)
        option(WITH_DIAL "" OFF)
        add_executable(beam beam.c)
        target_link_libraries(beam ${EXTRA})
        if(WITH_GAUGE)
          find_library(GAUGE_LIBRARY gauge)
          target_link_libraries(beam ${GAUGE_LIBRARY})
        endif()
        if(WITH_DIAL)
          set(WITH_DIAL OFF CACHE BOOL "" FORCE)
        endif()
    """,
    "configure.ac": """
        AC_INIT([beam], [1.0])
        AM_INIT_AUTOMAKE([foreign])
        AC_PROG_CC
        LT_INIT
        AC_CHECK_LIB([absent], [absent_init])
        AC_CHECK_FUNCS([absent_function])
        AC_ARG_WITH([gauge])
        AC_ARG_WITH([dial], [], [dial_LDFLAGS=-L$withval dial_LIBS=-ldial])
        AC_SUBST([dial_LDFLAGS])
        AC_SUBST([dial_LIBS])
        have_gauge=no
        AS_IF([test -n "$with_gauge"], [AC_CHECK_LIB([gauge], [gauge_init], [have_gauge=yes])])
        AC_CONFIG_FILES([Makefile])
        AC_OUTPUT
        echo "Gauge support: $have_gauge"
    """,
    "Makefile.am": """
        lib_LTLIBRARIES = libbeam.la
        libbeam_la_SOURCES = beam.c
        libbeam_la_LIBADD = $(dial_LIBS)
    """,
    "meson.build": """
        project('beam', 'c')
        if get_option('gauge')
          dependency('gauge', required: false)
        endif
        executable('beam', 'beam.c')
    """,
    "meson.options": """
        option('gauge', type: 'boolean', value: false)
        option('cuda', type: 'feature')
    """,
}
LINKERS = ["bfd", "gold", "lld", "mold"]


@pytest.fixture(scope="module")
def tools(conda_env):
    packages = "autoconf automake binutils cmake libtool lld make meson mold ninja"
    return conda_env(*packages.split())


@pytest.fixture
def build(tools, tmp_path):
    """Run the script as the builder would, and return what a check of the given log finds."""

    def build(script, log="build.log", *args):
        write(tmp_path / "src", SOURCES)
        recipe = {"recipe/meta.yaml": META, "recipe/build.sh": script}
        write(tmp_path, recipe | {".ci_support/linux_64_.yaml": "target_platform: [linux-64]\n"})
        path = f"{tools}/bin:{os.environ['PATH']}"
        with open(tmp_path / "build.log", "wb") as file:
            subprocess.run(
                ["bash", "-ex", tmp_path / "recipe/build.sh"],
                cwd=tmp_path / "src",
                env={"PATH": path, "CLICOLOR_FORCE": "1", "PREFIX": str(tmp_path / "host")},
                stdout=file,
                stderr=subprocess.STDOUT,
            )
        report = check(tmp_path, "recipe", "--log", log, *args)
        assert report["errors"] == []
        static = {f["message"] for f in check(tmp_path, "recipe")["findings"]}
        return [f for f in report["findings"] if f["message"] not in static]

    return build


def places(findings):
    assert all(f["path"] == "recipe/build.sh" for f in findings), findings
    return [(f["rule"], f["line"]) for f in findings]


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
@pytest.mark.parametrize("linker", LINKERS)
@pytest.mark.parametrize(
    ("extra", "expected", "fix"),
    [
        ("-lgauge", ("cannot-find-library", 3), "libgauge"),
        ("", ("undefined-reference", 2), "-lcuda"),
    ],
)
def test_each_linker_under_cmake(build, generator, linker, extra, expected, fix):
    findings = build(
        f"cmake -B b -G '{generator}' -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld={linker} \\\n"
        f" -DWITH_CUDA=ON \\\n -DEXTRA={extra} .\ncmake --build b\n"
    )
    assert places(findings) == [expected]
    assert " beam " in findings[0]["message"]
    assert fix in findings[0]["fix"]


def test_cmake_notfound_and_unused(build):
    findings = build("cmake -B b \\\n -DWITH_GAUGE=ON \\\n -DWITH_CUDAA=ON .\n")
    assert places(findings) == [("cmake-notfound", 2), ("unused-option", 3)]


def test_cmake_cache(build):
    findings = build(
        "cmake -B b \\\n -DWITH_GAUGE=ON \\\n -DWITH_DIAL=ON .\n", "src/b/CMakeCache.txt"
    )
    assert places(findings) == [("cmake-notfound", 2), ("feature-turned-off", 3)]


@pytest.mark.parametrize("log", ["build.log", "src/config.log"])
def test_configure(build, log):
    findings = build("autoreconf -i\n./configure \\\n --with-gauge \\\n --enable-dial\n", log)
    assert places(findings) == [("feature-turned-off", 3), ("unknown-option", 4)]


def test_configures_failed_probes_are_no_faults(build):
    assert build("autoreconf -i\n./configure --without-gauge\nmake\ncat config.log\n") == []


def test_a_requirement_that_configure_went_without(build):
    [finding] = build("autoreconf -i\n./configure\nmake\n")
    assert (finding["rule"], finding["path"]) == ("dependency-not-found", "recipe/meta.yaml")
    assert "Gauge support: no" in finding["message"]


def test_a_probe_that_stops_configure(build):
    findings = build("autoreconf -i\n./configure \\\n LIBS=-lgauge\n", "src/config.log")
    assert places(findings) == [("cannot-find-library", 3)]


@pytest.mark.parametrize("verbose", ["V=0", "V=1"])
def test_libtool_link_and_the_makefile_behind_it(build, verbose):
    script = f"autoreconf -i\n./configure \\\n --with-dial=/opt/dial\nmake {verbose}\n"
    findings = build(script, "build.log", "--source", "src")
    assert places(findings) == [("cannot-find-library", 3), ("ldflags-not-linked", 3)]
    assert "libbeam.la" in findings[0]["message"]


def test_the_generated_configure_agrees_with_the_source_reader(build):
    script = "autoreconf -i\n./configure --with-pic --without-gauge \\\n --with-gaueg\n"
    [finding] = build(script, "build.log", "--source", "src")
    assert places([finding]) == [("unknown-option", 3)]
    assert "--with-gauge?" in finding["message"]


@pytest.mark.parametrize("log", ["build.log", "src/b/meson-logs/meson-log.txt"])
def test_meson_unknown_option(build, log):
    assert places(build("meson setup b \\\n -Dguage=true\n", log)) == [("unknown-option", 2)]


def test_meson_feature_and_link(build):
    findings = build("meson setup b \\\n -Dgauge=true \\\n -Dcuda=enabled\nninja -C b\n")
    assert places(findings) == [("feature-turned-off", 2), ("undefined-reference", 3)]
