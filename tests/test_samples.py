"""Each faulty sample gives exactly the findings that its case.toml lists, and its twin none."""

import shutil
import subprocess
import tomllib

import pytest

from tests.helpers import ROOT, check, run

SAMPLES = ROOT / "sample_recipes"
#: By `rule/case`.
CASES = {
    path.parent.relative_to(SAMPLES).as_posix(): tomllib.loads(path.read_text())
    for path in sorted(SAMPLES.glob("*/*/case.toml"))
}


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
    assert name.partition("/")[0] in (found.split()[0] for found in CASES[name]["expect"])
    assert lint_twin(name, "faulty", tmp_path) == sorted(CASES[name]["expect"])


@pytest.mark.parametrize("name", CASES)
def test_fixed_twin_is_silent(name, tmp_path):
    assert lint_twin(name, "fixed", tmp_path) == []


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if "build" not in case])
def test_a_fix_turns_the_faulty_sample_into_its_twin(name, tmp_path):
    shutil.copytree(SAMPLES / name, tmp_path / name)
    faulty, fixed = tmp_path / name / "faulty", tmp_path / name / "fixed"
    before = contents(faulty)
    run(faulty, "check", *CASES[name].get("args", []), "--fix", "--unsafe-fixes", "--show-notes")
    assert contents(faulty) == (contents(fixed) if CASES[name].get("fixable") else before)
