import os

import pytest

from recipelint.engine.inputs import find_inputs
from recipelint.model.places import InputError
from tests.gate.recipes import META, feedstock, package, spack_repo
from tests.helpers import check, run, write


@pytest.fixture
def found(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)
    return lambda path=".": [f"{each.kind} {each.path}" for each in find_inputs(path)]


@pytest.mark.parametrize(
    "given",
    [
        ".",
        "recipe",
        "recipe/",
        "recipe/meta.yaml",
        "recipe/build.sh",
        "recipe/patches/fix.patch",
        "recipe/conda_build_config.yaml",
        "recipe/helper.py",
        ".ci_support",
        ".ci_support/linux_64_.yaml",
        ".ci_support/migrations/cuda.yaml",
        "conda-forge.yml",
    ],
)
def test_any_part_of_a_feedstock_stands_for_its_recipe(tmp_path, found, given):
    feedstock(tmp_path)
    if not os.path.exists(given):
        write(tmp_path, {given: "a: b\n"})
    assert found(given) == ["conda recipe/meta.yaml"]


def test_staged_recipes(tmp_path, found):
    write(tmp_path, {"recipes/b/recipe.yaml": META, "recipes/a/meta.yaml": META})
    write(tmp_path, {".ci_support/linux64.yaml": "a: [b]\n"})
    both = ["conda recipes/a/meta.yaml", "conda recipes/b/recipe.yaml"]
    assert found() == found(".ci_support/linux64.yaml") == both


@pytest.mark.parametrize(
    ("settings", "used"), [("a: b", "meta"), ("conda_build_tool: rattler-build", "recipe")]
)
def test_a_feedstock_with_both_formats_builds_one(tmp_path, found, settings, used):
    write(feedstock(tmp_path), {"recipe/recipe.yaml": META, "conda-forge.yml": settings})
    assert found() == [f"conda recipe/{used}.yaml"]


@pytest.mark.parametrize(
    "root", ["repos/spack_repo/builtin", "repos/builtin", "var/spack/repos/builtin", "."]
)
def test_spack_layouts(tmp_path, found, root):
    spack_repo(tmp_path, {"py-b": package(), "a": ""}, root)
    paths = [os.path.normpath(f"{root}/packages/{name}/package.py") for name in ("a", "py-b")]
    assert found() == found(root) == found(f"{root}/packages") == [f"spack {p}" for p in paths]


def test_a_spack_index_leaves_out_mock_repositories(tmp_path, found):
    spack_repo(tmp_path, {"a": package()}, "repos/real")
    spack_repo(tmp_path, {"b": package()}, "tests/mock")
    write(tmp_path, {"spack-repo-index.yaml": "repo_index:\n  paths:\n  - repos/real\n"})
    assert found() == ["spack repos/real/packages/a/package.py"]
    assert found("tests") == ["spack tests/mock/packages/b/package.py"]


def test_other_tools_files_are_no_recipes(tmp_path, found):
    write(tmp_path, {"src/package.py": "class Package: ...\n", "site/meta.yaml": "title: x\n"})
    write(tmp_path, {"spack/package.py": package(), "env/site-packages/x/package.py": package()})
    assert found() == ["spack spack/package.py"]
    with pytest.raises(InputError, match="not a Spack recipe"):
        found("src/package.py")


def test_recipes_under_other_names(tmp_path, found):
    write(tmp_path, {"beam.py": package(), "beam.yaml": META, ".conda/meta.yaml": META})
    assert found("beam.py") + found("beam.yaml") == ["spack beam.py", "conda beam.yaml"]
    assert found() == ["conda .conda/meta.yaml"]


@pytest.mark.parametrize("marker", ["info/index.json", "conda-meta/history", ".spack/spec.json"])
def test_the_recipe_inside_built_files_is_theirs(tmp_path, found, marker):
    write(tmp_path / "out", {marker: "{}", "info/recipe/meta.yaml": META})
    assert found("out") == ["built out"]
    assert found() == ["built ."]


@pytest.mark.parametrize("name", ["a.conda", "a.tar.bz2", "liba.so.1", "program"])
def test_built_files_beside_a_recipe_are_not_its_scripts(tmp_path, found, name):
    write(feedstock(tmp_path), {f"recipe/{name}": b"\x7fELF"})
    assert found(f"recipe/{name}") == [f"built recipe/{name}"]


def test_links_lead_to_recipes_and_nowhere_else(tmp_path, found):
    feedstock(tmp_path / "elsewhere" / "deep" / "one")
    (tmp_path / "all").mkdir()
    (tmp_path / "all/loop").symlink_to(".")
    (tmp_path / "all/far").symlink_to("../elsewhere")
    (tmp_path / "all/one").symlink_to("../elsewhere/deep/one")
    assert found("all") == ["conda all/one/recipe/meta.yaml"]


def test_a_recipe_named_twice_is_read_once(tmp_path):
    report = check(feedstock(tmp_path), ".", "recipe/build.sh", tmp_path / ".ci_support")
    assert (report["summary"]["recipes"], len(report["findings"])) == (1, 1)


def test_changed_files_stand_for_their_recipes_and_others_are_passed_over(tmp_path):
    feedstock(tmp_path / "a"), feedstock(tmp_path / "b"), write(tmp_path, {"setup.py": ""})
    changed = ["a/recipe/build.sh", "a/.ci_support/linux_64_.yaml", "setup.py", "a/recipe/gone.sh"]
    report = check(tmp_path, "--changed", *changed)
    assert (report["errors"], report["summary"]["recipes"]) == ([], 1)
    assert check(tmp_path, "--changed", "setup.py")["errors"] == []
    assert check(tmp_path, "--changed", "scripts/common.sh")["summary"]["recipes"] == 2


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--select", "underlinked"), "no selected rule looks at recipes alone"),
        (("--log", "hello.txt"), "nothing in this log was recognised"),
        (("--variant-config", "hello.txt"), "not a variant file"),
        (("site",), "it lists no specs"),
    ],
)
def test_what_was_named_and_checked_nothing_does_not_pass(tmp_path, arguments, words):
    recipe = "package:\n  name: beam\n  version: '1'\n"
    site = "spack:\n  spec: [beam]\n"
    write(tmp_path, {"recipe/meta.yaml": recipe, "hello.txt": "hello\n", "site/spack.yaml": site})
    code, out, err = run(tmp_path, "check", *arguments, "recipe", "--strict")
    assert code != 0
    assert words in out + err
