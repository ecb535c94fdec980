"""`--fix` edits the file's own bytes, and only where the result is better."""

import json
import os
import subprocess

import pytest

import recipelint
from recipelint.engine.fixes.trials import MOST_DROPPED
from recipelint.engine.writing import replace_file
from recipelint.model.places import InputError
from tests.gate.recipes import FAULTY, GLUED, META, feedstock, git, package, spack_repo, variant
from tests.helpers import check, rules_of, run, write

FIX = ("check", "--fix", "--unsafe-fixes")
MENDED = FAULTY.replace("ON-D", "ON -D")
NEEDS = "requirements:\n  build:\n    - {{ compiler('c') }}\n    - cmake\n"
FORGE = {"linux": variant(channel_targets="conda-forge main")}


def script_of(folder):
    return (folder / "recipe/build.sh").read_bytes()


def test_an_unsafe_fix_waits_to_be_asked_for(tmp_path):
    code, out, _ = run(feedstock(tmp_path), "check", "--fix")
    assert (code, script_of(tmp_path)) == (1, FAULTY.encode())
    assert "1 fixable with --fix --unsafe-fixes" in out
    write(tmp_path, {"recipelint.toml": "unsafe-fixes = true"})
    code, out, _ = run(tmp_path, "check", "--fix")
    assert (code, script_of(tmp_path)) == (0, MENDED.encode())
    assert "No findings; 1 fixed" in out


def test_a_safe_fix_needs_only_fix(tmp_path):
    feedstock(tmp_path, "# recipelint: ignore[malformed-flag] old\n" + MENDED)
    assert run(tmp_path, "check", "--fix")[0] == 0
    assert script_of(tmp_path) == MENDED.encode()


@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"# caf\xe9\r\n", "# é\r\n".encode()])
def test_all_else_in_the_file_is_kept(tmp_path, start):
    text = package(body='return ["WITH_A=ON"]  # why').replace("\n", "\r\n")
    path = spack_repo(tmp_path, {"beam": start + text.encode()}) / "spack_repo/site/packages/beam"
    path /= "package.py"
    path.chmod(0o754)
    run(tmp_path, *FIX)
    assert path.read_bytes() == start + text.replace('"WITH_A', '"-DWITH_A').encode()
    assert path.stat().st_mode & 0o777 == 0o754
    assert os.listdir(path.parent) == ["package.py"]


def test_an_inline_script_is_edited_through_selectors_and_templates(tmp_path):
    line = f"    - cmake $CMAKE_ARGS -DV={{{{ 1 + 1 }}}} {GLUED} .  # [unix]\n"
    meta = META + "build:\n  script:\n" + line
    write(tmp_path, {"meta.yaml": meta})
    run(tmp_path, *FIX)
    assert (tmp_path / "meta.yaml").read_text() == meta.replace("ON-D", "ON -D")


def test_a_requirement_goes_after_the_last_one_that_is_under_no_condition(tmp_path):
    block = "{% if true %}\n    - make\n{% endif %}\n"
    meta = META + NEEDS + block + "\n  # libraries\n  host:\n    - zlib\n"
    feedstock(tmp_path, "cmake $CMAKE_ARGS -G Ninja .", meta, FORGE)
    run(tmp_path, *FIX)
    assert (tmp_path / "recipe/meta.yaml").read_text() == meta.replace(
        block, block + "    - ninja\n"
    )


def test_a_tool_that_only_unix_runs_is_not_required_everywhere(tmp_path):
    variants = FORGE | {"win": variant("win-64", channel_targets="conda-forge main")}
    feedstock(tmp_path, "ninja", META + NEEDS, variants)
    (finding,) = check(write(tmp_path, {"recipe/bld.bat": "nmake"}))["findings"]
    assert (finding["rule"], finding["edits"]) == ("missing-build-tool", [])


def test_an_edit_that_brings_a_new_finding_is_dropped_and_said(tmp_path):
    script = "cmake $CMAKE_ARGS -DWITH_B=OFF -DWITH_A=ON-DWITH_B=ON .\n"
    _, out, _ = run(feedstock(tmp_path, script), *FIX)
    assert script_of(tmp_path) == script.encode()
    assert "not fixed, since it would bring a new contradictory-flags" in out


def test_what_is_suppressed_or_old_is_left_alone(tmp_path):
    script = "# recipelint: ignore[malformed-flag] theirs\n" + FAULTY
    run(feedstock(tmp_path / "a", script), *FIX)
    run(feedstock(tmp_path / "b"), "check", "--write-baseline", "known.json")
    run(tmp_path / "b", *FIX, "--baseline", "known.json")
    assert (script_of(tmp_path / "a"), script_of(tmp_path / "b")) == (
        script.encode(),
        FAULTY.encode(),
    )


def test_under_base_only_the_new_fault_is_fixed(tmp_path):
    git(feedstock(tmp_path), "init")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-m", "old")
    write(tmp_path, {"recipe/build.sh": FAULTY + "cmake $CMAKE_ARGS . WITH_C=ON\n"})
    run(tmp_path, *FIX, "--base", "HEAD")
    assert script_of(tmp_path).decode() == FAULTY + "cmake $CMAKE_ARGS . -DWITH_C=ON\n"


def test_a_link_out_of_the_given_paths_is_not_written_through(tmp_path):
    feedstock(tmp_path / "elsewhere")
    (tmp_path / "repo").mkdir()
    (tmp_path / "repo/beam").symlink_to(tmp_path / "elsewhere/recipe")
    run(tmp_path / "repo", *FIX)
    assert script_of(tmp_path / "elsewhere") == FAULTY.encode()


def test_a_file_that_changed_meanwhile_or_is_read_only_is_kept(tmp_path):
    path = write(tmp_path, {"a": "new"}) / "a"
    with pytest.raises(InputError, match="changed while"):
        replace_file(str(path), b"mended", expected=b"old")
    path.chmod(0o444)
    with pytest.raises(InputError, match="read-only"):
        replace_file(str(path), b"mended", expected=b"new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("new", ["a"])


@pytest.mark.parametrize("script", [FAULTY, FAULTY.strip()])
def test_diff_prints_a_patch_that_git_applies(tmp_path, script):
    code, _, said = run(feedstock(tmp_path, script), *FIX, "--diff", "--output", "a.patch")
    assert (code, said, script_of(tmp_path)) == (
        1,
        "The patch would fix 1 finding.\n",
        script.encode(),
    )
    subprocess.run(["git", "apply", "a.patch"], cwd=tmp_path, check=True)
    assert rules_of(check(tmp_path)) == []
    assert run(tmp_path, *FIX, "--diff")[:2] == (0, "")


def test_json_sarif_and_the_summary_carry_the_edit(tmp_path, monkeypatch):
    (finding,) = check(feedstock(tmp_path))["findings"]
    (edit,) = finding["edits"]
    assert FAULTY[: edit["start"]] + edit["text"] + FAULTY[edit["end"] :] == MENDED
    assert (edit["path"], finding["safe"]) == ("recipe/build.sh", False)
    (result,) = json.loads(run(tmp_path, "check", "--format=sarif")[1])["runs"][0]["results"]
    (replacement,) = result["fixes"][0]["artifactChanges"][0]["replacements"]
    assert replacement["deletedRegion"]["byteOffset"] == edit["start"]
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    run(tmp_path, "check", "--format=github")
    assert f"\n+{MENDED}" in (tmp_path / "summary.md").read_text()
    assert script_of(tmp_path) == FAULTY.encode()


def test_the_api_fixes_or_only_shows(tmp_path):
    shown = recipelint.check(feedstock(tmp_path), diff=True, unsafe_fixes=True)
    assert [file.after for file in shown.rewritten.values()] == [MENDED.encode()]
    assert script_of(tmp_path) == FAULTY.encode()
    assert recipelint.check(tmp_path, fix=True, unsafe_fixes=True).findings == []
    assert script_of(tmp_path) == MENDED.encode()


UNUSED = "# recipelint: ignore[malformed-flag]\n"


@pytest.mark.parametrize(
    "script",
    [
        f"rm -rf build \\\n{UNUSED}./autogen.sh src\n",
        f"cat > notes <<'END'\n{UNUSED}END\n",
        f'echo "first\n{UNUSED}last" > notes\n',
    ],
)
def test_a_comment_whose_line_the_code_needs_is_kept(tmp_path, script):
    run(feedstock(tmp_path, f"{script}{UNUSED}true\n"), *FIX)
    assert script_of(tmp_path) == f"{script}true\n".encode()


@pytest.mark.parametrize(
    ("script", "safe"),
    [
        ("pip install .", [True]),
        ("unset PIP_NO_DEPENDENCIES\npip install .", [False]),
        ("pip install -- .", []),
    ],
)
def test_options_for_pip_are_safe_only_where_the_builder_sets_them(tmp_path, script, safe):
    findings = check(feedstock(tmp_path, script, META, FORGE), "--select=pip-options")["findings"]
    assert [each["safe"] for each in findings if each["edits"]] == safe


@pytest.mark.parametrize(
    "line", ["export PATH=a:b", "CFLAGS=-O2 nmake install", 'export A="a b"', "export A=1 B=2"]
)
def test_set_is_not_put_where_it_would_swallow_the_line(tmp_path, line):
    feedstock(tmp_path, "", META, {"win": variant("win-64")})
    [finding] = check(write(tmp_path, {"recipe/bld.bat": line}), "--select=batch-syntax")[
        "findings"
    ]
    assert finding["edits"] == []


def test_a_file_with_two_names_is_mended_once(tmp_path):
    outputs = "outputs:\n  - name: a\n    script: build.sh\n  - name: b\n    script: other.sh\n"
    feedstock(tmp_path, FAULTY, META + outputs)
    (tmp_path / "recipe/other.sh").symlink_to("build.sh")
    code, out, _ = run(tmp_path, *FIX)
    assert (code, script_of(tmp_path)) == (0, MENDED.encode())
    assert "No findings; 2 fixed" in out


@pytest.mark.parametrize(
    "body",
    [
        'pair = ("E", self.version)\n        env.set(*pair)',
        'env.set("A", "b")\n\n    def cmake_args(self):\n        a = [70, 80]\n'
        '        return ["-DCMAKE_CUDA_ARCHITECTURES={0}".format(a)]',
    ],
)
def test_no_edit_is_offered_that_would_raise(tmp_path, body):
    text = package(body="return []") + "\n    def setup_build_environment(self, env):\n"
    text = text.replace("def cmake_args", "def other_args") + f"        {body}\n"
    spack_repo(tmp_path, {"beam": text})
    [finding] = check(tmp_path, "--select=object-in-flag,object-in-environment")["findings"]
    assert finding["edits"] == []


def test_no_f_is_put_before_a_string_with_the_shells_braces(tmp_path):
    body = 'spec = self.spec\n        return [self.define("A", "{spec.prefix};${ORIGIN}")]'
    (finding,) = check(spack_repo(tmp_path, {"beam": package(body=body)}))["findings"]
    assert (finding["rule"], finding["edits"]) == ("bad-format", [])


def test_a_fault_that_is_repeated_is_mended_everywhere(tmp_path):
    script = "./configure --prefix=$PREFX\nmake install LIBDIR=$PREFX/lib\n"
    run(feedstock(tmp_path, script), *FIX)
    assert script_of(tmp_path) == script.replace("PREFX", "PREFIX").encode()


def test_a_file_that_cannot_be_written_keeps_its_findings(tmp_path):
    feedstock(tmp_path)
    (tmp_path / "recipe/build.sh").chmod(0o444)
    code, out, _ = run(tmp_path, *FIX, "--format=json")
    assert (code, [each["rule"] for each in json.loads(out)["findings"]]) == (2, ["malformed-flag"])


def test_a_file_is_given_up_once_many_of_its_edits_are_dropped(tmp_path):
    lines = (f'cmake $CMAKE_ARGS "-DA{n}=ON-DB=OFF" .\n' for n in range(MOST_DROPPED + 2))
    _, out, _ = run(feedstock(tmp_path, "".join(lines)), *FIX)
    assert out.count("too many other edits") == 2


def test_diff_says_what_it_left_to_unsafe_fixes(tmp_path):
    code, out, err = run(feedstock(tmp_path), "check", "--diff")
    assert (code, out) == (0, "")
    assert "0 findings, and 1 more with --unsafe-fixes" in err
