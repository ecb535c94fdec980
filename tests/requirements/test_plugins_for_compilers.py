"""A plugin for Cython runs it for other packages, and compiles nothing itself."""

import pytest

from tests.helpers import check, write
from tests.spack.toys import package


@pytest.mark.parametrize(
    ("name", "types", "count"),
    [
        ("py_beam_cython", '("build", "run")', 0),
        ("py_beam_cython", '"build"', 1),
        ("py_beam", '("build", "run")', 1),
    ],
)
def test_a_plugin_needs_no_compiler(tmp_path, name, types, count):
    text = package(f'version("1")\ndepends_on("py-cython", type={types})', "PythonPackage")
    text = text.replace("Beam", name.title().replace("_", ""))
    write(tmp_path, {f"{name}/package.py": text})
    assert len(check(tmp_path, "--select", "missing-language")["findings"]) == count
