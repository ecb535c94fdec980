"""`check --base`, when what has changed lies outside a recipe's folder."""

import shutil

import pytest

from tests.gate.recipes import CLEAN, FAULTY, META, branch, commit, feedstock, git, places
from tests.gate.test_base import OTHER_FAULT, new
from tests.helpers import check, write


def recipes(folder, **scripts):
    for name, script in scripts.items():
        write(folder, {f"{name}/meta.yaml": META, f"{name}/build.sh": script})
    return folder


def linted(folder, *args):
    return check(folder, "--base", "main", *args)["summary"]["recipes"]


@pytest.mark.parametrize("shared", [".scripts/common.sh", "shared/flags.env", "a/flags.inc"])
def test_a_sourced_script(tmp_path, shared):
    recipes(tmp_path, a=CLEAN, b=f'source "$RECIPE_DIR/../{shared}"\n', c="cd $SRC_DIR/..\n")
    branch(write(tmp_path, {shared: FAULTY}))
    write(tmp_path, {shared: FAULTY + OTHER_FAULT})
    assert new(tmp_path) == new(tmp_path, "b") == [f"malformed-flag {shared}:2"]
    assert linted(tmp_path) == 1 + shared.startswith("a/")
    assert len(places(check(tmp_path, "--changed", shared))) == 2


def test_a_sourced_script_that_is_gone(tmp_path):
    branch(write(recipes(tmp_path, a='. "$RECIPE_DIR/../flags"\n'), {"flags": CLEAN}))
    (tmp_path / "flags").unlink()
    assert check(tmp_path, "--base", "main")["undecided"]


def test_a_patch_of_another_recipe(tmp_path):
    meta = META + "source:\n  patches:\n    - ../a/fix.patch\n"
    branch(write(recipes(tmp_path, a=CLEAN), {"b/meta.yaml": meta, "a/fix.patch": "one"}))
    assert linted(write(tmp_path, {"a/fix.patch": "two"})) == 2


@pytest.mark.parametrize(("link", "target"), [("build.sh", "../a/build.sh"), ("common", "../a")])
def test_a_link_into_another_recipe(tmp_path, link, target):
    write(recipes(tmp_path, a=CLEAN, c=CLEAN), {"b/meta.yaml": META})
    (tmp_path / "b" / link).symlink_to(target)
    assert linted(recipes(branch(tmp_path), a=FAULTY)) == 2


def test_a_file_that_no_recipe_reads(tmp_path):
    recipes(tmp_path, a='source "$RECIPE_DIR/../flags"\n', b="cd $SRC_DIR/..\n")
    branch(write(tmp_path, {"flags": FAULTY, "b/meta.yaml": META + "build: [\n"}))
    assert linted(write(tmp_path, {".scripts/upload.sh": FAULTY, "notes": ""})) == 0


PINS = ".ci/pins.yaml"


@pytest.fixture
def pinned(tmp_path):
    """With one old fault, and one that shows only for `openmpi`."""
    script = f'{OTHER_FAULT}if [[ "$mpi" == openmpi ]]; then {FAULTY}fi\n'
    return feedstock(tmp_path, script, META + "requirements:\n  host:\n    - {{ mpi }}\n", {})


def test_a_new_pinning_leaves_old_debt_old(pinned):
    commit(write(branch(pinned), {PINS: "mpi: [mpich]\n"}))
    assert linted(pinned, "--variant-config", PINS) == 1
    assert new(pinned, "--variant-config", PINS) == []


def test_a_changed_pinning(pinned):
    branch(write(pinned, {PINS: "mpi: [mpich]\n"}))
    commit(write(pinned, {PINS: "mpi: [mpich, openmpi]\n"}))
    assert new(pinned, "--variant-config", PINS) == ["malformed-flag recipe/build.sh:2"]


def test_a_pinning_that_was_fetched_serves_both_sides(pinned):
    write(branch(pinned), {PINS: "mpi: [openmpi]\n"})
    assert linted(pinned, "--variant-config", PINS) == 0
    assert new(write(pinned, {"recipe/notes": ""}), "--variant-config", PINS) == []


def add_submodule(top, source):
    git(top, "-c", "protocol.file.allow=always", "submodule", "add", "-q", source, "sub")


@pytest.fixture
def top(tmp_path):
    """Its submodule has one old fault, and a new one that is not committed."""
    commit(feedstock(tmp_path / "source"))
    commit(top := recipes(tmp_path / "top", a=CLEAN))
    add_submodule(top, tmp_path / "source")
    git(top, "config", "-f", ".gitmodules", "submodule.sub.ignore", "all")
    feedstock(branch(top) / "sub", FAULTY + OTHER_FAULT)
    return top


def bump(top):
    commit(top / "sub")
    git(top, "add", "--force", "sub")
    commit(top)


@pytest.mark.parametrize("state", ["edited", "committed", "bumped"])
def test_a_submodule(top, state):
    if state != "edited":
        bump(top) if state == "bumped" else commit(top / "sub")
    assert new(top) == ["malformed-flag sub/recipe/build.sh:2"]


def test_a_new_submodule(tmp_path):
    commit(feedstock(tmp_path / "source"))
    add_submodule(top := branch(recipes(tmp_path / "top", a=CLEAN)), tmp_path / "source")
    assert new(top) == ["malformed-flag sub/recipe/build.sh:1"]
    commit(top)
    assert new(top) == ["malformed-flag sub/recipe/build.sh:1"]


@pytest.mark.parametrize("problem", ["not checked out", "lacks its earlier commit"])
def test_a_submodule_that_cannot_be_compared(top, problem):
    bump(top)
    shutil.rmtree(top / "sub")
    (top / "sub").mkdir()
    if problem != "not checked out":
        commit(feedstock(top / "sub", CLEAN))
    (item,) = check(top, "--base", "main")["undecided"]
    assert item["path"] == "sub" and problem in item["reason"]
    assert check(top, "--base", "main", "a")["undecided"] == []
