"""Small recipes and repositories for the tests of the command line."""

import subprocess

from tests.helpers import write

META = """\
package:
  name: beam
  version: "1.0"
"""
CLEAN = "cmake $CMAKE_ARGS -DWITH_A=ON .\n"
#: One `malformed-flag` error, for `GLUED`.
GLUED = "-DWITH_A=ON-DWITH_B=ON"
FAULTY = f"cmake $CMAKE_ARGS {GLUED} .\n"


def variant(platform="linux-64", **keys):
    keys = {"target_platform": platform, **keys}
    return "".join(f"{key}:\n- '{value}'\n" for key, value in keys.items())


def feedstock(folder, script=FAULTY, meta=META, variants=None):
    variants = {"linux_64_": variant()} if variants is None else variants
    files = {f".ci_support/{name}.yaml": text for name, text in variants.items()}
    return write(folder, {"recipe/meta.yaml": meta, "recipe/build.sh": script, **files})


def package(name="Beam", body=f'return ["{GLUED}"]', base="CMakePackage", head="", directives=""):
    return f"""\
{head or "from spack_repo.builtin.build_systems.cmake import CMakePackage"}

from spack.package import *


class {name}({base}):
    version("1.0", sha256="0"), depends_on("c", type="build")
    {directives}

    def cmake_args(self):
        {body}
"""


def spack_repo(folder, packages, root="spack_repo/site"):
    files = {f"{root}/packages/{name}/package.py": text for name, text in packages.items()}
    return write(folder, {f"{root}/repo.yaml": "repo:\n  namespace: site\n  api: v2.0\n", **files})


def git(folder, *args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    command = ["git", *identity, "-c", "commit.gpgsign=false", *map(str, args)]
    return subprocess.run(
        command, cwd=folder, check=True, capture_output=True, text=True
    ).stdout.strip()


def commit(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "-q", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "change")
    return git(folder, "rev-parse", "HEAD")


def branch(folder):
    """Commit what is there as `main`, and start a pull request's branch from it."""
    commit(folder)
    git(folder, "switch", "-q", "-c", "change")
    return folder


def places(report):
    assert report["errors"] == []
    return [f"{f['rule']} {f['path']}:{f['line']}" for f in report["findings"]]
