"""feature-not-built for CUDA, ROCm, MPI and UCX."""

import pytest

from tests.built.recipes import by_conda, by_spack, only, spack_prefix, told, verdicts
from tests.built.toys import below, elf, installed, lint, package, said, undecided

RULE = "feature-not-built"
LIB = "lib/libbeam.so"
PLAIN = {LIB: elf()}
CALLS = {LIB: elf(uses=["cuInit", "malloc"], needs=["libcuda.so.1", "libc.so.6"])}
IDLE = {"lib/liba.so": elf(uses=["malloc"], needs=["libcudart.so.12", "libc.so.6"])}
NO_CUDA = "contradicted: no compiled file needs, calls or opens CUDA (1 read)"
LINKS = f"{LIB} links libcuda.so.1"
UNREAD = "unverified: no compiled file could be read"
NOT_ALWAYS = "unverified: not every variant that fits passes it"
PROGRAM = elf(program=True)
# Its second program header, PT_DYNAMIC, is made PT_NULL.
STATIC_PROGRAM = PROGRAM[:120] + bytes(4) + PROGRAM[124:]


def either(first, second=""):
    return f'if [ -f /opt/gpu ]; then gpu="{first}"; else gpu="{second}"; fi\n./configure $gpu'


def checked(folder, script, files, **more):
    script = f"./configure {script}" if script.startswith("--") else script
    return by_conda(folder, script, files, f"--select={RULE}", **more)


# fmt: off
CASES = {
    "on, linked": ("--with-cuda", CALLS, [f"confirmed: {LINKS}"], ""),
    "on, absent": ("--with-cuda", PLAIN | {"share/beam.txt": ""}, [NO_CUDA], "error"),
    "on, as a choice": ("--gpu=cuda", PLAIN, [NO_CUDA], "error"),
    "on, its library is deleted": (
        "--with-cuda\nrm $PREFIX/lib/libbeam_cuda.so $PREFIX/lib/a.la", PLAIN, [NO_CUDA],
        "warning"),
    "on, another library is deleted": (
        "--with-cuda\nrm $PREFIX/lib/a.la", PLAIN, [NO_CUDA], "error"),
    "on, its manual is deleted": (
        "--with-cuda\nrm $PREFIX/share/cuda.txt", PLAIN, [NO_CUDA], "error"),
    "on, another is off": (
        "--with-cuda --without-mpi", PLAIN, [NO_CUDA, "confirmed: no file links a MPI library"],
        "error"),
    "on, only a static program": ("--with-cuda", {"bin/a": STATIC_PROGRAM}, [UNREAD], ""),
    "on or off, linked": (either("--with-cuda", "--without-cuda"), CALLS, [NOT_ALWAYS] * 2, ""),
    "auto, absent": ("--with-cuda=auto", PLAIN, ["unverified: it is left to detection"], ""),
    "auto, linked": ("--with-cuda=auto", CALLS, ["unverified: it is left to detection"], ""),
    "unread, linked": ("--with-cuda=$(probe)", CALLS, ["unverified: its value is not known"], ""),
    "off, absent": ("--without-cuda", PLAIN, ["confirmed: no file links a CUDA library"], ""),
    "off, other libraries": (
        "--without-cuda", {LIB: elf(needs=["libmpi.so.40", "libwave.so"])},
        ["confirmed: no file links a CUDA library"], ""),
    "off, its own stand-in": (
        "--without-cuda",
        {LIB: elf(needs=["libcudart.so"], rpath="$ORIGIN"), "lib/libcudart.so": elf()},
        ["confirmed: no file links a CUDA library"], ""),
    "off, called": ("--without-cuda", CALLS, [f"contradicted: {LINKS}"], "error"),
    "off, called by the second file": (
        "--without-cuda", IDLE | CALLS, [f"contradicted: {LINKS}"], "error"),
    "off, not called": (
        "--without-cuda", IDLE, ["contradicted: lib/liba.so links libcudart.so.12"], "warning"),
    "off, perhaps": (either("--without-cuda"), CALLS, [NOT_ALWAYS], ""),
    "off, and on in another part": (
        "cmake -DA_USE_CUDA=OFF -DB_USE_CUDA=ON .", CALLS,
        [f"unverified: {LINKS}, as another switch may ask", f"confirmed: {LINKS}"], ""),
    "off, and auto in another part": (
        "--disable-cuda --with-cuda=auto", CALLS,
        [f"unverified: {LINKS}, as another switch may ask", "unverified: it is left to detection"],
        ""),
}
# fmt: on


@pytest.mark.parametrize("case", CASES)
def test_the_verdict_and_its_reason(tmp_path, case):
    script, files, expected, severity = CASES[case]
    report = checked(tmp_path, script, files)
    assert (verdicts(report), undecided(report)) == (expected, "")
    assert said(report) == ([f"{severity} {RULE}"] if severity else [])


@pytest.mark.parametrize(
    ("files", "end", "fix"),
    [
        (IDLE | CALLS, f"{LIB} needs libcuda.so.1", "what else finds the library"),
        (IDLE, "lib/liba.so needs libcudart.so.12, which it does not call", "-Wl,--as-needed"),
    ],
    ids=["called", "not called"],
)
def test_what_is_said_of_a_feature_that_is_off(tmp_path, files, end, fix):
    finding = only(checked(tmp_path, "--without-cuda", files), RULE)
    assert finding["message"] == f"--without-cuda turns CUDA off, but {end}"
    assert finding["fix"].endswith(fix)


@pytest.mark.parametrize(
    "script",
    ["cmake -DA_USE_CUDA=OFF -DB_USE_CUDA=ON .", "cmake -DB_USE_CUDA=OFF -DB_USE_CUDA=ON ."],
    ids=["another part is off", "the last word"],
)
def test_the_flag_that_turns_it_on_is_blamed(tmp_path, script):
    finding = only(checked(tmp_path, script, PLAIN), RULE)
    assert finding["message"].startswith("-DB_USE_CUDA=ON asks for CUDA")


BY_LOG = "may be set: the recipe could not be read far enough to tell; pass a build log with --log"
OUTPUTS = "outputs:\n" + "".join(
    f"  - name: {name}\n    files:\n      - {name}\n" for name in ("a", "b")
)


@pytest.mark.parametrize(
    ("script", "files", "more", "end"),
    [
        ("--with-cuda", PLAIN | {"lib/libcut.so": b"\x7fELF"}, {}, "a corrupt file may hold it"),
        (either("--with-cuda"), PLAIN, {}, BY_LOG),
        (either("--with-cuda", "--without-cuda"), PLAIN, {}, BY_LOG),
        ("--with-cuda=$(probe)", PLAIN, {}, BY_LOG),
        ("--with-cuda", PLAIN, {"built": f"out/{LIB}"}, "pass the whole folder or package"),
        ("--with-cuda", package(PLAIN, name="a"), {"meta": OUTPUTS}, "pass the outputs b too"),
    ],
    ids=["a corrupt file", "perhaps on", "on or off", "unread", "one file", "one output"],
)
def test_what_would_settle_it_is_asked_for(tmp_path, script, files, more, end):
    report = checked(tmp_path, script, files, **more)
    assert said(report) == []
    assert undecided(report).startswith("no file shows CUDA, though --with-cuda")
    assert undecided(report).endswith(end)


def test_code_in_a_format_that_is_not_read_may_hold_it(tmp_path):
    report = checked(tmp_path, "--with-cuda", PLAIN | {"lib/beam.wasm": b"\0asm"})
    assert (verdicts(report), said(report)) == ([UNREAD], [])


def test_an_output_in_the_prefix_need_not_be_asked_for(tmp_path):
    env = installed("b", {"share/b.txt": ""})
    report = checked(tmp_path, "--with-cuda", package(PLAIN, name="a"), meta=OUTPUTS, env=env)
    assert verdicts(report) == [NO_CUDA]


@pytest.mark.parametrize(
    ("flag", "library", "verdict"),
    [
        ("--with-mpi", "libmpi.so.40", f"confirmed: {LIB} loads libmpi.so.40 through libio.so"),
        ("--with-cuda", "libcudart.so.12", NO_CUDA),
    ],
    ids=["MPI counts", "a GPU does not"],
)
def test_use_through_a_dependency(tmp_path, flag, library, verdict):
    files = {LIB: elf(needs=["libio.so"], rpath="$ORIGIN")}
    env = installed("io", {"lib/libio.so": elf(needs=[library])})
    assert verdicts(checked(tmp_path, flag, files, env=env)) == [verdict]


@pytest.mark.parametrize(("value", "fires"), [("OFF", True), ("$(probe)", False)])
def test_an_unread_value_is_not_taken_for_off(tmp_path, value, fires):
    report = by_conda(tmp_path, f"cmake -DBUILD_SHARED_LIBS={value} .", PLAIN)
    assert len(said(report, "wrong-library-kind")) == fires


def test_mpi_that_is_linked_directly(tmp_path):
    report = checked(tmp_path, "--with-mpi", {LIB: elf(needs=["libmpi.so.40"])})
    assert verdicts(report) == [f"confirmed: {LIB} links libmpi.so.40"]


NO_TRACE = "but the built files have no trace of it"
PASSING = 'def configure_args(self):\n    return self.with_or_without("mpi")'


@pytest.mark.parametrize(
    ("body", "spec", "expected"),
    [
        ("", "+cuda~mpi", [f"error: +cuda asks for CUDA, {NO_TRACE}"]),
        ("", "~cuda+mpi", [f"warning: +mpi asks for MPI, {NO_TRACE}"]),
        (PASSING, "~cuda+mpi", [f"error: --with-mpi asks for MPI, {NO_TRACE}"]),
        (PASSING, "~cuda~mpi", []),
    ],
    ids=["a GPU", "no flag", "a flag", "off"],
)
def test_a_spack_variant(tmp_path, body, spec, expected):
    body = f'variant("cuda")\nvariant("mpi")\nvariant("docs")\n{body}'
    assert told(by_spack(tmp_path, body, PLAIN, spec=spec), RULE) == expected


def test_a_flag_of_another_spec_is_not_blamed(tmp_path):
    body = """
        variant("old")
        conflicts("+old")
        def configure_args(self):
            return ["--enable-cuda" if "+old" in self.spec else "--with-cuda"]
    """
    report = by_spack(tmp_path, body, PLAIN)
    assert told(report, RULE) == [f"error: --with-cuda asks for CUDA, {NO_TRACE}"]
    assert "--enable-cuda" not in [switch["flag"] for switch in report["switches"]]


def test_an_installed_spec_is_not_asked_for(tmp_path):
    recipe = """
        class Beam(AutotoolsPackage):
            version("1.0")
            def configure_args(self):
                return ["--with-cuda"] if os.path.exists("/opt/gpu") else []
    """
    files = {"beam/package.py": recipe} | below("out", spack_prefix(PLAIN))
    assert undecided(lint(tmp_path, files, "beam", "--built=out")).endswith(BY_LOG)


@pytest.mark.parametrize(
    ("files", "variants", "expected"),
    [
        (PLAIN, {"mpi": False, "cuda": True}, [f"error: +cuda asks for CUDA, {NO_TRACE}"]),
        (PLAIN, {"docs": True, "cuda": False}, []),
        (CALLS, {"cuda": False}, [f"error: ~cuda turns CUDA off, but {LIB} needs libcuda.so.1"]),
    ],
    ids=["on", "another is on", "off"],
)
def test_a_spack_prefix_with_no_recipe(tmp_path, files, variants, expected):
    assert told(lint(tmp_path, spack_prefix(files, **variants)), RULE) == expected
