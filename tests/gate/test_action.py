"""The Action's own lint step, as action.yml has it, in a clone such as GitHub would make."""

import json
import os
import re
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from tests.gate.recipes import CLEAN, FAULTY, branch, commit, feedstock, git
from tests.helpers import ROOT, write

ACTION = YAML(typ="safe").load(ROOT / "action.yml")
NEW_FAULT = "cmake $CMAKE_ARGS -DWITH_C=ON-DWITH_D=ON .\n"


class Job:
    event = "pull_request"

    def __init__(self, folder):
        self.temp, self.origin, self.workspace = (folder / n for n in ("temp", "origin", "work"))
        branch(feedstock(self.origin, "./configure --with-x\n" + FAULTY))
        python = f'#!/bin/sh\nexec "{sys.executable}" "$@"\n'
        write(self.temp, {"recipelint-venv/bin/python": python, "event.json": "{}"})
        (self.temp / "recipelint-venv/bin/python").chmod(0o755)

    def pull_request(self, files, depth=2):
        base, head = git(self.origin, "rev-parse", "main"), commit(write(self.origin, files))
        git(self.origin, "switch", "-q", "main")
        # The base branch has moved on since the event, and brought in a fault of its own.
        feedstock(self.origin / "other")
        commit(self.origin)
        git(self.origin, "merge", "-q", "--no-ff", "--no-edit", "change")
        git(self.temp, "clone", "-q", f"--depth={depth}", self.origin.as_uri(), self.workspace)
        event = {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}}
        write(self.temp, {"event.json": json.dumps(event)})
        return self

    def push(self):
        git(self.temp, "clone", "-q", self.origin, self.workspace)
        return self

    def run(self, **given):
        inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
        inputs |= {name.replace("_", "-"): value for name, value in given.items()}
        step = ACTION["runs"]["steps"][-1]
        environment = {
            name: inputs[found[1]] if found else sys.executable
            for name, value in step["env"].items()
            for found in [re.fullmatch(r"\$\{\{ inputs\.(\S+) }}", value)]
        }
        write(self.temp, {"summary": "", "output": ""})
        environment |= {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTIONS": "true",
            "GITHUB_EVENT_NAME": self.event,
            "GITHUB_EVENT_PATH": str(self.temp / "event.json"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_OUTPUT": str(self.temp / "output"),
        }
        done = subprocess.run(
            ["bash", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        self.log, self.summary = done.stdout + done.stderr, (self.temp / "summary").read_text()
        self.outputs = dict(x.split("=") for x in (self.temp / "output").read_text().split())
        return done.returncode


@pytest.fixture
def job(tmp_path):
    return Job(tmp_path)


def test_a_new_fault_fails_with_an_annotation_a_summary_and_counts(job):
    assert job.pull_request({"recipe/build.sh": FAULTY + NEW_FAULT}).run(sarif="out/r.sarif") == 1
    assert re.findall(r"^::error file=(.*?),line=(\d+)", job.log, re.M) == [
        ("recipe/build.sh", "2")
    ]
    assert "### Findings" in job.summary and "\n- --with-x " in job.summary
    assert job.outputs.keys() == ACTION["outputs"].keys()
    assert (job.outputs["errors"], job.outputs["exit-code"]) == ("1", "1")
    [result] = json.loads((job.workspace / "out/r.sarif").read_text())["runs"][0]["results"]
    assert "primaryLocationLineHash" in result["partialFingerprints"]


def test_the_base_is_not_compared_with_itself(job):
    job.pull_request({"recipe/build.sh": FAULTY + NEW_FAULT}).event = "pull_request_target"
    assert job.run() == 1
    git(job.workspace, "checkout", "-q", "HEAD^1")
    assert job.run() == 2 and "compared with itself" in job.log


def test_old_debt_passes_unless_the_base_is_none(job):
    assert job.pull_request({"recipe/build.sh": "set -e\n" + FAULTY}).run() == 0
    assert (job.run(base="none"), job.outputs["errors"]) == (1, "2")


def test_files_of_the_pull_request_are_not_imported(job):
    names = ("recipelint/__init__.py", "json.py", "jinja2.py", "sitecustomize.py")
    assert job.pull_request(dict.fromkeys(names, "raise SystemExit(9)\n")).run(base="none") == 1


def test_the_default_shallow_checkout_is_told_what_to_do(job):
    assert job.pull_request({"recipe/build.sh": CLEAN}, depth=1).run() == 2
    assert "::error" in job.log and "fetch-depth" in job.log and "fetch-depth" in job.summary


def test_inputs(job):
    job.push()
    feedstock(job.workspace / "-a b", "# recipelint: ignore[none]\n" + CLEAN)
    assert job.run() == 1
    assert job.run(paths="-a b") == 0
    assert job.run(paths="\n-a*\n", fail_on="warning") == 1
    assert job.run(paths="-a b", built="out/*.conda") == 2
    assert job.run(strict="maybe") == 2 and "must be true or false" in job.log


def test_every_input_reaches_the_step_through_its_environment():
    steps = ACTION["runs"]["steps"]
    assert not any("${{" in step.get("run", "") for step in steps)
    expected = {f"INPUT_{name.upper().replace('-', '_')}" for name in ACTION["inputs"]}
    assert steps[-1]["env"].keys() == expected | {"PYTHON"}
