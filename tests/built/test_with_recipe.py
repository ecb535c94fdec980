"""Plain built files take from their recipe what a package would say of itself."""

import pytest

from tests.built.toys import (
    below,
    elf,
    fatbin,
    feedstock,
    installed,
    lint,
    package,
    said,
    undecided,
)

LIBRARY = "out/lib/libbeam.so"
STUBS = elf(rpath="/cuda/lib64/stubs")


def linted(folder, script, library, meta="", *args, more=None, **keys):
    """Only the findings on built files."""
    files = feedstock(script, meta, {"linux_64": keys}) | {LIBRARY: library} | (more or {})
    report = lint(folder, files, "recipe", "--built", "out", *args)
    report["findings"] = [finding for finding in report["findings"] if finding["related"]]
    return report


def run_on(*names):
    return "requirements:\n  run:\n" + "".join(f"    - {name}\n" for name in names)


def test_every_missing_flag_is_named_at_once(tmp_path):
    library = elf(uses=["cuInit", "cuMemAlloc_v2", "cudaMalloc"])
    [finding] = linted(tmp_path, "./configure", library)["findings"]
    assert "cuInit and cudaMalloc" in finding["message"]
    assert "-lcuda -lcudart" in finding["fix"]


def test_a_flag_that_may_be_missing_is_named_too(tmp_path):
    report = linted(tmp_path, "./configure", elf(uses=["cuInit"], needs=["libwave.so"]))
    assert said(report) == []
    assert "cuInit without -lcuda, which works only if libwave.so" in undecided(report)


@pytest.mark.parametrize(
    ("script", "library", "line"),
    [
        ("export LDFLAGS=-lcuda\n./configure --with-cuda", elf(uses=["cuInit"]), 1),
        ("export LDFLAGS=-lcudart\n./configure --with-cuda", elf(uses=["cuInit"]), 2),
        ("./configure \\\n --without-cuda", elf(uses=["cuInit"]), 2),
        ("cc a.c -o lib/libbeam2.so\ncc b.c -o lib/libbeam.so", elf(uses=["cuInit"]), 2),
        ("true\nmake install", elf(uses=["cuInit"]), 2),
        ("a='-Wl,-rpath,/a -L/stubs'\nb='-Wl,-rpath -Wl,/stubs'\ncc $a $b", STUBS, 2),
        ("./configure \\\n --with-libdir=/cuda/lib64/stubs", STUBS, 2),
    ],
)
def test_the_line_to_edit(tmp_path, script, library, line):
    [finding] = linted(tmp_path, script, library)["findings"]
    assert (finding["path"], finding["line"]) == ("recipe/build.sh", line)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("./configure --with-cuda=auto", []),
        ("cmake -DBEAM_BACKEND=CUDA", ["error feature-not-built"]),
        ("meson setup b --default-library=static", ["warning wrong-library-kind"]),
        ("./configure --enable-static\nrm $PREFIX/lib/libold.so", ["warning wrong-library-kind"]),
        ("./configure --enable-static\nrm $PREFIX/lib/libbeam.a", []),
    ],
)
def test_what_was_asked(tmp_path, script, expected):
    assert said(linted(tmp_path, script, elf())) == expected


def test_the_name_of_its_own_library_is_no_trace(tmp_path):
    library = elf(needs=["libbeam_cuda.so"], rpath="$ORIGIN")
    assert said(linted(tmp_path, "./configure --with-cuda", library)) == []
    empty = {"out/lib/libbeam_cuda.so": elf(soname="libbeam_cuda.so")}
    report = linted(tmp_path, "./configure --with-cuda", library, more=empty)
    assert said(report) == ["error feature-not-built"]


def test_one_file_cannot_show_that_a_feature_is_absent(tmp_path):
    files = feedstock("./configure --with-cuda") | {LIBRARY: elf()}
    report = lint(tmp_path, files, "recipe", "--built", LIBRARY)
    assert said(report, "feature-not-built") == []
    assert "pass the whole folder" in undecided(report)


@pytest.mark.parametrize(
    ("flag", "depends", "expected"),
    [
        ("", "cuda-cudart", []),
        ("--enable-mca-dso", "cuda-cudart", ["warning driver-in-core"]),
        ("--enable-mca-dso", "__cuda", []),
    ],
)
def test_the_driver_in_a_public_library(tmp_path, flag, depends, expected):
    library = elf(needs=["libcuda.so.1"])
    assert said(linted(tmp_path, f"./configure {flag}", library, run_on(depends))) == expected


@pytest.mark.parametrize(
    ("depends", "keys", "fires"),
    [
        ("__glibc >=2.17", {}, True),
        ("sysroot_linux-64 2.17", {}, True),
        ("__glibc >=2.28", {"c_stdlib_version": "2.17"}, False),
        ("__glibc >=2.17", {"c_stdlib_version": "2.28"}, False),
    ],
)
def test_the_glibc_floor(tmp_path, depends, keys, fires):
    library = elf(uses=["getrandom@GLIBC_2.25@libc.so.6"], needs=["libc.so.6"])
    report = linted(tmp_path, "make", library, run_on(depends), **keys)
    assert said(report) == ["error glibc-too-new"] * fires


@pytest.mark.parametrize(("depends", "fires"), [("cuda-version 12.*", True), ("zlib", False)])
def test_an_assumed_variant_declares_no_cuda_version(tmp_path, depends, fires):
    files = feedstock("make", run_on(depends) + "  build:\n    - {{ compiler('cuda') }}\n")
    del files[".ci_support/linux_64.yaml"]
    files[LIBRARY] = elf(needs=["libcudart.so.11.0"])
    report = lint(tmp_path, files, "recipe", "--built", "out")
    assert len(said(report, "cuda-version-mismatch")) == fires


@pytest.mark.parametrize(("versions", "fires"), [("12:", True), ("11.2:", False), (":11", False)])
def test_a_spack_recipe_s_cuda_versions(tmp_path, versions, fires):
    recipe = f'class Beam(Package):\n    version("1.0")\n    depends_on("cuda@{versions}")\n'
    files = {"beam/package.py": recipe, LIBRARY: elf(needs=["libcudart.so.11.0"])}
    report = lint(tmp_path, files, "beam", "--built", "out")
    assert len(said(report, "cuda-version-mismatch")) == fires


@pytest.mark.parametrize(
    ("depends", "fires"), [("wave", False), ("surf", False), ("absent", False), ("sand", True)]
)
def test_a_library_of_a_package_that_the_recipe_does_not_name(tmp_path, depends, fires):
    packages = installed("wave", {"lib/libwave.so": elf()}) | installed("sand", {})
    prefix = below("env", packages | installed("surf", {}, ["wave"]))
    library = elf(needs=["libwave.so"], rpath="$ORIGIN")
    report = linted(tmp_path, "make", library, run_on(depends), "--prefix", "env", more=prefix)
    assert said(report) == ["error missing-library"] * fires


@pytest.mark.parametrize(("flag", "fires"), [("-rpath,/opt/a", True), ("-rpath,$PREFIX", False)])
def test_a_folder_that_the_recipe_spells_out_is_not_the_prefix(tmp_path, flag, fires):
    report = linted(tmp_path, f"cc -Wl,{flag} a.c", elf(rpath="/opt/a"))
    assert said(report) == ["warning foreign-rpath"] * fires


def test_libraries_that_are_missing_together_are_one_finding(tmp_path):
    files = package({"lib/libbeam.so": elf(needs=["liba.so", "libb.so"], rpath="$ORIGIN")})
    [finding] = lint(tmp_path, files)["findings"]
    assert "needs liba.so and libb.so" in finding["message"]


def test_a_missing_library_stands_on_the_dependency_that_is_only_for_the_build(tmp_path):
    files = package({"lib/libbeam.so": elf(needs=["libwave.so.1"], rpath="$ORIGIN")})
    recipe = feedstock("./configure", "requirements:\n  host:\n    - wave\n")
    [finding] = lint(tmp_path, recipe | below("out", files), "recipe", "--built", "out")["findings"]
    assert (finding["path"], finding["line"]) == ("recipe/meta.yaml", 6)


def test_every_provider_beside_the_file_is_named(tmp_path):
    files = {"liba.so": elf(["a"]), "libb.so": elf(["b"]), "libbeam.so": elf(uses=["a", "b"])}
    [finding] = lint(tmp_path, below("opt/beam/lib", files))["findings"]
    assert "-la and -lb are missing" in finding["message"]


@pytest.mark.parametrize(("architecture", "fires"), [("70", True), ("80", False)])
def test_an_architecture_that_only_the_spec_names(tmp_path, architecture, fires):
    recipe = """
        class Beam(Package):
            version("1.0")
            variant("cuda_arch", values=any_combination_of("70", "80"))
    """
    files = {"beam/package.py": recipe, LIBRARY: elf(sections={".nv_fatbin": fatbin("sm_80")})}
    report = lint(tmp_path, files, "beam", "--built", "out", "--spec", f"cuda_arch={architecture}")
    assert len(said(report, "missing-gpu-arch")) == fires


def test_a_sanitizer_is_never_the_provider(tmp_path):
    prefix = {"env/lib/libasan.so.8": elf(["cos"]), "env/lib/libwave.so": elf(["wave"])}
    report = linted(tmp_path, "make", elf(uses=["cos", "wave"]), "", "--prefix", "env", more=prefix)
    assert "-lwave and -lm are missing" in report["findings"][0]["message"]
