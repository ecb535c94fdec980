"""A dependency whose code is in the package's own files, and in none of their dynamic tables."""

import subprocess

import pytest

from sample_recipes._src.foreign import macho
from tests.built.compiled import CC, compile_c
from tests.built.recipes import by_conda, requiring, verdicts
from tests.built.toys import elf, installed, package, said, undecided

RULE = "feature-not-built"
LIB = "lib/libbeam.so.1"
NAMES = [f"wave_{each}" for each in ("close", "open", "read", "seek", "tell", "write")]
SHARED = {"lib/libwave.so.1": elf(NAMES, soname="libwave.so.1")}
EMPTY = b"!<arch>\n"
BOTH = SHARED | {"lib/libwave.a": EMPTY}
STRIPPED, WITHOUT, WITH = elf(["beam"]), elf(local=["helper"]), elf(local=NAMES)
BUILT_IN = f"confirmed: {LIB} has wave_close built in"
STATIC = "unverified: no file links {}, which may be linked statically: "
NO_SYMBOLS = f"{LIB} has no symbols to tell by"


def checked(folder, files, env=None, name="wave", flag=None, rule=RULE):
    script = f"./configure {f'--with-{name}' if flag is None else flag}"
    env = env and installed(name, env)
    meta = requiring(host=[name])
    return by_conda(folder, script, files, f"--select={rule}", meta=meta, env=env)


def is_judged(report, verdict):
    [found] = verdicts(report)
    expected = [f"error {RULE}"] if verdict == "contradicted" else []
    return found.startswith(verdict) and (said(report), undecided(report)) == (expected, "")


@pytest.mark.parametrize(
    ("uses", "flags", "program", "verdict"),
    [
        (True, [], True, "confirmed"),
        (True, ["-Wl,--exclude-libs,ALL"], False, "confirmed"),
        (True, ["-s"], True, "unverified"),
        (True, ["-Wl,--exclude-libs,ALL", "-Wl,-x"], False, ("confirmed", "unverified")),
        (False, [], True, "contradicted"),
        (False, [], False, "contradicted"),
    ],
    ids=["a program", "a library", "stripped", "no locals", "a program without", "one without"],
)
def test_files_from_the_real_linker(tmp_path, uses, flags, program, verdict):
    source = "int wave_open(void) { return 1; } int wave_read(void) { return 2; }"
    shared = compile_c(tmp_path / "made/libwave.so.1", source)
    member, archive = shared.with_name("wave.o"), shared.with_name("libwave.a")
    subprocess.run([CC, "-xc", "-", "-c", "-fPIC", "-o", member], input=source.encode(), check=True)
    subprocess.run(["ar", "rcs", archive, member], check=True)
    user = f"int wave_open(void); int main(void) {{ return {'wave_open()' if uses else 0}; }}"
    made = compile_c(shared.with_name("libbeam.so.1"), user, archive, *flags, program=program)
    env = {f"lib/{each.name}": each.read_bytes() for each in (shared, archive)}
    assert is_judged(checked(tmp_path, {LIB: made.read_bytes()}, env), verdict)


@pytest.mark.parametrize(
    ("library", "env", "verdict"),
    [
        (WITH, BOTH, BUILT_IN),
        (WITH, SHARED, BUILT_IN),
        (WITHOUT, BOTH, "contradicted"),
        (STRIPPED, BOTH, STATIC.format("wave") + NO_SYMBOLS),
        (STRIPPED, SHARED | {"lib/libwave_pic.a": EMPTY}, STATIC.format("wave")),
        (STRIPPED, SHARED, "contradicted"),
        (STRIPPED, SHARED | {"lib/libtesting.a": EMPTY}, "contradicted"),
        (elf(local=NAMES[:1]), BOTH, STATIC.format("wave") + f"{LIB} defines wave_close"),
        (elf(NAMES[:1], local=["helper"]), BOTH, STATIC.format("wave")),
        (elf(local=NAMES[:1]), SHARED, "contradicted"),
        (WITHOUT, BOTH | {"lib/libwave.so.1": elf()}, STATIC.format("wave") + "its symbols are"),
    ],
    ids=[
        "linked in",
        "bundled",
        "surely not there",
        "stripped",
        "stripped, an archive with a suffix",
        "stripped, no archive",
        "stripped, an archive of something else",
        "one symbol",
        "one exported symbol",
        "one symbol, no archive",
        "no symbols to look for",
    ],
)
def test_a_contradiction_needs_a_definite_no(tmp_path, library, env, verdict):
    assert is_judged(checked(tmp_path, {LIB: library}, env), verdict)


@pytest.mark.parametrize(
    ("name", "library", "env", "verdict"),
    [
        ("fontconfig", WITHOUT, None, "contradicted"),
        ("fontconfig", STRIPPED, None, STATIC.format("fontconfig") + NO_SYMBOLS),
        ("fontconfig", STRIPPED, {"lib/libfontconfig.so.1": elf(["FcInit"])}, "contradicted"),
        ("fontconfig", elf(local=["FcFontMatch", "FcPatternDestroy"]), None, "confirmed"),
        ("zstd", STRIPPED, None, "contradicted"),
    ],
    ids=["not there", "stripped", "the given one has no archive", "linked in", "no archive"],
)
def test_our_data_speaks_for_what_is_not_given(tmp_path, name, library, env, verdict):
    assert is_judged(checked(tmp_path, {LIB: library}, env, name), verdict)


@pytest.mark.parametrize(
    ("provider", "verdict"), [("openblas", STATIC.format("BLAS")), ("libblas", "contradicted")]
)
def test_the_archive_of_a_virtual_is_its_provider_s(tmp_path, provider, verdict):
    report = checked(tmp_path, {LIB: STRIPPED}, name=provider, flag="--with-blas")
    assert is_judged(report, verdict)


@pytest.mark.parametrize(
    ("more", "verdict"),
    [([], "contradicted"), (["GOMP_parallel"], "confirmed")],
    ids=["stubs", "the run-time library"],
)
def test_stubs_are_no_copy(tmp_path, more, verdict):
    library = elf(local=["omp_get_max_threads", "omp_get_thread_num", *more])
    assert is_judged(checked(tmp_path, {LIB: library}, flag="--enable-openmp"), verdict)


def test_stripped_test_data_casts_no_doubt(tmp_path):
    files = {LIB: WITHOUT, "share/beam/tests/data/libold.so": STRIPPED}
    assert is_judged(checked(tmp_path, files, BOTH), "contradicted")


@pytest.mark.parametrize("strings", [b"", b"no end"])
def test_a_damaged_symbol_table_counts_as_stripped(tmp_path, strings):
    library = elf(local=NAMES, sections={".strtab": strings})
    assert is_judged(checked(tmp_path, {LIB: library}, BOTH), STATIC.format("wave") + NO_SYMBOLS)


@pytest.mark.parametrize(
    ("local", "verdict"), [(NAMES, "confirmed"), (["helper"], "contradicted"), ([], "unverified")]
)
def test_mach_o(tmp_path, local, verdict):
    files = {"lib/libbeam.dylib": macho(name="@rpath/libbeam.dylib", tables="symtab", local=local)}
    env = {"lib/libwave.dylib": macho(NAMES, name="@rpath/libwave.dylib"), "lib/libwave.a": EMPTY}
    script, meta = "./configure --with-wave", requiring(host=["wave"])
    more = {"env": installed("wave", env), "variants": {"osx": {"target_platform": "osx-arm64"}}}
    report = by_conda(tmp_path, script, files, f"--select={RULE}", meta=meta, **more)
    assert is_judged(report, verdict)


@pytest.mark.parametrize(("env", "expected"), [(BOTH, []), (SHARED, [f"warning {RULE}"])])
def test_a_copy_that_cannot_be_the_dependency_s(tmp_path, env, expected):
    assert said(checked(tmp_path, {LIB: WITH}, env, flag="--with-wave=$PREFIX")) == expected


@pytest.mark.parametrize(
    ("library", "env", "count"),
    [(WITH, BOTH, 0), (WITH, SHARED, 1), (WITHOUT, BOTH, 1), (STRIPPED, BOTH, 1)],
    ids=["linked in", "bundled", "not there", "not needed at run time either way"],
)
def test_unused_dependency(tmp_path, library, env, count):
    files = package({LIB: library}, ["wave"])
    assert len(said(checked(tmp_path, files, env, flag="", rule="unused-dependency"))) == count
