"""The recipe's flags against the files."""

import pytest

from tests.built.toys import (
    AARCH64,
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

PLAIN = {"lib/libbeam.so": elf()}
DRIVER = {"lib/libbeam.so": elf(uses=["cuInit"], needs=["libcuda.so.1"])}
ARCHIVE = {"lib/libbeam.a": b"!<arch>\n"}
NOT_BUILT = ["error feature-not-built"]


def cross_check(folder, script, files, *args, **recipe):
    inputs = feedstock(script, **recipe) | below("out", files)
    return lint(folder, inputs, "recipe", "--built", "out", *args)


def command(flags):
    return f"cmake $CMAKE_ARGS {flags} ." if flags.startswith("-D") else f"./configure {flags}"


@pytest.mark.parametrize(
    "flags",
    [
        "--with-cuda",
        "--with-cuda=$PREFIX",
        "--enable-cuda",
        "--without-cuda --with-cuda",
        "-DUSE_CUDA=ON",
        "-DKokkos_ENABLE_CUDA:BOOL=TRUE",
        "-DGGML_CUDA=1",
        "-DGMX_GPU=CUDA",
        "--with-rocm",
        "-DENABLE_HIP=ON",
        "-DWITH_MPI=ON",
        "--with-ucx=$PREFIX",
    ],
)
def test_a_feature_with_no_trace(tmp_path, flags):
    assert said(cross_check(tmp_path, command(flags), PLAIN), "feature-not-built") == NOT_BUILT


@pytest.mark.parametrize(
    "flags",
    [
        "--without-cuda",
        "--with-cuda=no",
        "--with-cuda --without-cuda",
        "--with-cuda=$(find_cuda)",
        "--with-cuda $(more_flags)",
        "--with-cuda-libdir=/x",
        "--enable-mpi-fortran",
        "-DUSE_CUDA=OFF",
        "-DUSE_CUDA=AUTO",
        "-DUSE_CUDA=Disabled",
        "--with-cuda=none",
        "--with-mpi=optional",
        "-DNO_CUDA=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON",
        "-DGMX_THREAD_MPI=ON",
        "-DCUDA_USE_STATIC_CUDA_RUNTIME=ON",
        "-DPATH_TO_CUDA=/opt/cuda",
    ],
)
def test_flags_that_ask_for_nothing_definite(tmp_path, flags):
    assert said(cross_check(tmp_path, command(flags), PLAIN), "feature-not-built") == []


TRACES = {
    "needed": DRIVER,
    "plugin": PLAIN | {"lib/beam/gpu.so": elf(needs=["libcudart.so.12"])},
    "dlopen": {"lib/libbeam.so": elf(sections={".rodata": b"\0libcuda.so.1\0"})},
    "static runtime": {"lib/libbeam.so": elf(sections={".rodata": b"cudaErrorInsufficientDriver"})},
    "kernels": {"lib/libbeam.so": elf(sections={".nv_fatbin": fatbin("sm_80")})},
    "weak": {"lib/libbeam.so": elf(weak=["cuLaunchKernel"])},
    "wrapper": {"lib/libbeam.so": elf(needs=["libtorch_cuda.so"])},
    "static library": PLAIN | {"lib/libkernels.a": b"!<arch>\n\0cudaMalloc\0"},
    "headers only": package({"include/beam.h": "cuInit"}),
}


@pytest.mark.parametrize("case", TRACES)
def test_any_trace_will_do(tmp_path, case):
    report = cross_check(tmp_path, "./configure --with-cuda", TRACES[case])
    assert said(report, "feature-not-built") == []


@pytest.mark.parametrize(
    ("flags", "files", "expected"),
    [
        ("--without-cuda", DRIVER, NOT_BUILT),
        ("-DUSE_CUDA=OFF", DRIVER, NOT_BUILT),
        ("--disable-mpi", {"lib/a.so": elf(needs=["libmpi.so.40"])}, ["warning feature-not-built"]),
        ("-DA_USE_CUDA=OFF -DB_USE_CUDA=ON", DRIVER, []),
        ("--without-cuda", {"lib/a.so": elf(sections={".rodata": b"libcuda.so.1"})}, []),
    ],
)
def test_switched_off_yet_linked(tmp_path, flags, files, expected):
    assert said(cross_check(tmp_path, command(flags), files), "feature-not-built") == expected


CHOOSING = 'if [ "$gpu" = yes ]; then cuda=--with-cuda; fi\n./configure $cuda'
TWO = {"linux_cpu": {"gpu": "no"}, "linux_gpu": {"gpu": "yes"}}


def test_an_ambiguous_variant_is_said_to_be_so(tmp_path):
    report = cross_check(tmp_path, CHOOSING, PLAIN, variants=TWO)
    assert said(report, "feature-not-built") == []
    assert "name it with --variant" in undecided(report)

    report = cross_check(tmp_path, CHOOSING, PLAIN, "--variant", "*gpu", variants=TWO)
    [finding] = report["findings"]
    assert (finding["line"], finding["variants"]) == (1, ["linux_gpu"])


@pytest.mark.parametrize(("gpu", "expected"), [("yes", NOT_BUILT), ("no", [])])
def test_a_package_is_paired_by_its_metadata(tmp_path, gpu, expected):
    report = cross_check(tmp_path, CHOOSING, package(PLAIN, variant={"gpu": gpu}), variants=TWO)
    assert (said(report), undecided(report)) == (expected, "")


def test_a_folder_is_paired_by_its_machine(tmp_path):
    variants = TWO | {"linux_gpu": {"gpu": "yes", "target_platform": "linux-aarch64"}}
    files = {"lib/libbeam.so": elf(target=AARCH64)}
    assert said(cross_check(tmp_path, CHOOSING, files, variants=variants)) == NOT_BUILT


def test_of_an_environment_only_the_recipe_s_package_is_checked(tmp_path):
    files = installed("beam", PLAIN) | installed("other", {"lib/libo.so": elf(uses=["cuInit"])})
    assert said(cross_check(tmp_path, "./configure --with-cuda", files)) == NOT_BUILT


def test_every_output_of_the_build_counts(tmp_path):
    meta = "outputs:\n" + "".join(f"  - name: {n}\n    files: [{n}]\n" for n in ("core", "gpu"))
    core = below("core", package(PLAIN, name="core"))
    script = "./configure --with-cuda"
    report = cross_check(tmp_path / "one", script, core, meta=meta)
    assert said(report, "feature-not-built") == []
    assert "gpu" in undecided(report)
    for files, expected in (({"lib/x/gpu.so": DRIVER["lib/libbeam.so"]}, []), (PLAIN, NOT_BUILT)):
        both = core | below("gpu", package(files, name="gpu"))
        report = cross_check(tmp_path / str(len(expected)), script, both, meta=meta)
        assert said(report, "feature-not-built") == expected


KIND = ["warning wrong-library-kind"]


@pytest.mark.parametrize(
    ("script", "files", "expected"),
    [
        ("./configure --enable-static", PLAIN, KIND),
        ("./configure --enable-static", PLAIN | ARCHIVE, []),
        ("./configure --enable-static\nrm $PREFIX/lib/*.a", PLAIN, []),
        ("./configure --enable-static\nfind $PREFIX -name '*.a' -delete", PLAIN, []),
        ("./configure --enable-static\nrm -r $PREFIX/share/doc", PLAIN, KIND),
        ("./configure --enable-static", {"bin/app": elf(program=True)}, []),
        ("./configure --disable-static", PLAIN | ARCHIVE, KIND),
        ("./configure --disable-static", PLAIN | {"lib/libhelper.a": b"!<arch>\n"}, []),
        ("./configure --enable-shared", ARCHIVE, KIND),
        ("./configure --disable-shared", PLAIN | ARCHIVE, KIND),
        ("./configure --disable-shared", PLAIN, KIND),
        ("cmake -DBUILD_SHARED_LIBS=ON .", ARCHIVE, KIND),
        ("cmake -DBUILD_SHARED_LIBS=ON .", PLAIN | ARCHIVE, []),
        ("cmake -DBUILD_SHARED_LIBS=OFF .", PLAIN, KIND),
        ("cmake -DBUILD_SHARED_LIBS=OFF .", {"lib/python3/m.so": elf()}, []),
        ("cmake -DBUILD_SHARED_LIBS=OFF a\ncmake -DBUILD_SHARED_LIBS=ON b", PLAIN, []),
        ("meson setup -Ddefault_library=both build", PLAIN, KIND),
    ],
)
def test_static_and_shared(tmp_path, script, files, expected):
    assert said(cross_check(tmp_path, script, files), "wrong-library-kind") == expected


@pytest.mark.parametrize(
    ("asked", "held", "expected"),
    [
        ("80;90", ["sm_80", "sm_90", "compute_90"], None),
        ("80-real;90-virtual", ["sm_80", "compute_90"], None),
        ("90a;100f", ["sm_90a", "sm_100f"], None),
        ("90", ["sm_90a"], None),
        ("all-major", ["sm_70"], None),
        ("80", [], None),
        ("80;90", ["sm_80"], "error"),
        ("70", ["sm_80", "compute_80"], "error"),
        ("100", ["sm_90a", "compute_90a"], "error"),
        ("86", ["sm_80"], "warning"),
        ("90", ["sm_52", "compute_52"], "warning"),
    ],
)
def test_gpu_architectures(tmp_path, asked, held, expected):
    files = {"lib/libbeam.so": elf(sections={".nv_fatbin": fatbin(*held)})}
    report = cross_check(tmp_path, f"cmake '-DCMAKE_CUDA_ARCHITECTURES={asked}' .", files)
    assert said(report, "missing-gpu-arch") == (
        [f"{expected} missing-gpu-arch"] if expected else []
    )


def test_gpu_code_that_cannot_be_read_is_undecided(tmp_path):
    files = {
        "lib/liba.so": elf(sections={".nv_fatbin": fatbin("sm_70")}),
        "lib/libb.so": elf(sections={"__nv_relfatbin": b"an unknown layout of fat binary"}),
    }
    report = cross_check(tmp_path, "cmake -DCMAKE_CUDA_ARCHITECTURES=90 .", files)
    assert said(report, "missing-gpu-arch") == []
    assert "GPU code is not at hand" in undecided(report)


def test_slips_in_a_carried_script_are_not_the_package_s_faults(tmp_path):
    script = 'if [ "$target_platform" = linx-64 ]; then :; fi\n./configure --with-cuda $UNSET'
    recipe = below("info", feedstock(script))
    [finding] = lint(tmp_path, package(PLAIN | recipe))["findings"]
    assert (finding["rule"], finding["path"]) == ("feature-not-built", "info/recipe/build.sh")
    assert finding["variants"] == ["beam-1.0-0"]
