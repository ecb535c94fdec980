"""What a package declares of CUDA, glibc and macOS, and the rules that hold its files to that."""

import pytest

from sample_recipes._src.foreign import macho
from tests.built.recipes import by_conda, by_spack, by_wheel, only, requiring, told
from tests.built.toys import elf, lint, package, said

MISMATCH, KEY = "cuda-version-mismatch", "cuda_compiler_version"
LIB = "lib/libbeam.so"
ELEVEN, TWELVE = (elf(needs=[f"libcudart.so.{v}"], rpath="$ORIGIN") for v in ("11.0", "12"))


def declared(report, rule):
    return [message.partition(", but ")[2] for message in told(report, rule)]


def stating(*texts):
    return [f"{text} is declared" for text in texts]


@pytest.mark.parametrize(
    ("depends", "variant", "expected"),
    [
        (["zlib 1.3", "cuda-version 12.*"], {}, ["cuda-version 12.*"]),
        (["cuda-version", "cuda-cudart >=12"], {}, ["cuda-cudart >=12"]),
        (["zlib 1.3"], {}, []),
        ([], {KEY: "12.9"}, [f"{KEY} 12.9"]),
        ([], {KEY: "11.8"}, []),
        ([], {KEY: "None"}, []),
    ],
    ids=["a pin", "the first with a version", "none", "a key", "a key that fits", "a key of None"],
)
def test_cuda_version_mismatch_by_metadata(tmp_path, depends, variant, expected):
    report = lint(tmp_path, package({LIB: ELEVEN}, depends, variant=variant))
    assert declared(report, MISMATCH) == stating(*expected)


@pytest.mark.parametrize(
    ("run", "keys", "expected"),
    [
        (["zlib 1.3", "cuda-version 12.*"], ["None"], ["cuda-version 12.*"]),
        (["cuda-version", "cuda-cudart >=12"], ["None"], ["cuda-cudart >=12"]),
        (["cuda-version >=11"], ["12.9"], [f"{KEY} 12.9"]),
        (["cuda-version 12.*"], ["11.8"], []),
        (["zlib"], ["12.9", "11.8"], []),
        (["zlib"], ["None", "12.9"], [f"{KEY} 12.9"]),
        (["cuda-version 12.*,{{ load_file_data('pins.json') }}"], ["None"], []),
    ],
    ids=[
        "a pin",
        "the first with a version",
        "the key outranks a wide pin",
        "the key fits",
        "one variant fits",
        "the only CUDA variant does not",
        "a pin that is read in part",
    ],
)
def test_cuda_version_mismatch_by_a_conda_recipe(tmp_path, run, keys, expected):
    variants = {f"linux_{key}": {KEY: key} for key in keys}
    report = by_conda(tmp_path, "make", {LIB: ELEVEN}, meta=requiring(run=run), variants=variants)
    assert declared(report, MISMATCH) == stating(*expected)


def test_a_package_does_not_declare_what_only_its_recipe_requires(tmp_path):
    meta = requiring(host=["cuda-version 12.*"])
    assert said(by_conda(tmp_path, "make", package({LIB: ELEVEN}), meta=meta), MISMATCH) == []


@pytest.mark.parametrize(
    ("body", "spec", "expected"),
    [
        ('depends_on("cuda@12:", when="+new")', "+new", ["cuda >=12"]),
        ('depends_on("cuda@12:", when="+new")', "", []),
        ('depends_on(f"cuda@12,{older()}")', "", []),
    ],
    ids=["certain", "for some specs", "read in part"],
)
def test_cuda_version_mismatch_by_a_spack_recipe(tmp_path, body, spec, expected):
    report = by_spack(tmp_path, f'variant("new")\n{body}', {LIB: ELEVEN}, spec=spec)
    assert declared(report, MISMATCH) == stating(*expected)


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        ({"lib/x/old.so": ELEVEN, "lib/x/new.so": TWELVE}, "note"),
        ({"lib/x/old.so": ELEVEN}, "error"),
        ({"lib/a/old.so": ELEVEN, LIB: ELEVEN, "lib/x/new.so": TWELVE}, "error"),
        ({LIB: ELEVEN, "lib/libcudart.so.11.0": elf()}, ""),
        ({LIB: elf(needs=["libcudart.so", "libcufft.so.11", "libwave.so.11", "libz.so.1"])}, ""),
    ],
    ids=["a plugin for each", "only the wrong one", "a library too", "bundled", "numbered apart"],
)
def test_cuda_version_mismatch_by_the_files(tmp_path, files, severity):
    report = lint(tmp_path, package(files, ["cuda-version 12.*"]))
    assert said(report, MISMATCH) == ([f"{severity} {MISMATCH}"] if severity else [])


def test_plain_files_may_lie_beside_the_wrong_toolkit(tmp_path):
    files = {LIB: ELEVEN, "cuda-11/lib64/libcudart.so.11.0": elf()}
    report = by_conda(tmp_path, "make", files, meta=requiring(run=["cuda-version 12.*"]))
    assert declared(report, MISMATCH) == stating("cuda-version 12.*")


def needing(version):
    return {LIB: elf(uses=[f"getrandom@{version}@libc.so.6"], needs=["libc.so.6"])}


@pytest.mark.parametrize(
    ("version", "depends", "variant", "expected"),
    [
        ("GLIBC_2.25", ["__glibc >=2.17"], {}, ["__glibc >=2.17"]),
        ("GLIBC_ABI_DT_RELR", ["__glibc >=2.28"], {}, ["__glibc >=2.28"]),
        ("GLIBC_2.25", [], {"c_stdlib_version": "2.17"}, ["c_stdlib_version 2.17"]),
        ("GLIBC_2.25", ["__glibc <3"], {}, []),
        ("GLIBC_2.25", [], {}, []),
        ("5.0", ["__glibc >=2.17"], {}, []),
    ],
    ids=["a pin", "an alias", "a key", "only a ceiling", "nothing", "not glibc's version"],
)
def test_glibc_floors(tmp_path, version, depends, variant, expected):
    report = lint(tmp_path, package(needing(version), depends, variant=variant))
    assert declared(report, "glibc-too-new") == stating(*expected)


@pytest.mark.parametrize(
    ("run", "keys", "line"),
    [("__glibc >=2.17", {}, 9), ("zlib", {"c_stdlib_version": "2.17"}, 7)],
    ids=["the pin", "the stdlib call"],
)
def test_the_line_that_sets_the_floor(tmp_path, run, keys, line):
    meta = "{% set sysroot = c_stdlib_version %}\n"
    meta += requiring(build=["{{ stdlib('c') }}"], run=[run])
    report = by_conda(tmp_path, "make", needing("GLIBC_2.25"), meta=meta, variants={"linux": keys})
    finding = only(report, "glibc-too-new")
    assert (finding["path"], finding["line"]) == ("recipe/meta.yaml", line)


@pytest.mark.parametrize(
    ("variant", "expected"),
    [
        ({"MACOSX_DEPLOYMENT_TARGET": "11.0"}, "MACOSX_DEPLOYMENT_TARGET 11.0"),
        ({"MACOSX_DEPLOYMENT_TARGET": "11.0", "c_stdlib_version": "12.0"}, "c_stdlib_version 12.0"),
    ],
)
def test_macos_floors(tmp_path, variant, expected):
    files = package(
        {"bin/a": macho(program=True, min_os="13.0")}, variant=variant, subdir="osx-arm64"
    )
    assert declared(lint(tmp_path, files), "macos-too-new") == stating(expected)


@pytest.mark.parametrize(
    ("tags", "oldest"),
    [
        (["manylinux_2_28_x86_64", "manylinux_2_17_x86_64"], "manylinux_2_17_x86_64"),
        (["manylinux_2_28_x86_64"], ""),
        (["musllinux_1_2_x86_64"], ""),
        (["linux_x86_64"], ""),
    ],
    ids=["the oldest tag", "new enough", "another C library", "no promise"],
)
def test_a_wheel_s_floors(tmp_path, tags, oldest):
    report = by_wheel(tmp_path, tags, needing("GLIBC_2.25"))
    assert declared(report, "glibc-too-new") == [f"the wheel is tagged {oldest}"] * bool(oldest)
