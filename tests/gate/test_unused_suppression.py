"""A comment that silences nothing is removed only if nothing else goes with it."""

import pytest

from tests.gate.recipes import CLEAN, FAULTY, META, feedstock
from tests.helpers import check, write

CASES = {
    "alone on its line": (f"# recipelint: ignore[malformed-flag]\n{CLEAN}", True),
    "one of its rules is used": (
        f"# recipelint: ignore[malformed-flag, bad-option-value]\n{FAULTY}",
        False,
    ),
    "after other words": (f"# Keep A on.  # recipelint: ignore[malformed-flag]\n{CLEAN}", False),
}


@pytest.mark.parametrize(("script", "is_removed"), CASES.values(), ids=CASES)
def test_the_edit(tmp_path, script, is_removed):
    report = check(feedstock(tmp_path, script))
    [found] = (each for each in report["findings"] if each["rule"] == "unused-suppression")
    assert bool(found.get("edits")) is is_removed


def test_a_comment_in_a_folded_script_is_kept(tmp_path):
    script = "build:\n  script: >\n    # recipelint: ignore[malformed-flag]\n    rm -r a\n"
    [found] = check(write(tmp_path, {"meta.yaml": META + script}))["findings"]
    assert (found["rule"], found["edits"]) == ("unused-suppression", [])
