"""Comments, settings and baselines."""

import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.readers.comments import read_suppressions
from tests.gate.recipes import (
    CLEAN,
    FAULTY,
    GLUED,
    META,
    feedstock,
    package,
    places,
    spack_repo,
    variant,
)
from tests.helpers import check, rules_of, run, write

IGNORE = "# recipelint: ignore[malformed-flag] upstream wants it so"


@pytest.mark.parametrize(
    "script",
    [
        f"{IGNORE}\n{FAULTY}",
        f"{IGNORE}\n# more words\n\n{FAULTY}",
        f"{FAULTY.strip()}  {IGNORE}\n",
        f"{IGNORE}\ncmake $CMAKE_ARGS \\\n{GLUED} \\\n.\n",
        f"cmake $CMAKE_ARGS \\\n  {GLUED} \\\n  . {IGNORE}\n",
        f'args=(\n  {GLUED}  {IGNORE}\n)\ncmake $CMAKE_ARGS "${{args[@]}}" .\n',
        f'{IGNORE}\nargs=(\n  {GLUED}\n)\ncmake $CMAKE_ARGS "${{args[@]}}" .\n',
        f"#recipelint:ignore[underlinked, malformed-flag]\n{FAULTY}",
    ],
)
def test_a_comment_in_shell_silences(tmp_path, script):
    report = check(feedstock(tmp_path, script))
    assert (rules_of(report), report["summary"]["suppressed"]) == ([], 1)


@pytest.mark.parametrize(
    ("script", "rules"),
    [
        (f"{IGNORE}\ntrue\n{FAULTY}", ["unused-suppression", "malformed-flag"]),
        (f"true {IGNORE}\n{FAULTY}", ["unused-suppression", "malformed-flag"]),
        (f"{FAULTY}{IGNORE}\n", ["malformed-flag", "unused-suppression"]),
        (f'echo " {IGNORE}"; {FAULTY}', ["malformed-flag"]),
        (f"# recipelint: ignore\n{FAULTY}", ["bad-suppression", "malformed-flag"]),
        (f"# recipelint: ignore[]\n{FAULTY}", ["bad-suppression", "malformed-flag"]),
        (f"# recipelint: ignore[malformed]\n{FAULTY}", ["bad-suppression", "malformed-flag"]),
        (f"# recipelint: ignore[underlinked] needs a build\n{CLEAN}", []),
    ],
)
def test_a_comment_silences_nothing_else(tmp_path, script, rules):
    assert rules_of(check(feedstock(tmp_path, script))) == rules


@pytest.mark.parametrize("args", [["--variant", "linux*"], ["--ignore", "malformed-flag"]])
def test_a_partial_run_calls_no_comment_unused(tmp_path, args):
    assert rules_of(check(feedstock(tmp_path, f"{IGNORE}\n{CLEAN}"), *args)) == []


def test_too_many_comments_meet_a_limit(tmp_path):
    (error,) = check(feedstock(tmp_path, f"{IGNORE}\n" * 1001 + CLEAN))["errors"]
    assert "limit of 1,000 suppression comments" in error["message"]


def test_a_finding_in_many_variants_is_suppressed_once(tmp_path):
    variants = {name: variant(name) for name in ("linux-64", "linux-aarch64", "osx-64")}
    report = check(feedstock(tmp_path, f"{IGNORE}\n{FAULTY}", variants=variants))
    assert (rules_of(report), report["summary"]["suppressed"]) == ([], 1)


@given(st.lists(st.text("ab #'\"\\()[]\t", max_size=12) | st.just(IGNORE), max_size=12))
def test_a_comment_covers_its_own_line_and_stays_in_the_file(lines):
    for comment in read_suppressions("build.sh", "\n".join(lines)):
        assert comment.at.line in comment.covers
        assert 1 <= comment.covers[0] <= comment.covers[-1] <= len(lines)


@pytest.mark.parametrize("saved", ["\ufeff{}", "# caf\xe9\n{}"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_comments_hold_in_files_as_people_save_them(tmp_path, saved, line_end):
    text = saved.format(package(body=f'{IGNORE}\n        return ["{GLUED}"]')).rstrip()
    data = text.replace("\n", line_end).encode("utf-8" if "\ufeff" in text else "latin-1")
    report = check(write(tmp_path, {"a b/beam/package.py": data}))
    assert (rules_of(report), report["summary"]["suppressed"]) == ([], 1)


def test_a_gap_can_be_accepted(tmp_path):
    script = '# recipelint: ignore[not-read] upstream\'s own\nsource "$SRC_DIR/a.sh"\n'
    assert "not-read" not in [u["rule"] for u in check(feedstock(tmp_path, script))["undecided"]]


@pytest.mark.parametrize("name", ["meta.yaml", "recipe.yaml"])
def test_a_comment_in_yaml_silences(tmp_path, name):
    recipe = f"{META}build:\n  {IGNORE}\n  script:\n    - {FAULTY}"
    assert rules_of(check(write(tmp_path, {name: recipe}))) == []


@pytest.mark.parametrize(
    ("name", "line", "is_selector"),
    [
        ("meta.yaml", f"- a  {IGNORE}", True),
        ("conda_build_config.yaml", f"- a  {IGNORE}", True),
        ("meta.yaml", f"  {IGNORE}", False),
        ("meta.yaml", f"- a  {IGNORE} (really)", False),
        ("meta.yaml", f"- a  {IGNORE}  # [linux]", False),
        ("recipe.yaml", f"- a  {IGNORE}", False),
    ],
)
def test_where_conda_build_would_see_a_selector(name, line, is_selector):
    assert [c.is_selector for c in read_suppressions(name, line)] == [is_selector]


@pytest.mark.parametrize(
    "body",
    [
        f'return ["{GLUED}"]  {IGNORE}',
        f'{IGNORE}\n        return ["{GLUED}", "-DLONG={"x" * 60}"]',
        f'return ["{GLUED}", "-DLONG={"x" * 60}"]  {IGNORE}',
    ],
)
def test_a_comment_in_python_silences_before_and_after_formatting(tmp_path, body):
    spack_repo(tmp_path, {"beam": package(body=body)})
    assert rules_of(check(tmp_path)) == []
    ruff = [sys.executable, "-m", "ruff", "format", "-q", "--isolated", "--no-cache"]
    subprocess.run(ruff, cwd=tmp_path, check=True)
    assert rules_of(check(tmp_path)) == []


@pytest.mark.parametrize(
    "files",
    [
        {"recipelint.toml": 'ignore = ["malformed-flag"]'},
        {"recipelint.toml": b'\xef\xbb\xbf# caf\xe9\r\nignore = ["malformed-flag"]\r\n'},
        {"recipelint.toml": 'version = 1\nselect = ["underlinked"]'},
        {"recipelint.toml": 'exclude = ["a"]'},
        {"recipelint.toml": '[per-path-ignores]\n"*/build.sh" = ["malformed-flag"]'},
        {"pyproject.toml": '[tool.recipelint]\nignore = ["malformed-flag"]'},
        {"recipelint.toml": 'exclude = ["a/"]', "a/pyproject.toml": "[not even TOML"},
    ],
)
def test_settings_hold_from_any_folder(tmp_path, files):
    root = write(tmp_path / "odd [name]", files)
    feedstock(root / "a")
    for folder, path in ((root, "."), (root / "a/recipe", "."), (tmp_path, root / "a")):
        assert run(folder, "check", path)[0] == 0


def test_the_command_line_comes_before_the_settings(tmp_path):
    write(feedstock(tmp_path), {"recipelint.toml": 'ignore = ["malformed-flag"]', "none.toml": ""})
    assert run(tmp_path, "check", "--select", "malformed-flag")[0] == 1
    assert run(tmp_path, "check", "--config", "none.toml")[0] == 1
    write(feedstock(tmp_path, f"{IGNORE}\n{CLEAN}"), {"recipelint.toml": 'fail-on = "warning"'})
    assert (run(tmp_path, "check")[0], run(tmp_path, "check", "--fail-on", "error")[0]) == (1, 0)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('fail_on = "error"', "fail_on is not a known key; did you mean fail-on?"),
        ('fail-on = "warnings"', "did you mean warning?"),
        ('ignore = ["underlnked"]', "ignore names no rule: underlnked; did you mean underlinked?"),
        ('ignore = "underlinked"', "ignore must be a list"),
        ('strict = "yes"', "strict must be true or false"),
        ("version = 2\nnew-key = 1", "version is 2, and this recipelint reads 1"),
        ("ignore = [", "not valid TOML"),
    ],
)
def test_bad_settings_name_the_file_and_the_key(tmp_path, text, words):
    (error,) = check(write(feedstock(tmp_path), {"recipelint.toml": text}))["errors"]
    assert error["path"] == "recipelint.toml" and words in error["message"]


def test_a_baseline_holds_old_debt_while_lines_move(tmp_path):
    write(feedstock(tmp_path), {"recipelint.toml": 'baseline = "known.json"'})
    assert "make one with --write-baseline" in run(tmp_path, "check")[2]
    assert run(tmp_path / "recipe", "check", "--write-baseline", "../known.json")[0] == 0
    written = (tmp_path / "known.json").read_text()
    assert [entry["path"] for entry in json.loads(written)["known"]] == ["recipe/build.sh"]

    assert "1 in the baseline" in run(feedstock(tmp_path, "set -e\n" + FAULTY), "check")[1]
    run(tmp_path, "check", "--write-baseline", "known.json")
    assert (tmp_path / "known.json").read_text() == written

    feedstock(tmp_path, FAULTY.replace(" .", " ../second") + FAULTY)
    assert places(check(tmp_path)) == ["malformed-flag recipe/build.sh:1"]


def test_a_baseline_does_not_excuse_another_recipe(tmp_path):
    feedstock(tmp_path / "a")
    run(tmp_path, "check", "--write-baseline", "known.json")
    feedstock(tmp_path / "b")
    assert run(tmp_path, "check", "b", "--baseline", "known.json")[0] == 1


def test_a_failed_write_leaves_the_old_baseline(tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    write(feedstock(tmp_path), {"known.json": "old"})
    assert run(tmp_path, "check", ".", "missing", "--write-baseline", "known.json")[0] == 2
    monkeypatch.setattr("os.fsync", fail)
    assert "No space left" in run(tmp_path, "check", "--write-baseline", "known.json")[2]
    assert [path.read_text() for path in tmp_path.glob("known*")] == ["old"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("{", "not JSON"),
        ("[]", "not a baseline"),
        ('{"version": 2, "known": []}', "version is 2"),
        ('{"version": 1, "known": [{"severity": "error"}]}', "known[1].path is missing"),
    ],
)
def test_a_bad_baseline_hides_nothing(tmp_path, text, words):
    write(feedstock(tmp_path), {"known.json": text})
    code, out, err = run(tmp_path, "check", "--baseline", "known.json")
    assert code == 2 and words in err and GLUED in out


@pytest.mark.parametrize("remark", ["rem", "@REM", "::", "rem #"])
def test_in_a_batch_file(tmp_path, remark):
    script = "cmake -DA=1 ^\n  -DB=ON-DC=OFF .\\\ncmake -DD=ON-DE=OFF .\n"
    files = {
        "meta.yaml": "package: {name: beam, version: '1'}",
        "bld.bat": f"{remark} recipelint: ignore[malformed-flag] as upstream wants\n{script}",
    }
    report = check(write(tmp_path, files), "--select=malformed-flag")
    assert [finding["line"] for finding in report["findings"]] == [4]


@pytest.mark.parametrize(
    ("name", "below", "last"),
    [
        ("build.sh", "a &&\nb\nc", 3),
        ("package.py", '@when("@1")\ndef a(self):\n    b\nc', 4),
        ("bld.bat", "@a\nb", 2),
        ("meta.yaml", "host:\n- a\n- b\nrun:", 4),
        ("meta.yaml", "- a\n- b", 2),
    ],
)
def test_how_far_a_comment_reaches(name, below, last):
    comment = IGNORE.replace("#", "::") if name == "bld.bat" else IGNORE
    (found,) = read_suppressions(name, f"{comment}\n{below}\n")
    assert found.covers[-1] == last
