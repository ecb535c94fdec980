"""The batch reader's cases under Wine's cmd, which is the only cmd that runs on Linux."""

import os
import re
import shutil
import subprocess

import pytest

from tests.conda.test_batch import FOLLOWED

pytestmark = pytest.mark.skipif(not shutil.which("wine"), reason="needs Wine")


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    return os.environ | {"WINEPREFIX": str(tmp_path_factory.mktemp("wine")), "WINEDEBUG": "-all"}


@pytest.mark.parametrize(("script", "flags"), FOLLOWED)
def test_cmd_passes_the_same_flags(tmp_path, wine, script, flags):
    text = "@echo off\n" + script.replace("cmake ", "echo ") + "\n"
    (tmp_path / "bld.bat").write_text(text, newline="\r\n")
    command = ["wine", "cmd", "/c", "bld.bat"]
    done = subprocess.run(
        command, cwd=tmp_path, env=wine | {"mpi": "msmpi"}, capture_output=True, text=True
    )
    assert " ".join(re.findall(r"-D\S+", done.stdout)) == flags
