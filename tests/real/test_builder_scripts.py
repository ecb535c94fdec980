"""A script gets the same variables and branches from us as from each real builder."""

import json
import os
import random
import subprocess

import pytest

from recipelint.knowledge import Knowledge
from recipelint.readers.conda import read_conda_recipe
from recipelint.readers.files import DiskFiles
from tests.helpers import write

KEYS = {"abi": "2", "gui": "'false'", "debug": "false", "lib": "'1.10'", "mpi": "mpich"}
KEYS |= {"flavour": "fast"}
SETTINGS = KEYS | {"python": "3.12.* *_cpython", "target_platform": "linux-64"}
VARIANT = "".join(f"{key}:\n- {value}\n" for key, value in SETTINGS.items())
BUILDER_VARIABLES = ["host_platform", "target_platform", "build_platform", "SUBDIR", "PKG_NAME"]
COMMON_TESTS = ["linux", "osx", "unix", "win", "linux64", "x86_64", "aarch64", 'mpi == "mpich"']
COMMON_TESTS += ["abi == 2", 'abi == "2"', "abi >= 2", "debug", 'lib == "1.10"', "gui"]
RATTLER_TESTS = ["linuxaarch64", "osxarm64", 'gui == "false"', "abi is int", 'match(lib, ">1")']
RATTLER_TESTS += ['match(lib, "==1")', 'match(lib, "1.1.*")', 'match(lib, "<=1.10,>1.9")']
RATTLER_TESTS += ['match(python, "~=3.11.0")', 'match(python, "!=3.12")', 'match(python, ">3")']
CONDA_BUILD_TESTS = ['str(mpi).replace("ch", "") == "mpi"', '"".join(("a", "b")) == "ab"']


def expressions(atoms, seed):
    chance = random.Random(seed)
    pairs = (chance.sample(atoms, 2) for _ in range(12))
    joiners = ["and", "or", "and not", "or not"]
    return atoms + [f"{a} {chance.choice(joiners)} {b}" for a, b in pairs]


def printing(names):
    return "cmake " + " ".join(f"-D{name}=${{{name}:-unset}}" for name in names)


def theirs(folder, *command):
    """The arguments that a stand-in for cmake gets."""
    write(folder, {"bin/cmake": f'#!/bin/sh\necho "$@" >> {folder}/calls\n'})
    (folder / "bin/cmake").chmod(0o755)
    path = f"{folder}/bin:{command[0].parent}:{os.environ['PATH']}"
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return sorted((folder / "calls").read_text().splitlines())


def ours(path):
    recipe = read_conda_recipe(str(path), DiskFiles(), Knowledge())
    calls = (call for build in recipe.builds for call in build.calls)
    return sorted(" ".join(map(str, call.flags)) for call in calls)


def rattler_build(folder, conda_env, recipe, script=""):
    files = {"recipe/recipe.yaml": json.dumps(recipe), "recipe/probe.sh": script}
    write(folder, files | {".ci_support/linux.yaml": VARIANT})
    program = conda_env("rattler-build") / "bin/rattler-build"
    arguments = ["build", "-r", "recipe", "-m", ".ci_support/linux.yaml", "--test", "skip"]
    calls = theirs(folder, program, *arguments, "--env-isolation", "none")
    assert ours(folder / "recipe/recipe.yaml") == calls
    return calls


def test_rattler_build_s_conditions(tmp_path, conda_env):
    tests = expressions(COMMON_TESTS + RATTLER_TESTS, 1)
    script = [{"if": test, "then": f"cmake -DT{n}=ON"} for n, test in enumerate(tests)]
    recipe = {"package": {"name": "beam", "version": "1.0"}, "build": {"script": script}}
    assert len(rattler_build(tmp_path, conda_env, recipe)) > 15


@pytest.mark.parametrize("noarch", [{}, {"noarch": "generic"}])
def test_rattler_build_s_variables(tmp_path, conda_env, noarch):
    def output(name, **build):
        build = {"script": {"file": "probe.sh"}} | noarch | build
        return {"package": {"name": name}, "build": build}

    outputs = [
        output("plain"),
        output("listed", variant={"use_keys": ["abi", "debug"]}),
        output("skipping", skip=['mpi == "nompi"']),
        output("passing", script={"file": "probe.sh", "env": {"X": "${{ gui }}"}}),
        output("described") | {"about": {"summary": "${{ flavour }}"}},
        output("untaken") | {"requirements": {"run": [{"if": "osx", "then": "${{ mpi }}"}]}},
    ]
    recipe = {"recipe": {"name": "beam", "version": "1.0"}, "outputs": outputs}
    recipe = {"context": {"release": "${{ lib }}"}} | recipe
    script = printing([*KEYS, *BUILDER_VARIABLES, "CONDA_BUILD_CROSS_COMPILATION"])
    assert len(rattler_build(tmp_path, conda_env, recipe, script)) == len(outputs)


def test_conda_build_s_selectors_and_variables(tmp_path, conda_env):
    tests = expressions(COMMON_TESTS + CONDA_BUILD_TESTS, 2)
    lines = [f"    - cmake -DT{n}=ON  # [{test}]" for n, test in enumerate(tests)]
    lines += ["    - cmake -DEXTRA=ON  # [linux64]]", "    - bash $RECIPE_DIR/build_top.sh"]
    meta = "\n".join(
        [
            "package: {name: beam-split, version: '1.0'}",
            "build:\n  script_env:\n    - BACKEND=fast\n  script:",
            *lines,
            "outputs:\n  - name: bare\n    script: output.sh",
            "  - name: own\n    script: output.sh\n    build:\n      number: 1",
        ]
    )
    files = {
        "recipe/meta.yaml": meta,
        "recipe/build_top.sh": printing([*BUILDER_VARIABLES, "mpi", "BACKEND"]),
        "recipe/output.sh": printing(["PKG_NAME", "BACKEND", "flavour"]),
        ".ci_support/linux.yaml": VARIANT,
    }
    program = conda_env("conda-build") / "bin/conda-build"
    arguments = ["-m", ".ci_support/linux.yaml", "--no-test", "--croot", tmp_path / "work"]
    arguments += ["--override-channels", "-c", "conda-forge"]
    calls = theirs(write(tmp_path, files), program, "recipe", *arguments)
    assert ours(tmp_path / "recipe/meta.yaml") == calls
