"""Small inputs after public bug reports, each with the answer that would have prevented it."""

import pytest

from tests.built.test_spack_prefixes import beam, user, wave
from tests.built.toys import PPC64LE, below, elf, feedstock, lint, package, said, undecided

CUDA = (
    "requirements:\n  build:\n    - {{ compiler('cuda') }}  # [cuda_compiler_version != 'None']\n"
)
RUNTIME = elf(needs=["libcudart.so.12"])
USE = {"uses": ["cuInit"], "needs": ["libcuda.so.1"]}


def gated(test, version):
    script = f"if [[ {test} ]]; then cuda=--with-cuda; fi\n./configure $cuda"
    compiler = {"cuda_compiler": "cuda-nvcc" if version > "12" else "nvcc"}
    variants = {f"linux_{v}": compiler | {"cuda_compiler_version": v} for v in (version, "None")}
    return feedstock(script, CUDA, variants)


LIST_IN_FLAG = """
from spack.package import *

class Beam(AutotoolsPackage):
    version("1.0")
    depends_on("cuda")

    def configure_args(self):
        return ["--with-cuda-libdir={0}".format(self.spec["cuda"].libs.directories)]
"""
KOKKOS = feedstock("cmake $CMAKE_ARGS -DKokkos_ENABLE_OpenMP=ON .") | {
    "recipe/meta.yaml": 'package:\n  name: kokkos\n  version: "3.1.00"\n'
}

#: The files, and a phrase of the error that they must give.
ERRORS = {
    "NVIDIA/cutlass#1624": (
        {"m.so": elf(["PyInit_m"], ["cuInit", "PyErr_Clear"])},
        "uses cuInit, but loads nothing that defines it: -lcuda",
    ),
    "conda-forge/openmpi-feedstock#185": (
        package({"lib/libmpi.so.40": RUNTIME}, name="openmpi"),
        "needs libcudart.so.12",
    ),
    "conda-forge/openmpi-feedstock#83": (
        gated('"$cuda_compiler_version" == 9.2', "10.2"),
        "--with-cuda",
    ),
    "conda-forge/openmpi-feedstock#203": (gated('-n "$CUDA_HOME"', "12.0"), "CUDA_HOME"),
    "spack/spack#17607": (
        {"liba.so": elf(**USE, rpath="$ORIGIN/stubs"), "stubs/libcuda.so.1": elf(["cuInit"])},
        "loads the stub",
    ),
    "spack/spack#4322": ({"beam/package.py": LIST_IN_FLAG}, "list"),
    "spack/spack#49984": (beam(user()) | wave(), "cannot find libwave.so"),
    "conda-forge/tensorflow-feedstock#67": (
        package(
            {"lib/liba.so": elf(uses=["getrandom@GLIBC_2.25@libc.so.6"], needs=["libc.so.6"])},
            ["__glibc >=2.17"],
        ),
        "needs GLIBC_2.25",
    ),
    "trilinos/Trilinos#7184": (KOKKOS, "Kokkos_ENABLE_OPENMP"),
}
HOST = "requirements:\n  host:\n{% if mpi != 'nompi' %}\n    - {{ mpi }}\n{% endif %}\n"
QUIET = {
    "conda-forge/openmpi-feedstock#185": package(
        {"lib/libmpi.so.40": elf(), "lib/openmpi/gpu.so": RUNTIME}
    ),
    "easybuilders/easybuild-framework#4095": {"lib/beam/gpu.so": elf(**USE)},
    "conda/conda-build#5403": {
        "lib/liba.so": elf(uses=["puts"], needs=["libc.so.6"], target=PPC64LE)
    },
    "conda/conda-build#4787": package({"lib/liba.a": b"!<arch>\n"}),
    "conda-forge/conda-smithy#2169": feedstock(
        "./configure", HOST, {name: {"mpi": name} for name in ("nompi", "mpich")}
    ),
}


@pytest.mark.parametrize("report", ERRORS)
def test_the_fault_is_an_error(tmp_path, report):
    files, phrase = ERRORS[report]
    errors = [f for f in lint(tmp_path, files)["findings"] if f["severity"] == "error"]
    assert any(phrase in error["message"] + error["fix"] for error in errors)


@pytest.mark.parametrize("report", QUIET)
def test_the_false_alarm_is_not_raised(tmp_path, report):
    found = lint(tmp_path, QUIET[report])
    assert (said(found), undecided(found)) == ([], "")


def test_a_run_dependency_s_library_is_undecided_as_in_auditwheel_499(tmp_path):
    files = package({"lib/liba.so": elf(needs=["libz.so.1"], rpath="$ORIGIN")}, ["libzlib"])
    report = lint(tmp_path, files)
    assert said(report) == []
    assert undecided(report) == "libz.so.1 was not given; pass --prefix with the dependencies"


def test_a_core_library_s_runtime_must_be_under_run_not_only_host(tmp_path):
    files = below("out", {"lib/libmpi.so.40": RUNTIME})
    for section, expected in (("host", ["error driver-in-core"]), ("run", [])):
        recipe = feedstock("./configure", f"requirements:\n  {section}:\n    - cuda-cudart\n")
        assert said(lint(tmp_path, files | recipe, "recipe", "--built", "out")) == expected
