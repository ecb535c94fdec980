"""The link rules' verdicts, each held against what glibc's loader really does."""

import shutil
import subprocess
import sys
import sysconfig

import pytest

from tests.built.compiled import compile_c, loader_says
from tests.built.toys import said
from tests.helpers import ROOT, check
from tests.test_samples import CASES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs glibc's loader")

USE = "int cuInit(unsigned); int use(void) { return cuInit(0); }"
UP = "-Wl,-rpath,$ORIGIN/../lib"


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    """A folder that stands for the node's own."""
    folder = tmp_path_factory.mktemp("driver")
    compile_c(folder / "libcuda.so.1", "int cuInit(unsigned flags) { return 0; }")
    (folder / "libcuda.so").symlink_to("libcuda.so.1")
    return folder


def built_twin(name, twin, scratch):
    samples = ROOT / "sample_recipes"
    folder = shutil.copytree(samples / name / twin, scratch / name / twin)
    if not (scratch / "_src").exists():
        (scratch / "_src").symlink_to(samples / "_src")
    subprocess.run(["bash", "-ec", CASES[name]["build"]], cwd=folder, check=True)
    return folder / "out"


@pytest.mark.parametrize(
    ("name", "file", "has_driver", "missed"),
    [
        ("underlinked/missing-lcuda-meta-yaml", "lib/libbeam.so.1", True, ({"cuInit"}, set())),
        ("driver-in-core/conda", "lib/libbeam.so.1", False, ({"cuInit"}, {"libcuda.so.1"})),
        (
            "feature-not-built/cuda-off-yet-linked",
            "lib/libbeam.so.1",
            False,
            ({"cuInit"}, {"libcuda.so.1"}),
        ),
        (
            "unreachable-library/program-without-rpath",
            "bin/beam",
            False,
            ({"beam_start"}, {"libbeam.so.1"}),
        ),
        (
            "unversioned-driver/unversioned-libcuda",
            "lib/libbeam.so.1",
            True,
            ({"cuInit"}, {"libcuda.so"}),
        ),
    ],
)
def test_the_faulty_sample_fails_to_load_and_its_twin_loads(
    tmp_path, driver, name, file, has_driver, missed
):
    node = tmp_path / "node"
    node.mkdir()
    if has_driver:
        shutil.copy(driver / "libcuda.so.1", node)
    elif "libcuda.so.1" in missed[1] and not _lacks_a_driver(driver, tmp_path):
        pytest.skip("this machine has a real driver")
    assert loader_says(built_twin(name, "faulty", tmp_path) / file, node) == missed
    assert loader_says(built_twin(name, "fixed", tmp_path) / file, node) == (set(), set())


def _lacks_a_driver(driver, scratch):
    return bool(loader_says(compile_c(scratch / "probe.so", USE, f"-L{driver}", "-lcuda"))[1])


@pytest.mark.parametrize(
    ("source", "flags", "fails"),
    [
        (USE, [], True),
        (USE, ["-lcuda"], False),
        (USE, ["-Wl,--hash-style=sysv"], True),
        ("__attribute__((weak)) " + USE, [], False),
        ("int cuInit(unsigned); __attribute__((used)) static void *unexported = cuInit;", [], True),
        ("int use(void) { return 0; }", ["-Wl,-u,cuInit"], False),
        ("#include <math.h>\ndouble f(double x) { return cos(x); }", [], True),
        ("#include <math.h>\ndouble f(double x) { return cos(x); }", ["-lm"], False),
    ],
)
def test_underlinked_agrees(tmp_path, driver, source, flags, fails):
    library = compile_c(tmp_path / "libuse.so", source, f"-L{driver}", *flags)
    assert bool(loader_says(library, driver)[0]) == fails
    assert said(check(tmp_path)) == ["error underlinked"] * fails


def test_as_needed_drops_a_library_that_comes_before_the_objects(tmp_path, driver):
    (tmp_path / "use.c").write_text(USE)
    flags = (f"-L{driver}", "-Wl,--as-needed", "-lcuda", tmp_path / "use.c")
    library = compile_c(tmp_path / "libuse.so", "", *flags)
    assert loader_says(library, driver)[0] == {"cuInit"}
    assert said(check(tmp_path)) == ["error underlinked"]


@pytest.mark.parametrize(
    ("script", "fails"),
    [
        ("V1 { old; }; V2 { wave; };", False),
        ("V1 { old; wave; };", True),
        ("V1 { wave; }; V2 { old; };", True),
        ("V2 { old; };", False),
    ],
)
def test_symbol_versions_agree(tmp_path, script, fails):
    def provider(text):
        (tmp_path / "map").write_text(text)
        source = "int old(void) { return 0; } int wave(void) { return 0; }"
        compile_c(tmp_path / "lib/libwave.so", source, f"-Wl,--version-script={tmp_path}/map")

    provider("V1 { old; }; V2 { wave; };")
    source = "int wave(void); int use(void) { return wave(); }"
    user = compile_c(tmp_path / "lib/libuse.so", source, f"-L{tmp_path}/lib", "-lwave", UP)
    provider(script)
    assert bool(loader_says(user)[0]) == fails
    assert said(check(tmp_path)) == ["error underlinked"] * fails


def test_a_variable_that_a_program_copies_must_be_defined(tmp_path):
    compile_c(tmp_path / "lib/libwave.so", "int height = 1;")
    source = "extern int height; int main(void) { return height; }"
    flags = (f"-L{tmp_path}/lib", "-lwave", UP, "-fno-pie", "-no-pie")
    program = compile_c(tmp_path / "bin/app", source, *flags, program=True)
    assert (loader_says(program)[0], said(check(tmp_path))) == (set(), [])
    compile_c(tmp_path / "lib/libwave.so", "int other = 1;")
    assert (loader_says(program)[0], said(check(tmp_path))) == ({"height"}, ["error underlinked"])


def test_the_stub_is_an_error_exactly_when_it_hides_the_driver(tmp_path, driver):
    stub = compile_c(tmp_path / "stubs/libcuda.so.1", "int cuInit(unsigned f) { return 34; }")
    stub = stub.rename(stub.with_suffix(""))
    source = "int cuInit(unsigned); int main(void) { return cuInit(0); }"
    flags = (f"-L{stub.parent}", "-lcuda", "-Wl,--disable-new-dtags,-rpath,$ORIGIN/stubs")
    program = compile_c(tmp_path / "app", source, *flags, program=True)

    def outcome():
        done = subprocess.run([program], env={"LD_LIBRARY_PATH": str(driver)})
        return done.returncode, said(check(tmp_path))

    assert outcome() == (0, ["warning stub-in-rpath"])
    (tmp_path / "stubs/libcuda.so.1").symlink_to(stub.name)
    assert outcome() == (34, ["error stub-in-rpath"])


def test_static_programs_objects_archives_and_linker_scripts_are_passed_over(tmp_path):
    start = "void _start(void) { for (;;) {} }"
    compile_c(tmp_path / "static", start, "-static", "-nostdlib", program=True)
    compile_c(tmp_path / "static-pie", start, "-static-pie", "-fPIE", "-nostdlib", program=True)
    compile_c(tmp_path / "use.o", USE, "-c", program=True)
    subprocess.run(["ar", "rc", "libuse.a", "use.o"], cwd=tmp_path, check=True)
    library = compile_c(tmp_path / "libuse.so.1", USE, "-g")
    subprocess.run(["objcopy", "--only-keep-debug", library], check=True)
    (tmp_path / "libuse.so").write_text("/* GNU ld script */\nINPUT(libuse.so.1)\n")
    report = check(tmp_path)
    assert (report["findings"], report["errors"], report["summary"]["elf_files"]) == ([], [], 4)


def test_the_demo_shows_the_missing_flag():
    program = shutil.which("recipelint", path=sysconfig.get_path("scripts"))
    demo = ["bash", ROOT / "sample_recipes/demo.sh", program]
    assert (
        "-lcuda is missing"
        in subprocess.run(demo, capture_output=True, text=True, check=True).stdout
    )
