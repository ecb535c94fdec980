"""Selection comes first, evidence takes the same path as recipes, and a cause is told once."""

import json
import subprocess
import sys

import pytest

from tests.built.toys import below, elf, lay_out
from tests.built.toys import package as built_package
from tests.gate.recipes import META, feedstock, package, places, spack_repo
from tests.helpers import check, write

NO_COMMA = 'return ["-DWITH_A=ON" "-DWITH_B=ON"]'
CUDA_OFF = "+ ./configure --with-cuda\nconfig.status: creating Makefile\n\n  CUDA support: no\n"


def rules(report):
    return [finding["rule"] for finding in report["findings"] if finding["severity"] != "note"]


def test_a_symptom_shows_only_when_its_cause_is_not_selected(tmp_path):
    spack_repo(tmp_path, {"beam": package(body=NO_COMMA)})
    assert rules(check(tmp_path, "--select", "missing-comma,malformed-flag")) == ["missing-comma"]
    assert rules(check(tmp_path, "--select", "malformed-flag")) == ["malformed-flag"]
    assert "malformed-flag" in rules(check(tmp_path, "--ignore", "missing-comma"))


def test_an_unselected_rule_is_not_even_imported(tmp_path):
    program = (
        "import json, sys, recipelint; recipelint.check(select='bad-selector');"
        "print(json.dumps(list(sys.modules)))"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], cwd=feedstock(tmp_path), capture_output=True, check=True
    )
    checks = [name.split(".") for name in json.loads(done.stdout) if ".checks." in name]
    assert [parts[3] for parts in checks if parts[3:] and parts[3][0] != "_"] == ["bad_selector"]


def test_a_cause_that_the_log_and_the_files_both_show_is_one_finding(tmp_path):
    feedstock(tmp_path, "./configure --with-cuda\n")
    lay_out(tmp_path, {"out/lib/libbeam.so": elf(), "build.log": CUDA_OFF})
    both = ("--select", "feature-not-built,feature-turned-off", "recipe")
    assert rules(check(tmp_path, *both, "--built", "out")) == ["feature-not-built"]
    assert rules(check(tmp_path, *both, "--log", "build.log")) == ["feature-turned-off"]
    assert len(rules(check(tmp_path, *both, "--built", "out", "--log", "build.log"))) == 1


@pytest.mark.parametrize("jobs", [1, 2])
def test_evidence_finds_its_recipe_among_those_that_workers_read(tmp_path, jobs):
    for name in "abcdefgh":
        feedstock(tmp_path / name, "./configure --with-cuda\n", META.replace("beam", name))
    lay_out(tmp_path, below("out", built_package({"lib/libf.so": elf()}, name="f")))
    report = check(tmp_path, ".", "--built", "out", "--jobs", jobs, "--select", "feature-not-built")
    assert places(report) == ["feature-not-built f/recipe/build.sh:1"]
    assert report["summary"]["recipes"] == 8


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_log_fills_in_the_recipes_that_workers_read(tmp_path, jobs):
    for name in "abcdefgh":
        feedstock(tmp_path / name, "make\n", META.replace("beam", name))
    write(tmp_path, {"f/recipe/build.sh": "cmake $CMAKE_ARGS -DA=ON $(options) .\n"})
    write(tmp_path, {"build.log": "+ cmake -DA=ON -DB=ON-DC=ON .\n"})
    report = check(tmp_path, ".", "--log", "build.log", "--jobs", jobs, "--select=malformed-flag")
    assert places(report) == ["malformed-flag f/recipe/build.sh:1"]
