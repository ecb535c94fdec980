"""What programs were written against. A release adds to these lists, and never takes away."""

import inspect
import json

import pytest
from ruamel.yaml import YAML

import recipelint
from recipelint.cli.arguments import parse_arguments
from tests.gate.recipes import CLEAN, branch, feedstock, variant
from tests.helpers import ROOT, check, run, write

RULES = """
bad-format bad-option-value bad-selector bad-suppression broken-continuation cannot-find-library
cmake-notfound component-in-core constant-condition contradictory-flags corrupt-elf
cuda-version-mismatch dead-condition dead-hook driver-in-core dropped-result duplicate-runtime
equal-branches executable-stack feature-not-built feature-not-enabled feature-turned-off
flag-never-passed flag-without-dependency foreign-rpath glibc-too-new gpu-arch-not-passed
invalid-spec inverted-flag known-build-failure ldflags-not-linked list-misuse list-overwritten
malformed-flag missing-cmake-args missing-comma missing-gpu-arch missing-library missing-return
missing-sigil misspelt-dependency near-miss-option not-read object-in-flag option-unlike-variant
plugin-not-built script-line-endings shell-syntax silently-disabled stub-in-rpath
toolchain-variable-overwritten undefined-name undefined-reference undefined-variable
undefined-variant underlinked unguarded-dependency unguarded-variant unknown-dependency
unknown-option unreachable-library unused-option unused-suppression unused-variant
unversioned-driver variant-name-as-value wrong-case-option wrong-hook-parameters wrong-library-kind
"""
READING = "--variant=x --spec=x --spack-repo=x --rules=x --config=x --jobs=1 --output=x --base=x"
OPTIONS = {
    "check": f"""{READING} --built=x --prefix=x --log=x --source=x --changed --baseline=x
        --write-baseline=x --format=text --format=json --format=github --format=sarif --show-notes
        --select=x --ignore=x --fail-on=error --fail-on=warning --fail-on=note --strict path""",
    "flags": f"{READING} --format=text --format=json path",
    "explain": "underlinked",
}
FINDING = "rule severity message fix path line column variants related chain"
FLAG = "text path line column condition known"
ACTION_DEFAULTS = {"base": "auto", "strict": "false", "show-notes": "false"} | dict.fromkeys(
    ["paths", "built", "prefixes", "logs", "source", "variant", "spack-repos", "fail-on"], ""
)
#: One warning with a related place, and one script that cannot be followed.
UNSURE = "./configure --enable-x --disable-x\nsource missing.sh\n"


def has(fields, names):
    return set(names.split()) <= set(fields)


def test_rule_ids(tmp_path):
    assert has(run(tmp_path, "explain")[1].split(), RULES)


@pytest.mark.parametrize(
    ("command", "option"), [(c, option) for c, text in OPTIONS.items() for option in text.split()]
)
def test_commands_and_options(command, option):
    assert parse_arguments([command, option]).command == command


def test_exit_codes(tmp_path):
    feedstock(tmp_path / "clean", CLEAN)
    feedstock(tmp_path / "faulty")
    feedstock(tmp_path / "unsure", UNSURE)
    expected = {
        "--version": 0,
        "check clean": 0,
        "check faulty": 1,
        "check unsure": 0,
        "check unsure --strict": 1,
        "check unsure --fail-on=warning": 1,
        "check faulty missing": 2,
        "check --no-such-option": 2,
        "flags faulty": 0,
        "flags missing": 2,
        "explain no-such-rule": 2,
    }
    assert {line: run(tmp_path, *line.split())[0] for line in expected} == expected


def test_the_json_report(tmp_path):
    report = check(feedstock(tmp_path, UNSURE), ".", "missing")
    assert report["version"] == 1
    finding = next(f for f in report["findings"] if f["rule"] == "contradictory-flags")
    assert has(finding, FINDING) and has(finding["related"][0], "path line message")
    assert has(report["undecided"][0], "rule path line reason")
    assert has(report["errors"][0], "path message")
    assert has(report["counts"], "error warning note")
    assert has(report["summary"], "recipes variants elf_files")


def test_the_json_listing(tmp_path):
    listing = json.loads(run(feedstock(tmp_path, UNSURE), "flags", "--format=json")[1])
    assert listing["version"] == 1 and has(listing, "gaps errors")
    [build] = listing["builds"]
    assert has(build, "recipe name variants") and has(build["gaps"][0], "path line reason")
    assert has(build["calls"][0], "tool path line condition environment")
    assert has(build["calls"][0]["flags"][0], FLAG)


def test_the_json_flag_diff(tmp_path):
    branch(feedstock(tmp_path, CLEAN, variants={"a": variant(), "b": variant("osx-64")}))
    write(tmp_path, {"recipe/build.sh": CLEAN.replace("ON", "OFF")})
    (tmp_path / ".ci_support/b.yaml").unlink()
    listing = json.loads(run(tmp_path, "flags", "--base=main", "--format=json")[1])
    [changed], [removed] = listing["changed"], listing["removed"]
    assert has(listing, "base gaps errors") and has(removed, "recipe name variants lost")
    assert has(changed, "recipe name variants compared_with")
    [change] = changed["changes"]
    assert (change["kind"], change["environment"]) == ("changed", False)
    assert has(change["before"], FLAG) and has(change["after"], FLAG)


def test_the_action_and_the_hook():
    action = YAML(typ="safe").load(ROOT / "action.yml")
    defaults = {name: given["default"] for name, given in action["inputs"].items()}
    assert defaults.items() >= (ACTION_DEFAULTS | {"config": "", "sarif": ""}).items()
    assert not any(given.get("required") for given in action["inputs"].values())
    assert has(action["outputs"], "errors warnings notes undecided exit-code")
    hooks = YAML(typ="safe").load(ROOT / ".pre-commit-hooks.yaml")
    assert "recipelint" in [hook["id"] for hook in hooks]


def test_python_names(tmp_path):
    assert has(recipelint.__all__, "Failure Finding Place Related Report Severity Undecided check")
    assert has(
        inspect.signature(recipelint.check).parameters,
        "paths built prefixes logs source variant spec base baseline select ignore rules "
        "spack_repos config jobs",
    )
    report = recipelint.check([feedstock(tmp_path, UNSURE), tmp_path / "missing"])
    finding = next(f for f in report.findings if f.rule == "contradictory-flags")
    assert has(dir(finding), "rule level message fix at variants related chain")
    assert has(dir(finding.related[0]), "message at")
    assert has(dir(report.undecided[0]), "rule reason at")
    assert has(dir(report.errors[0]), "path message")
    assert recipelint.Place("x", 1, 2, 3) == ("x", 1, 2, 3)
    assert has(dir(finding.at), "path line column width")
    assert [level.value for level in recipelint.Severity] == ["error", "warning", "note"]
    assert report.count(recipelint.Severity.WARNING) >= 1 and report.summary["recipes"] == 1
    assert report.exit_code(fail_on="note", strict=True) == 2
