"""GPU architectures, in libraries that the real nvcc wrote."""

import os
import shutil
import subprocess

import pytest

from tests.built.toys import feedstock, lint, said
from tests.helpers import check, write

KERNEL = (
    '__global__ void fill(int *x) { *x = 1; }\nextern "C" void run(int *x) { fill<<<1, 1>>>(x); }\n'
)


@pytest.fixture(scope="module")
def nvcc(conda_env):
    return shutil.which("nvcc") or conda_env("cuda-nvcc") / "bin/nvcc"


@pytest.mark.parametrize(
    ("options", "asked", "expected"),
    [
        ("-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90", "80;90", []),
        ("-gencode arch=compute_80,code=sm_80", "80;90", ["error missing-gpu-arch"]),
        ("-gencode arch=compute_80,code=compute_80", "80-virtual", []),
        ("-arch sm_80", "90", ["warning missing-gpu-arch"]),
        ("-gencode arch=compute_90a,code=sm_90a", "90a", []),
        ("-gencode arch=compute_90,code=sm_90", "90a", ["warning missing-gpu-arch"]),
        ("-gencode arch=compute_100f,code=sm_100f", "100f", []),
        ("-rdc=true -arch sm_86", "86", []),
        ("-rdc=true -arch sm_86", "75", ["error missing-gpu-arch"]),
        ("-Xfatbin -compress-all -arch sm_89", "75;89", ["error missing-gpu-arch"]),
    ],
)
def test_real_fat_binaries(tmp_path, nvcc, options, asked, expected):
    (tmp_path / "out/lib").mkdir(parents=True)
    (tmp_path / "k.cu").write_text(KERNEL)
    command = [nvcc, "-shared", "-Xcompiler", "-fPIC", *options.split(), "k.cu"]
    subprocess.run([*command, "-o", "out/lib/libbeam.so"], cwd=tmp_path, check=True)
    recipe = feedstock(f"cmake -DUSE_CUDA=ON '-DCMAKE_CUDA_ARCHITECTURES={asked}' .")
    report = lint(tmp_path, recipe, "recipe", "--built", "out")
    assert said(report, "missing-gpu-arch", "feature-not-built", "underlinked") == expected
    assert report["undecided"] == []


def test_the_cure_for_an_architecture_that_nvcc_has_dropped(tmp_path, nvcc):
    def findings_after(options):
        script = f"{nvcc} -c k.cu {options}"
        write(tmp_path, feedstock(script) | {"k.cu": KERNEL})
        # As conda-forge's activation script sets it.
        given = os.environ | {"NVCC_GENCODE": "-gencode=arch=compute_80,code=sm_80"}
        with open(tmp_path / "build.log", "w") as log:
            command = ["bash", "-exc", script]
            done = subprocess.run(command, cwd=tmp_path, env=given, stdout=log, stderr=log)
        report = check(tmp_path, "recipe", "--log=build.log", "--select=gpu-arch-refused")
        return done.returncode, report["findings"]

    status, [finding] = findings_after("-gencode=arch=compute_35,code=sm_35")
    assert status
    assert "$NVCC_GENCODE" in finding["fix"]
    assert findings_after("$NVCC_GENCODE") == (0, [])
