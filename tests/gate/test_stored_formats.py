"""Files as users have stored them. Every later release must read these, so they never change."""

from tests.gate.recipes import FAULTY, feedstock, places
from tests.helpers import check, run, write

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
