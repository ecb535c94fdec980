"""Each faulty sample gives exactly the findings that its case.toml lists, and its twin none."""

import shutil
import subprocess
import tomllib

import pytest

from tests.helpers import ROOT, check

SAMPLES = ROOT / "sample_recipes"
CASES = {p.parent.name: tomllib.loads(p.read_text()) for p in sorted(SAMPLES.glob("*/case.toml"))}


def lint_twin(name, twin, scratch):
    case = CASES[name]
    shutil.copytree(SAMPLES / name, scratch / name)
    for shared in SAMPLES.glob("_*"):
        (scratch / shared.name).symlink_to(shared)
    folder = scratch / name / twin
    if "build" in case:
        subprocess.run(["bash", "-ec", case["build"]], cwd=folder, check=True)
    report = check(folder, *case.get("args", []))
    assert report["errors"] == []
    return sorted(
        f"{f['rule']} {f['path']}" + (f":{f['line']}" if f["line"] else "")
        for f in report["findings"]
    )


@pytest.mark.parametrize("name", CASES)
def test_faulty_sample_gives_its_findings(name, tmp_path):
    assert CASES[name]["expect"]
    assert lint_twin(name, "faulty", tmp_path) == sorted(CASES[name]["expect"])


@pytest.mark.parametrize("name", CASES)
def test_fixed_twin_is_silent(name, tmp_path):
    assert lint_twin(name, "fixed", tmp_path) == []
