"""The plugins that the flags promise, against toy libraries."""

import subprocess

import pytest

from tests.helpers import check, write

FOUR = ["accelerator_cuda", "btl_smcuda", "rcache_gpusm", "rcache_rgpusm"]
CUDA = "./configure --with-cuda=$PREFIX/cuda"


def library(path, symbol):
    path.parent.mkdir(parents=True, exist_ok=True)
    source = f'int {symbol}; const char driver[] = "libcuda.so.1";'
    command = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", path]
    subprocess.run(command, input=source, text=True, check=True)


@pytest.mark.parametrize(
    ("script", "plugins", "in_core", "named"),
    [
        (CUDA, FOUR, "", None),
        (CUDA, FOUR[:3], "", "rcache-rgpusm should be built as plugins, but the package does not"),
        (CUDA, FOUR[1:], FOUR[0], "libopen-pal.so.80 has them built in"),
        (f"{CUDA} --enable-mca-no-build=rcache", FOUR[:2], "", None),
        (f"{CUDA} --enable-static", [], FOUR[0], None),
        (f"{CUDA}\nrm $PREFIX/lib/openmpi/mca_rcache_*", FOUR[:2], "", None),
        (f"{CUDA}\nrm $PREFIX/lib/openmpi/*.la", FOUR[:2], "", "rcache-gpusm, rcache-rgpusm"),
        (f"{CUDA} $(./more)", [], "", None),
        ("./configure --enable-mca-dso", [], "", None),
        ("./configure --enable-mca-dso=btl-tcp,btl-ofi", [], "btl_tcp", "btl-tcp should be"),
        ("./configure --enable-mca-dso --with-ucx", [], "pml_ucx", "pml-ucx should be"),
    ],
)
def test_plugins(tmp_path, script, plugins, in_core, named):
    recipe = {
        "recipe/meta.yaml": 'package: {name: openmpi, version: "5.0.8"}\n',
        "recipe/build.sh": script,
        ".ci_support/linux_64_.yaml": "target_platform: [linux-64]\n",
    }
    library(write(tmp_path, recipe) / "out/lib/libopen-pal.so.80", f"mca_{in_core}_component")
    for name in plugins:
        library(tmp_path / f"out/lib/openmpi/mca_{name}.so", f"mca_{name}_component")
    report = check(tmp_path, "recipe", "--built", "out", "--select", "plugin-not-built")
    assert report["errors"] == []
    assert [named in f["message"] for f in report["findings"]] == ([True] if named else [])
