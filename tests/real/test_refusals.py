"""The commands and requirements that we say are refused are refused by the real programs."""

import os
import subprocess

import pytest

from tests.conda import test_unknown_key as keys
from tests.conda.test_refused_recipes import RIGHT, WRONG
from tests.helpers import write
from tests.requirements.test_steps import REFUSED

PROJECT = {
    "CMakeLists.txt": 'cmake_minimum_required(VERSION 3.20)\nproject(toy NONE)\ninstall(CODE "")\n',
    "Makefile": "all:\n\ttrue\n",
    "Cargo.toml": '[package]\nname = "toy"\nversion = "1.0.0"\nedition = "2021"\n',
    "src/main.rs": "fn main() {}\n",
    "sub/pyproject.toml": "",
}


@pytest.mark.parametrize("command", REFUSED)
def test_the_program_refuses_the_command(conda_env, tmp_path, command):
    tools = conda_env("cmake", "meson", "ninja", "pip", *["rust"] * command.startswith("cargo"))
    variables = {"PATH": f"{tools}/bin{os.pathsep}{os.environ['PATH']}", "PIP_NO_INDEX": "True"}
    settings = {"cwd": write(tmp_path, PROJECT), "env": os.environ | variables}
    subprocess.run("cmake -G Ninja -B build", shell=True, check=True, **settings)
    done = subprocess.run(command, shell=True, capture_output=True, text=True, **settings)
    said = (done.stdout + done.stderr).lower()
    words = (
        "usage",
        "unexpected argument",
        "requirement",
        "no longer supported",
        "unknown command",
    )
    assert done.returncode != 0 and any(word in said for word in words), said


def renders(conda_env, folder, recipe):
    program = conda_env("rattler-build") / "bin/rattler-build"
    command = [program, "build", "-r", write(folder, {"recipe.yaml": recipe}), "--render-only"]
    return subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.parametrize("written", RIGHT + [w for w, _, _ in WRONG.values() if "{{" not in w])
def test_rattler_build_refuses_the_requirement(conda_env, tmp_path, written):
    recipe = f"{keys.HEAD}requirements:\n  host:\n    - {written}\n"
    assert renders(conda_env, tmp_path, recipe) == (written in RIGHT)


@pytest.mark.parametrize("recipe", [*keys.TAKEN.values(), *(r for r, _ in keys.REFUSED.values())])
def test_rattler_build_refuses_the_key(conda_env, tmp_path, recipe):
    assert renders(conda_env, tmp_path, recipe) == (recipe in keys.TAKEN.values())


def test_rattler_build_passes_over_a_stray_key_in_a_test(conda_env, tmp_path):
    assert renders(conda_env, tmp_path, keys.IGNORED)
