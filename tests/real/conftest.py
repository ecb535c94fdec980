"""Published packages and real tools, taken from conda-forge and kept between runs."""

import fcntl
import hashlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.gate.recipes import commit, git
from tests.helpers import ROOT

CACHE = Path(os.environ.get("RECIPELINT_TEST_CACHE", ROOT / ".cache" / "real"))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.real)


@pytest.fixture(scope="session")
def conda_env():
    """Make an environment of the given specs and return its prefix. Tests must not change it.

    Each `conda-meta/*.json` in it names the package's archive and unpacked folder.
    """
    if not shutil.which("micromamba"):
        pytest.fail("these tests need micromamba on PATH")

    def create(*specs, deps=True):
        """A spec may also be one of micromamba's options, such as `--platform=win-64`."""
        prefix = CACHE / "envs" / hashlib.sha256(repr((specs, deps)).encode()).hexdigest()[:12]
        prefix.parent.mkdir(parents=True, exist_ok=True)
        done = prefix.with_suffix(".done")
        with open(CACHE / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not done.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                command = ["micromamba", "create", "-qy", "-r", CACHE / "mamba", "-p", prefix]
                command += ["--override-channels", "-c", "conda-forge", *specs]
                command += [] if deps else ["--no-deps"]
                # Without it no package for macOS can be installed on Linux.
                subprocess.run(command, check=True, env=os.environ | {"CONDA_OVERRIDE_OSX": "14"})
                done.touch()
        return prefix

    return create


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """The work tree as it is now, committed in a repository of its own."""
    copy = tmp_path_factory.mktemp("checkout")
    for name in git(ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    commit(copy)
    return copy
