"""From a few lines of a log to a finding, with and without a recipe."""

import gzip
import io
import sys

import pytest

from tests.helpers import check, rules_of, run, write

META = """
    package: {name: beam, version: "1.0"}
    requirements:
      host:
        - zlib
      build:
        - {{ compiler('c') }}
"""
LINK = "libtool: link: gcc -shared a.o -L/opt/lib -lcuda -o .libs/libbeam.so.1\n"
NO_CUDA = "/usr/bin/ld: cannot find -lcuda: No such file or directory\n"
NOTFOUND = """CMake Error: The following variables are used in this project, but they are set to NOTFOUND.
Please set them or make sure they are set and tested correctly in the CMake files:
{}
    linked by target "beam" in directory /src
"""  # noqa: E501
UNUSED = "CMake Warning:\n  Manually-specified variables were not used by the project:\n\n{}\n\n"
ASKED = "+ ./configure --with-cuda\n"
CMAKE = "+ cmake -DUSE_CUDA=ON\n-- The C compiler identification is GNU 12.2.0\n"
PROBE = "configure:10: checking for cuInit in -lcuda\nconfigure:20: gcc -o conftest conftest.c\n"


def lint(folder, log, script=None, *args, variants=("linux_64_",), meta=META):
    """Only what the log adds: the recipe's own findings are other tests' business."""
    (folder / "build.log").write_bytes(log if isinstance(log, bytes) else log.encode())
    if script is not None:
        write(folder, {"recipe/meta.yaml": meta, "recipe/build.sh": script})
        for name in variants:
            write(
                folder, {f".ci_support/{name}.yaml": f"target_platform: [linux-64]\nmpi: [{name}]"}
            )
    report = check(folder, "--log", "build.log", *args)
    report["findings"] = [f for f in report["findings"] if f["rule"] != "flag-without-dependency"]
    return report


def only(report):
    assert report["errors"] == []
    [finding] = report["findings"]
    return finding


@pytest.mark.parametrize(
    ("log", "named"),
    [
        (NO_CUDA, "-lcuda"),
        ("x86_64-conda-linux-gnu-ld: cannot find -lz\n", "-lz"),
        ("/usr/bin/ld.gold: error: cannot find -lstdc++\n", "-lstdc++"),
        ("/usr/bin/ld.gold: error: cannot find libq.so.1\n", "-l:libq.so.1"),
        ("ld.lld: error: unable to find library -lnvidia-ml\n", "-lnvidia-ml"),
        ("mold: fatal: library not found: cuda\n", "-lcuda"),
        ("ld.gold: error: cannot find -lz\na.o: error: undefined reference to 'z'\n", "-lz"),
        ("ld: cannot find /opt/libq.so: No such file or directory\n", "find /opt/libq.so"),
        ("ld.lld: error: cannot open /opt/libq.a: No such file or directory\n", "/opt/libq.a"),
        (LINK + NO_CUDA, "for .libs/libbeam.so.1"),
        ("  CCLD     libbeam.la\n" + NO_CUDA, "for libbeam.la"),
        ("FAILED: [code=1] lib/libbeam.so \n" + NO_CUDA, "for lib/libbeam.so"),
        ("  CCLD other\n" + NO_CUDA + "make[2]: *** [Makefile:9: mca.la] Error 1\n", "for mca.la"),
        (NO_CUDA + "make: *** [beam] Error 1\n", "for beam"),
        (PROBE + NO_CUDA + "configure:21: $? = 1\nconfigure:30: error: no CUDA\n", "test program"),
    ],
)
def test_missing_library(tmp_path, log, named):
    finding = only(lint(tmp_path, log))
    assert (finding["rule"], finding["path"]) == ("cannot-find-library", "build.log")
    assert named in finding["message"]


@pytest.mark.parametrize(
    ("log", "fix"),
    [
        ("a.c:(.text+0xf): undefined reference to `cuInit'\n", "-lcuda"),
        ("a.o:a.c:function main: error: undefined reference to 'cudaMalloc'\n", "-lcudart"),
        ("ld.lld: error: undefined symbol: nvmlInit_v2\n>>> referenced by a.c\n", "-lnvidia-ml"),
        ("mold: error: liby.so: --no-allow-shlib-undefined: undefined symbol: cuInit\n", "-lcuda"),
        (LINK + "a.c:(.text+0xf): undefined reference to `cuInit'\n", "after the objects"),
        ("b.cc:(.text+0xf): undefined reference to `n::f(int, char*)'\n", "Add the library"),
        (
            "ld: a.o: undefined reference to symbol 'zed@@V1'\n"
            "ld: /opt/libzed.so.2: error adding symbols: DSO missing from command line\n",
            "-lzed",
        ),
        (
            "ld: warning: libcuda.so.1, needed by libx.so, not found (try using -rpath)\n"
            "ld: libx.so: undefined reference to `cuInit'\n",
            "--allow-shlib-undefined",
        ),
    ],
)
def test_undefined_reference(tmp_path, log, fix):
    finding = only(lint(tmp_path, log))
    assert finding["rule"] == "undefined-reference"
    assert fix in finding["fix"]


@pytest.mark.parametrize(
    "log",
    [
        "",
        PROBE + NO_CUDA + "configure:21: $? = 1\nconfigure:22: result: no\n",
        "conftest.c:(.text+0x5): undefined reference to `shl_load'\n",
        "cc a.o -o cmTC_1a2b -lpthreads\nld: cannot find -lpthreads\n",
        "Command line: `cc /b/meson-private/t/testfile.c -o /b/meson-private/t/o.exe`\n" + NO_CUDA,
        NO_CUDA + "make: [Makefile:3: optional] Error 1 (ignored)\n",
        "a.c:(.text+0xf): warning: undefined reference to `zed'\n",
        "ld: warning: libz.so.1, needed by libx.so, not found (try using -rpath)\n",
        UNUSED.format("    CMAKE_FIND_ROOT_PATH_MODE_PROGRAM"),
        "configure: WARNING: unrecognized options: --disable-dependency-tracking\n",
        "+ ./configure --with-x\nchecking for x.h... no\nchecking for x/x.h... yes\n",
        "+ ./configure --with-cuda\nchecking for cuda.h... no\n  CUDA support: yes\n",
        "+ ./configure --without-cuda\nchecking for gcc... gcc\n  CUDA support: no\n",
        "+ ./configure --with-cuda=auto\nchecking for gcc... gcc\n  CUDA support: no\n",
        "+ ./configure --with-hwloc=internal\nchecking for hwloc... no\n",
        "+ ./configure --with-cuda\nchecking whether cuda is broken... no\n",
        "+ ./configure --with-cuda\nchecking for cuda_runtime.h... no\n",
        ASKED + "checking for cudaMalloc in -lcudart... yes\nchecking for f in -lcublas... no\n",
        ASKED + "configure: WARNING: NCCL not found, disabling CUDA collectives\n",
        ASKED + "configure: WARNING: CUDA not found in /usr, trying /opt\n",
        ASKED + "checking for cuda.h... no\n  CUDA: bundled\n",
        ASKED + "checking for cuda.h... no\nchecking if have cuda support... yes\n",
        CMAKE + "-- CUDA support: ON\n-- CUDA examples: OFF\n",
        CMAKE + "-- Configuring done\nCUDA: no\n",
        "+ ./configure --enable-mt\nchecking for mt... no\n",
        "+ ./configure --enable-shared\nchecking whether to build static libraries... no\n",
        "+ echo ./configure --with-cuda\nchecking for gcc... gcc\n  CUDA support: no\n",
        "+ cmake -DUSE_MPI=ON\n-- Could NOT find MPI (missing: X)\n-- Found MPI: TRUE\n",
        "+ cmake -DUSE_MPI=ON\n-- Could NOT find Doxygen\n",
        "# This is the CMakeCache file.\nUSE_MPI:BOOL=ON\nCMAKE_DLLTOOL:FILEPATH=X-NOTFOUND\n",
        "# This is the CMakeCache file.\nUSE_MPI:BOOL=ON\nMPI_C_LIBRARY:FILEPATH=/lib/libmpi.so\n"
        "MPI_CXX_LIBRARY:FILEPATH=MPI_CXX_LIBRARY-NOTFOUND\n",
    ],
)
def test_quiet(tmp_path, log):
    assert rules_of(lint(tmp_path, log)) == []


@pytest.mark.parametrize(
    ("log", "severity"),
    [
        ("+ ./configure --with-cuda=/x\nconfig.status: done\n\nCUDA support: no\n", "error"),
        ("+ ./configure --with-cuda\nchecking if have cuda support... no\n", "error"),
        ("+ ./configure --enable-foo-bar\nconfigure: summary\n  Foo Bar ....... no\n", "error"),
        ("+ ./configure --with-zlib\nconfigure: WARNING: zlib not found, disabling\n", "error"),
        ("+ ./configure --with-ssl\nconfigure: WARNING: disabling SSL support\n", "error"),
        (ASKED + "configure: WARNING: no libcuda; CUDA support will be disabled\n", "error"),
        (ASKED + "configure: WARNING: could not find CUDA, turning it off\n", "error"),
        (ASKED + "configure: WARNING: CUDA requested but not found. Disabling.\n", "error"),
        (ASKED + "configure: error: CUDA requested but not found\n", "error"),
        (ASKED + "config.status: done\nGPU support (CUDA): no\n", "error"),
        (ASKED + "config.status: done\nBuild with CUDA = no\n", "error"),
        (ASKED + "checking for library containing cuInit... no\n", "warning"),
        (ASKED + "checking for cudaMalloc in -lcudart... no\n", "warning"),
        (ASKED + "checking whether to use cuda... yes\nchecking for cuda.h... no\n", "warning"),
        (CMAKE + "--   USE_CUDA : OFF\n", "error"),
        (CMAKE + "CMake Warning at a.cmake:4 (message):\n  CUDA not found, disabling\n", "error"),
        (CMAKE + "-- Looking for a CUDA compiler - NOTFOUND\n", "warning"),
        (CMAKE + "-- Could NOT find CUDAToolkit (missing: CUDA_CUDART)\n", "warning"),
        ("+ meson setup b -Dcuda=true\nThe Meson build system\n    CUDA : NO\n", "error"),
        ("+ ./configure --enable-numa\nchecking for numa.h... no\n", "warning"),
        ("+ ./configure --with-libxml2\nchecking for libxml2... (cached) no\n", "warning"),
        (
            "  $ ./configure --with-cuda\n" + PROBE + NO_CUDA + "configure:9: result: no\n",
            "warning",
        ),
        ("==> [2024-01-01-10:00:00.1] 'cmake' '-DUSE_MPI=ON'\n-- Could NOT find MPI\n", "warning"),
        ("+ meson setup b -Dzstd=true\nRun-time dependency libzstd found: NO\n", "warning"),
        ("+ cmake -D USE_MPI=ON\n# This is the CMakeCache file.\nUSE_MPI:BOOL=OFF\n", "error"),
    ],
)
def test_feature_turned_off(tmp_path, log, severity):
    finding = only(lint(tmp_path, log))
    assert (finding["rule"], finding["severity"]) == ("feature-turned-off", severity)


@pytest.mark.parametrize(
    ("script", "log", "rule", "line"),
    [
        ("./configure \\\n --with-z \\\n --with-cuda", NO_CUDA, "cannot-find-library", 3),
        ("export LIBS=-lcuda\n./configure --with-cuda", NO_CUDA, "cannot-find-library", 1),
        ("$CC -c a.c\n$CC a.o -lcuda", NO_CUDA, "cannot-find-library", 2),
        ("./configure\nmake LIBS=-lcuda", NO_CUDA, "cannot-find-library", 2),
        ("# -lcuda\nmake install", NO_CUDA, "cannot-find-library", 2),
        (
            "$CC -c a.c -o beam.o\n$CC beam.o -o beam",
            "cc beam.o -o beam\na.c: undefined reference to `cuInit'\n",
            "undefined-reference",
            2,
        ),
        (
            "cmake $CMAKE_ARGS \\\n -DWITH_Q=ON",
            NOTFOUND.format("Q_INCLUDE_DIR\n   used as include directory in /src\nQ_LIBRARY"),
            "cmake-notfound",
            2,
        ),
        (
            "./configure \\\n $(cat flags)",
            "configure: WARNING: unrecognized options: --with-q\n",
            "unknown-option",
            2,
        ),
        ("true\n./configure \\\n --without-cuda", NO_CUDA, "cannot-find-library", 2),
        (
            "cmake $CMAKE_ARGS \\\n -DBEAM_ENABLE_CUDA=ON",
            NOTFOUND.format("LIB_cudart (ADVANCED)"),
            "cmake-notfound",
            2,
        ),
        (
            "cmake $CMAKE_ARGS \\\n -DWITH_X:BOOL=ON",
            UNUSED.format("    FROM_THE_BUILDER\n    WITH_X"),
            "unused-option",
            2,
        ),
        (
            "./configure \\\n --disable-fortrn",
            "configure: WARNING: unrecognized options: --disable-fortrn\n" * 2,
            "unknown-option",
            2,
        ),
        (
            "meson setup b $MESON_ARGS \\\n -Dfoo=1",
            'meson.build:1:0: ERROR: Unknown options: "foo"\n',
            "unknown-option",
            2,
        ),
        (
            "./configure \\\n --with-cuda",
            "checking for gcc... gcc\nCUDA support: no\n",
            "feature-turned-off",
            2,
        ),
    ],
)
def test_the_finding_stands_on_the_recipe_line(tmp_path, script, log, rule, line):
    finding = only(lint(tmp_path, log, script))
    assert (finding["rule"], finding["path"], finding["line"]) == (rule, "recipe/build.sh", line)
    assert finding["related"][0]["path"] == "build.log"


def test_status_lines_within_one_of_cmake_s_lists(tmp_path):
    log = UNUSED.format("    WITH_X").replace("project:\n", "project:\n" + "-- Detecting\n" * 9)
    assert "WITH_X" in only(lint(tmp_path, log))["message"]


def test_a_dependency_is_blamed_when_no_flag_is(tmp_path):
    finding = only(lint(tmp_path, "ld: cannot find -lzlib\n", "./configure"))
    assert (finding["path"], finding["line"]) == ("recipe/meta.yaml", 4)


def test_one_finding_for_a_library_that_many_links_lack(tmp_path):
    log = "".join(f"{NO_CUDA}make: *** [{name}.la] Error 1\n" for name in "abcd")
    finding = only(lint(tmp_path, log, "./configure --with-cuda --with-cuda-libdir=/cuda/stubs"))
    assert "a.la and 3 more" in finding["message"]
    assert "-L/cuda/stubs" in finding["fix"]


def test_variants_that_ask_on_different_lines_give_one_finding(tmp_path):
    script = "if [[ $mpi == a ]]; then\n./configure --with-cuda\nelse\n./configure --with-cuda\nfi"
    assert only(lint(tmp_path, NO_CUDA, script, variants="ab"))["variants"] == ["a"]


def test_two_logs_of_one_cause_give_the_graver_finding(tmp_path):
    write(tmp_path, {"second.log": "configure: CUDA support: no\n"})
    log = "checking for cuda.h... no\n"
    report = lint(tmp_path, log, "./configure --with-cuda", "--log", "second.log")
    assert only(report)["severity"] == "error"


@pytest.mark.parametrize(
    "line",
    [
        "configure: error: no luck",
        "CMake Error at a.cmake:3",
        "meson.build:1:0: ERROR: no",
        "python: symbol lookup error: x.so: undefined symbol: zed",
    ],
)
def test_a_failure_that_no_rule_knows_is_not_taken_for_clean(tmp_path, line):
    finding = only(lint(tmp_path, f"text\n{line}\n"))
    assert (finding["rule"], finding["line"]) == ("build-failed", 2)
    assert line in finding["message"]


def test_project_data_supplies_the_fix(tmp_path):
    assert "KOKKOS_CUDA_DIR" in only(lint(tmp_path, NOTFOUND.format("LIB_cudart")))["fix"]


def test_a_cache_alone_shows_a_feature_with_nothing_found(tmp_path):
    cache = "USE_CUDA:BOOL=ON\nLIB_cudart:FILEPATH=LIB_cudart-NOTFOUND\n"
    write(tmp_path, {"CMakeCache.txt": cache})
    finding = only(check(tmp_path, "--log", "CMakeCache.txt"))
    assert (finding["rule"], finding["severity"], finding["line"]) == (
        "cmake-notfound",
        "warning",
        2,
    )


OPEN_MPI = 'package: {name: openmpi, version: "5.0.8"}\n'
HIDDEN = "./configure --with-cuda=$PREFIX \\\n $(./more-flags) \\\n --enable-mca-dso"
REAL = "+ ./configure --with-cuda=/host --enable-static --enable-mca-dso\n"


def test_the_real_line_fills_a_hole(tmp_path):
    assert rules_of(lint(tmp_path, "", HIDDEN, meta=OPEN_MPI)) == []
    report = lint(tmp_path, REAL, HIDDEN, meta=OPEN_MPI)
    assert (only(report)["rule"], only(report)["line"]) == ("component-in-core", 2)
    assert report["undecided"] == []


def test_the_real_line_fills_a_hole_though_the_variants_are_assumed(tmp_path):
    report = lint(tmp_path, REAL, HIDDEN, meta=OPEN_MPI, variants=())
    assert only(report)["rule"] == "component-in-core"


def test_the_real_line_settles_an_unread_test(tmp_path):
    script = "[[ $(./probe) ]] && more=--enable-static\n" + HIDDEN.replace(
        "$(./more-flags)", "$more"
    )
    assert only(lint(tmp_path, REAL, script, meta=OPEN_MPI))["rule"] == "component-in-core"
    report = lint(tmp_path, REAL.replace(" --enable-static", ""), script, meta=OPEN_MPI)
    assert report["findings"] == report["undecided"] == []


def test_the_real_line_stands_in_for_a_script_that_is_not_there(tmp_path):
    finding = only(lint(tmp_path, REAL, "true\nsource ./ci/build.sh", meta=OPEN_MPI))
    assert (finding["rule"], finding["line"]) == ("component-in-core", 2)


def test_a_log_fills_only_the_variant_that_it_is_of(tmp_path):
    both = {"variants": ("one", "two"), "meta": OPEN_MPI}
    report = lint(tmp_path, REAL, HIDDEN, **both)
    assert rules_of(report) == []
    assert any("--variant" in each["reason"] for each in report["undecided"])
    named = lint(tmp_path, "+ conda-build -m .ci_support/two.yaml\n" + REAL, HIDDEN, **both)
    assert only(named)["variants"] == ["two"]
    assert only(lint(tmp_path, REAL, HIDDEN, "--variant", "one", **both))["variants"] == ["one"]


def test_a_spack_log_names_its_spec(tmp_path):
    recipe = """
        from spack.package import *

        class Beam(AutotoolsPackage):
            version("1.0")
            variant("cuda", default=False)
            variant("mpi", default=False)

            def configure_args(self):
                args = self.with_or_without("mpi")
                return args + self.with_or_without("cuda")
    """
    write(tmp_path, {"beam/package.py": recipe})
    log = "==> [2024-01-01-10:00:00.1] '/s/configure' '--with-mpi' '--with-cuda'\n" + NO_CUDA
    finding = only(lint(tmp_path, log, None, "--ignore=variant-without-dependency"))
    assert (finding["line"], finding["variants"]) == (10, ["beam +cuda +mpi"])


def each_line(prefix):
    return lambda text: "".join(prefix + line for line in text.splitlines(True)).encode()


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: gzip.compress(text.encode()),
        lambda text: gzip.compress(text[:50].encode()) + gzip.compress(text[50:].encode()),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace(" ", "\N{NO-BREAK SPACE}").encode(),
        lambda text: text.replace("gcc", "gçç").encode("latin-1"),
        lambda text: text.replace("cannot", "\x1b[01;31m\x1b[Kcannot\x1b[m").encode(),
        each_line("2024-05-01T10:11:12.1234567Z "),
        each_line("2024-05-01T10:11:12.1234567Z \x1b[2m │ │\x1b[0m "),
        each_line("linux\tRun build\t2024-05-01T10:11:12.1234567Z "),
        each_line("[10:11:12] "),
        each_line("#12 34.56 "),
        each_line("10%\r"),
    ],
)
def test_logs_as_tools_and_people_save_them(tmp_path, saved):
    log = "+ ./configure --with-zlib\nchecking for zlib... no\n" + UNUSED.format("    WITH_X")
    report = lint(tmp_path, saved(log + LINK + NO_CUDA))
    assert [(f["rule"], f["line"]) for f in report["findings"]] == [
        ("feature-turned-off", 2),
        ("unused-option", 6),
        ("cannot-find-library", 9),
    ]
    assert "libbeam.so.1" in report["findings"][-1]["message"]


def test_a_log_s_path_may_have_spaces(tmp_path):
    write(tmp_path, {"my logs/the büild.log": NO_CUDA})
    assert (
        only(check(tmp_path, "--log", "my logs/the büild.log"))["path"] == "my logs/the büild.log"
    )


def test_standard_input_serves_both_holes_and_findings(tmp_path, monkeypatch):
    lint(tmp_path, "", HIDDEN, meta=OPEN_MPI)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((REAL + NO_CUDA).encode())))
    assert {"cannot-find-library", "component-in-core"} <= set(
        rules_of(check(tmp_path, "--log", "-"))
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"PK\3\4abc", "not a log"),
        (b"\x1f\x8b" + b"x" * 50, "corrupt gzip"),
    ],
)
def test_a_bad_log_is_named_and_hides_no_other(tmp_path, content, cause):
    write(tmp_path, {"bad.log": content} if content else {})
    report = lint(tmp_path, NO_CUDA, None, "--log", "bad.log")
    assert [(e["path"], cause in e["message"]) for e in report["errors"]] == [("bad.log", True)]
    assert len(report["findings"]) == 1
    assert run(tmp_path, "check", "--log", "bad.log")[0] == 2


def test_a_gzipped_log_that_is_cut_short_is_read_as_far_as_it_goes(tmp_path):
    report = lint(tmp_path, gzip.compress(NO_CUDA.encode())[:-6])
    assert only(report)["rule"] == "cannot-find-library"
    assert "cut short" in report["undecided"][0]["reason"]


def test_an_empty_log_is_not_taken_for_clean(tmp_path):
    assert [each["reason"] for each in lint(tmp_path, "")["undecided"]] == ["the log is empty"]


def test_a_switch_with_the_value_static_still_asks_for_its_feature(tmp_path):
    log = "+ ./configure --with-cuda=static\nchecking for gcc... gcc\n  CUDA support: no\n"
    assert rules_of(lint(tmp_path, log)) == ["feature-turned-off"]
