"""Our own conda package, run from a toy feedstock's tests under both builders, and their logs."""

import os
import subprocess

import pytest

from tests.helpers import check, write

BUILDERS = ["conda-build", "rattler-build"]
LINT = "recipelint check $PREFIX/lib/libbeam.so --prefix $PREFIX"
META = f"""
    package: {{name: beam, version: "1.0"}}
    source: {{path: ../src}}
    requirements:
      build:
        - {{{{ compiler('c') }}}}
      host:
        - cuda-driver-dev
        - cuda-version 12.9.*
    test:
      requires:
        - recipelint
      commands:
        - {LINT}
"""
RECIPE = f"""
    package: {{name: beam, version: "1.0"}}
    source: {{path: ../src}}
    requirements:
      build:
        - ${{{{ compiler('c') }}}}
      host:
        - cuda-driver-dev
        - cuda-version 12.9.*
    tests:
      - requirements: {{run: [recipelint]}}
        script:
          - {LINT}
"""
SOURCE = "int cuInit(unsigned);\nint beam(void) { return cuInit(0); }\n"
SCRIPT = "mkdir -p $PREFIX/lib\n$CC $CFLAGS -shared beam.c -o $PREFIX/lib/libbeam.so $LDFLAGS {}\n"
DRIVER = "-L$PREFIX/targets/x86_64-linux/lib/stubs -lcuda"


def build(conda_env, builder, folder, recipe, *channels):
    """Whether it succeeded. Its output is in build.log."""
    tools = conda_env(builder) / "bin"
    given = [word for channel in (*channels, "conda-forge") for word in ("-c", channel)]
    if builder == "conda-build":
        arguments = [recipe, "--override-channels", "--croot", "out", "--no-anaconda-upload"]
    else:
        arguments = ["build", "-r", recipe, "--output-dir", "out"]
    with open(folder / "build.log", "w") as log:
        done = subprocess.run(
            [tools / builder, *arguments, *given],
            cwd=folder,
            env=os.environ | {"PATH": f"{tools}:{os.environ['PATH']}"},
            stdout=log,
            stderr=log,
        )
    return done.returncode == 0


def toy(folder, builder, script, source=SOURCE):
    name, text = ("meta.yaml", META) if builder == "conda-build" else ("recipe.yaml", RECIPE)
    files = {f"recipe/{name}": text, "recipe/build.sh": script, "src/beam.c": source}
    files["recipe/conda_build_config.yaml"] = "c_compiler_version:\n  - '15'\n"
    return write(folder, files)


def errors_in_log(folder):
    report = check(folder, "recipe", "--log", "build.log")
    assert report["errors"] == []
    return [each["rule"] for each in report["findings"] if each["severity"] == "error"]


def test_a_missing_lcuda_fails_the_build_that_runs_our_package(conda_env, checkout, tmp_path):
    assert build(conda_env, "rattler-build", tmp_path, checkout / "conda.recipe")
    for builder in BUILDERS:
        faulty = toy(tmp_path / builder / "faulty", builder, SCRIPT.format(""))
        assert not build(conda_env, builder, faulty, "recipe", f"file://{tmp_path}/out")
        assert "-lcuda is missing" in (faulty / "build.log").read_text()
        assert errors_in_log(faulty) == ["package-check-failed"]
        sound = toy(tmp_path / builder / "sound", builder, SCRIPT.format(DRIVER))
        assert build(conda_env, builder, sound, "recipe", f"file://{tmp_path}/out")
        assert errors_in_log(sound) == []


@pytest.mark.parametrize("builder", BUILDERS)
def test_a_builder_s_log_of_a_missing_header(conda_env, tmp_path, builder):
    toy(tmp_path, builder, SCRIPT.format(""), "#include <gsl/gsl_math.h>\n")
    assert not build(conda_env, builder, tmp_path, "recipe")
    assert errors_in_log(tmp_path) == ["requirement-not-found"]
