"""Files as users have stored them. Every later release must read these, so they never change."""

import subprocess
from pathlib import Path

import pytest

from tests.gate.recipes import FAULTY, META, feedstock, package, places, spack_repo
from tests.helpers import check, run, write

#: A site's `--rules` folder in format 1: copies of that release's files, and additions of its own.
RULES_1 = Path(__file__).parent / "stored" / "rules"
BASELINE_1 = """\
{
 "version": 1,
 "known": [
  {
   "path": "recipe/build.sh",
   "rule": "malformed-flag",
   "severity": "error",
   "message": "in the words of an earlier release",
   "code": "cmake $CMAKE_ARGS -DWITH_A=ON-DWITH_B=ON ."
  }
 ]
}
"""
SETTINGS_1 = """\
version = 1
select = ["malformed-flag", "undefined-variable"]
ignore = ["underlinked"]
exclude = ["recipes/example"]
fail-on = "warning"
strict = true
show-notes = true
baseline = "known.json"
rules = []
spack-repos = []

[per-path-ignores]
"*/lib/plugins" = ["stub-in-rpath"]
"""


def test_version_1_of_the_settings_and_the_baseline(tmp_path):
    write(feedstock(tmp_path), {"recipelint.toml": SETTINGS_1, "known.json": BASELINE_1})
    code, out, _ = run(tmp_path, "check")
    assert code == 0 and out.startswith("No findings; 1 in the baseline.")


def test_an_entry_in_other_words_excuses_only_its_own_line(tmp_path):
    write(feedstock(tmp_path, FAULTY.replace("WITH_B", "WITH_C")), {"known.json": BASELINE_1})
    report = check(tmp_path, "--baseline", "known.json")
    assert places(report) == ["malformed-flag recipe/build.sh:1"]


@pytest.mark.parametrize(
    "script",
    [
        f"# recipelint: ignore[malformed-flag] upstream wants it\n{FAULTY}",
        f"{FAULTY.strip()}  # recipelint: ignore[undefined-variable, malformed-flag] wanted\n",
    ],
)
def test_suppression_comments(tmp_path, script):
    report = check(feedstock(tmp_path, script), "--ignore", "unused-suppression")
    assert places(report) == [] and report["summary"]["suppressed"] == 1


def test_a_stored_project_file(tmp_path):
    report = check(feedstock(tmp_path, "./configure --with-wave\n"), "--rules", RULES_1)
    assert "silently-disabled recipe/build.sh:1" in places(report)


def test_a_stored_library_file(tmp_path):
    source = b"int waveInit(int); int start(void) { return waveInit(0); }"
    compiler = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", tmp_path / "libbeam.so"]
    subprocess.run(compiler, input=source, check=True)
    [finding] = check(tmp_path, "libbeam.so", "--rules", RULES_1)["findings"]
    assert finding["rule"] == "underlinked" and "-lwave" in finding["message"]


def test_the_exports_of_a_stored_conda_file(tmp_path):
    meta = META + "requirements:\n  build:\n    - site-tools\n"
    feedstock(tmp_path, "./configure --with-site=$SITE_ROOT\n", meta)
    assert "--with-site=$SITE_ROOT " in run(tmp_path, "flags", "--rules", RULES_1)[1]


def test_the_features_of_a_stored_conda_file(tmp_path):
    script = "if [[ $target_platform == osx-* ]]; then on=--enable-wave; fi\n./configure ${on:-}\n"
    feedstock(tmp_path, script, META + "requirements:\n  host:\n    - libwave\n")
    assert "feature-not-enabled recipe/build.sh:1" in places(check(tmp_path, "--rules", RULES_1))


def test_a_stored_spack_file(tmp_path):
    spack_repo(tmp_path, {"beam": package()})
    expected = "malformed-flag spack_repo/site/packages/beam/package.py:11"
    assert expected in places(check(tmp_path, "--rules", RULES_1))
