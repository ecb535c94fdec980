"""What to do about a package that spack.yaml names and no repository has."""

import pytest

from tests.helpers import check, write
from tests.spack.toys import package


@pytest.mark.parametrize(
    ("name", "fix"),
    [("wvae", "Write wave"), ("telescope", "Correct the name, or add its repository to repos")],
)
def test_no_such_package(tmp_path, name, fix):
    files = {
        "env/spack.yaml": f"spack:\n  specs: [wave, {name}]\n  repos: [../builtin]\n",
        "builtin/repo.yaml": "repo: {namespace: builtin}",
        "builtin/packages/gcc/package.py": package("pass", name="Gcc"),
        "builtin/packages/wave/package.py": package("pass", name="Wave"),
    }
    [found] = check(write(tmp_path, files), "env", "--select=no-such-package")["findings"]
    assert found["fix"] == fix
