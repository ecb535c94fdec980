"""GitLab's code quality report, JUnit XML, the counts by rule and shell completion."""

import json
import subprocess

import jsonschema
import pytest
from junitparser import JUnitXml

from tests.gate.recipes import CLEAN, FAULTY, feedstock
from tests.helpers import run, write

#: What GitLab's manual requires of a report, under "Code Quality report format".
CODE_QUALITY = {
    "type": "array",
    "items": {
        "type": "object",
        "required": ["description", "check_name", "fingerprint", "severity", "location"],
        "properties": {
            "severity": {"enum": ["info", "minor", "major", "critical", "blocker"]},
            "location": {
                "required": ["path", "lines"],
                "properties": {
                    "path": {"type": "string", "not": {"pattern": r"^\.?/"}},
                    "lines": {"required": ["begin"], "properties": {"begin": {"type": "integer"}}},
                },
            },
        },
    },
}


def gitlab(folder, *args):
    entries = json.loads(run(folder, "check", "--format=gitlab", *args)[1])
    jsonschema.validate(entries, CODE_QUALITY)
    return entries


def test_gitlab_s_fingerprints_differ_and_survive_a_moved_line(tmp_path):
    before = gitlab(feedstock(tmp_path, FAULTY * 2), "./recipe")
    after = gitlab(feedstock(tmp_path, "set -e\n" + FAULTY * 2))
    assert len({entry["fingerprint"] for entry in before}) == 2
    assert [e["fingerprint"] for e in before] == [e["fingerprint"] for e in after]
    assert [entry["location"]["lines"]["begin"] for entry in after] == [2, 3]


def test_gitlab_shows_whatever_fails_the_run(tmp_path):
    (feedstock(tmp_path, CLEAN) / ".ci_support/linux_64_.yaml").unlink()
    assert gitlab(tmp_path) == []
    assert [e["severity"] for e in gitlab(tmp_path, "--strict", ".", "absent")] == [
        "major",
        "minor",
    ]


@pytest.mark.parametrize(
    ("script", "args", "counts"),
    [
        (CLEAN, [], (1, 0, 0, 0)),
        (FAULTY.replace("B=ON", "B='<&]]>\x1b'"), [], (1, 1, 0, 0)),
        ("make $NCPUS", [], (1, 0, 0, 1)),
        ("make $NCPUS", ["--fail-on=warning"], (1, 1, 0, 0)),
        (CLEAN, [".", "absent"], (1, 0, 1, 0)),
    ],
)
def test_a_junit_case_fails_if_the_run_does(tmp_path, script, args, counts):
    code, out, _ = run(feedstock(tmp_path, script), "check", "--format=junit", *args)
    (suite,) = JUnitXml.fromstring(out.encode())
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == counts
    suite.update_statistics()
    assert (suite.tests, suite.failures, suite.errors, suite.skipped) == counts
    assert bool(code) == bool(suite.failures + suite.errors)


def test_statistics_count_by_rule(tmp_path):
    code, out, _ = run(feedstock(tmp_path, FAULTY * 2 + "make $NCPUS"), "check", "--statistics")
    assert code == 1
    assert [line.split()[:3] for line in out.splitlines()[:2]] == [
        ["2", "error", "malformed-flag"],
        ["1", "warning", "undefined-variable"],
    ]
    first = json.loads(run(tmp_path, "check", "--statistics", "--format=json")[1])[0]
    assert first == {"rule": "malformed-flag", "severity": "error", "findings": 2, "fixable": 2}


def test_bash_completes_an_option(tmp_path):
    write(tmp_path, {"completion": run(tmp_path, "completion", "bash")[1].encode()})
    ask = "COMP_WORDS=(recipelint check --unsa); COMP_CWORD=2; _shtab_recipelint; echo $COMPREPLY"
    done = subprocess.run(["bash", "-c", f". completion; {ask}"], cwd=tmp_path, capture_output=True)
    assert done.stdout == b"--unsafe-fixes\n"
