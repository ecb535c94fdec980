"""Which directives a real Spack refuses. RECIPELINT_SPACK names a checkout of Spack 0.23."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import write
from tests.spack.refused_directives import REFUSED, TAKEN
from tests.spack.toys import DECLARED, package

# A failed load leaves Spack's `when` and `default_args` behind, so each has a process.
LOAD = """
import glob, os, spack.repo
for root in glob.glob("repo*"):
    if os.fork():
        os.wait()
        continue
    try:
        with spack.repo.use_repositories(root) as repositories:
            for _, variants in repositories.get_pkg_class("beam").variant_items():
                for variant in variants.values():
                    variant.validate_or_raise(variant.make_default(), "beam")
    except Exception:
        print(root, flush=True)
    os._exit(0)
"""


@pytest.mark.skipif("RECIPELINT_SPACK" not in os.environ, reason="needs a Spack checkout")
def test_spack_refuses_what_we_report_and_takes_the_rest(tmp_path):
    codes = [*(code for code, _ in REFUSED.values()), *TAKEN.values()]
    files = {"load.py": LOAD, "config/repos.yaml": "repos:: []\n"}
    for index, code in enumerate(codes):
        files[f"repo{index}/repo.yaml"] = f"repo: {{namespace: case{index}}}\n"
        files[f"repo{index}/packages/beam/package.py"] = package(DECLARED + code)
    own = {"SPACK_USER_CONFIG_PATH": "config", "SPACK_USER_CACHE_PATH": "cache"}
    done = subprocess.run(
        [sys.executable, Path(os.environ["RECIPELINT_SPACK"], "bin/spack"), "python", "load.py"],
        cwd=write(tmp_path, files),
        env=os.environ | {name: str(tmp_path / folder) for name, folder in own.items()},
        capture_output=True,
        text=True,
        check=True,
    )
    refused = {codes[int(root.removeprefix("repo"))] for root in done.stdout.split()}
    assert refused == set(codes[: len(REFUSED)])
