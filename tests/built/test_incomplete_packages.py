"""What an archive holds or lists, and that cannot be checked."""

import json

import pytest

from tests.built.told import spack
from tests.built.toys import below, dot_conda, elf, lint, package, tarball, undecided

CORE = {"lib/libbeam.so": elf()}


@pytest.mark.parametrize(
    ("path", "is_told"),
    [
        ("linux-64/beam-1.0-0.conda", True),
        ("dist/beam-1.0-py3-none-any.whl", True),
        ("lib/python3.12/ensurepip/pip-25.0-py3-none-any.whl", False),
        ("share/beam/data.zip", False),
        ("tests/beam-1.0-0.conda", False),
    ],
)
def test_a_package_inside_a_tarball(tmp_path, path, is_told):
    files = {"all.tar": tarball(CORE | {path: dot_conda(package(CORE))})}
    assert (path in undecided(lint(tmp_path, files, "all.tar"))) == is_told


@pytest.mark.parametrize("tops", ["a", "ab"])
def test_spack_prefixes_inside_a_tarball(tmp_path, tops):
    prefixes = {path: data for top in tops for path, data in below(top, spack(CORE)).items()}
    report = lint(tmp_path, {"all.tar": tarball(prefixes)}, "all.tar")
    assert ("only the first" in undecided(report)) == (len(tops) > 1)


@pytest.mark.parametrize("is_packed", [False, True])
@pytest.mark.parametrize(
    ("listed", "is_told"),
    [
        ({"_path": "lib/libwave.so"}, True),
        ({"_path": "bin/beam"}, True),
        ({"_path": "lib/libbeam.so"}, False),
        ({"_path": "lib\\libbeam.so"}, False),
        ({"_path": "var/empty", "path_type": "directory"}, False),
        ({"_path": "lib/__pycache__/a.pyc"}, False),
        ({"_path": "lib/._a"}, False),
    ],
)
def test_a_file_that_is_listed_and_absent(tmp_path, listed, is_told, is_packed):
    files = package(CORE) | {"info/paths.json": json.dumps({"paths": [listed]})}
    files = {"p.conda": dot_conda(files)} if is_packed else below("p.conda", files)
    assert ("is listed here" in undecided(lint(tmp_path, files, "p.conda"))) == is_told
