"""GPU architectures, in libraries that the real nvcc wrote."""

import shutil
import subprocess

import pytest

from tests.built.toys import feedstock, lint, said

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
