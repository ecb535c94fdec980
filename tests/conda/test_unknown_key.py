"""unknown-key; `tests/real/test_refusals.py` puts the same recipes to rattler-build."""

from tests.helpers import cases, check, write

HEAD = "package: {name: beam, version: '1'}\n"
OUTPUT = "recipe: {name: beam, version: '1'}\noutputs:\n  - package: {name: beam}\n"

REFUSED = {
    "misspelt": (HEAD + "requirements:\n  hosts: [wave]", "hosts under requirements. Write host"),
    "a long one, twice misspelt": (HEAD + "requirments_: {}", "Write requirements"),
    "meta.yaml's": (HEAD + "build:\n  script_env: [A]", "meta.yaml's word; write build.script.env"),
    "not indented": (HEAD + "host: [wave]", "at this level. Move it under requirements"),
    "indented too far": (HEAD + "build:\n  about: {}", "Move it to the top level"),
    "its nearest home": (HEAD + "requirements:\n  noarch: [a]", "requirements.run_exports"),
    "in an output": (OUTPUT + "    build:\n      entry_points: []", "Move it under build.python"),
    "under an if that never holds": (
        HEAD + "source:\n  - if: 'false'\n    then:\n      path: .\n      folder: a",
        "source.target_directory",
    ),
}
TAKEN = {
    "any name in context": HEAD + "context:\n  host: a",
    "any name in extra": HEAD + "extra:\n  build:\n    host: a",
    "a script's variables": HEAD + "build:\n  script:\n    content: a\n    env: {host: a}",
    "an output's own keys": OUTPUT + "    source:\n      - if: win\n        then: {path: .}",
    "a test's own sections": HEAD + "tests:\n  - script: [a]\n    files: {source: [b]}",
}
IGNORED = HEAD + "tests:\n  - python: {imports: [beam]}\n    pip_check: true"


def fixes(folder, text, name="recipe.yaml"):
    report = check(write(folder, {name: text + "\n"}), name, "--select=unknown-key")
    assert report["errors"] == []
    return ["{severity}: {message}. {fix}".format(**each) for each in report["findings"]]


@cases(("text", "expected"), REFUSED)
def test_a_refused_key(tmp_path, text, expected):
    [fix] = fixes(tmp_path, text)
    assert fix.startswith("error") and expected in fix


@cases("text", TAKEN | {"a later version's key": HEAD + "build:\n  incremental: true"})
def test_a_key_that_may_be_right(tmp_path, text):
    assert fixes(tmp_path, text) == []


def test_a_meta_yaml_has_keys_of_its_own(tmp_path):
    assert fixes(tmp_path, HEAD + "build:\n  script_env: [A]", "meta.yaml") == []


def test_a_key_that_a_test_ignores(tmp_path):
    [said] = fixes(tmp_path, IGNORED)
    assert said.startswith("warning") and said.endswith("Move it under tests.python")
