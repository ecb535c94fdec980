"""`check --base` and `flags --base`, in real repositories."""

import json

import pytest

from tests.gate.recipes import (
    CLEAN,
    FAULTY,
    META,
    branch,
    commit,
    feedstock,
    git,
    package,
    places,
    spack_repo,
    variant,
)
from tests.helpers import check, run, write

OTHER_FAULT = "cmake $CMAKE_ARGS -DWITH_C=ON-DWITH_D=ON .\n"
CUDA_META = (
    META
    + """\
requirements:
  build:
    - {{ compiler('cuda') }}  # [cuda_compiler_version != "None"]
"""
)
CUDA_SCRIPT = """\
if [[ "$cuda_compiler_version" == "12.6" ]]; then
  cuda=--with-cuda
fi
./configure --prefix="$PREFIX" $cuda
"""


def new(folder, *args):
    return places(check(folder, "--base", "main", *args))


def cuda_variants(version):
    return {
        f"linux_64_cuda{each}": variant(cuda_compiler="cuda-nvcc", cuda_compiler_version=each)
        for each in (version, "None")
    }


@pytest.fixture
def debt(tmp_path):
    """A feedstock with one old error, on a new branch."""
    return branch(feedstock(tmp_path))


@pytest.fixture
def migration(tmp_path):
    branch(feedstock(tmp_path, CUDA_SCRIPT, CUDA_META, cuda_variants("12.6")))
    git(tmp_path, "rm", "-rq", ".ci_support")
    commit(feedstock(tmp_path, CUDA_SCRIPT, CUDA_META, cuda_variants("12.9")))
    return tmp_path


def test_nothing_changed_is_a_pass_and_says_so(debt):
    write(debt, {"README.md": "hello\n"})
    assert run(debt, "check", "--base", "main")[:2] == (
        0,
        "No findings. No recipe is affected; 0 checks undecided.\n",
    )


@pytest.mark.parametrize(
    "script",
    [
        "set -e\n\n" + FAULTY,
        FAULTY.replace(" .", " \\\n  -DMORE=1 ."),
        f"if true; then\n    {FAULTY}fi\n",
        FAULTY.replace("\n", "  # old\n"),
    ],
)
def test_old_debt_may_move_and_be_rewritten(debt, script):
    report = check(feedstock(debt, script), "--base", "main")
    assert (places(report), report["summary"]["existing"]) == ([], 1)


def test_old_debt_survives_renamed_files(debt):
    git(debt, "mv", ".ci_support/linux_64_.yaml", ".ci_support/linux_64_python3.14.yaml")
    git(debt, "mv", "recipe/build.sh", "recipe/make.sh")
    write(debt, {"recipe/build.sh": 'source "$RECIPE_DIR/make.sh"\n'})
    assert (places(check(debt)), new(debt)) == (["malformed-flag recipe/make.sh:1"], [])
    assert new(debt, "--variant", "*python3.14") == []


def test_old_debt_survives_a_renamed_recipe(tmp_path):
    branch(write(tmp_path, {"recipes/a/meta.yaml": META, "recipes/a/build.sh": FAULTY}))
    git(tmp_path, "mv", "recipes/a", "recipes/b")
    assert new(tmp_path) == []


def test_old_debt_survives_a_renamed_spack_package(tmp_path):
    body = "return [f\"-DZ={self.spec['libz'].prefix}\"]"
    branch(spack_repo(tmp_path, {"py_beam": package("PyBeam", body), "libz": package("Z", "pass")}))
    git(tmp_path / "spack_repo/site/packages", "mv", "py_beam", "py_ray")
    spack_repo(tmp_path, {"py_ray": package("PyRay", body)})
    assert "py-ray" in run(tmp_path, "check", "spack_repo/site/packages/py_ray")[1].split("\n")[0]
    assert new(tmp_path) == []


def test_a_copy_of_old_debt_is_new(tmp_path):
    branch(write(tmp_path, {"recipes/a/meta.yaml": META, "recipes/a/build.sh": FAULTY}))
    write(tmp_path, {"recipes/b/meta.yaml": META, "recipes/b/build.sh": FAULTY})
    write(tmp_path, {"recipes/a/build.sh": CLEAN})
    assert new(tmp_path) == ["malformed-flag recipes/b/build.sh:1"]


@pytest.mark.parametrize("state", ["edited", "staged", "committed"])
@pytest.mark.parametrize("added", [OTHER_FAULT, FAULTY.replace(" .", " ../second")])
def test_only_the_new_fault_is_reported(debt, state, added):
    feedstock(debt, added + FAULTY)
    if state != "edited":
        commit(debt) if state == "committed" else git(debt, "add", "-A")
    assert new(debt) == ["malformed-flag recipe/build.sh:1"]


def test_a_suppression_that_the_change_leaves_idle_is_new(tmp_path):
    comment = "# recipelint: ignore[malformed-flag]\n"
    commit(feedstock(branch(feedstock(tmp_path, comment + FAULTY)), comment + CLEAN))
    assert new(tmp_path, "--show-notes") == ["unused-suppression recipe/build.sh:1"]


def test_a_finding_that_its_cause_hid_at_the_base_is_new(tmp_path):
    branch(spack_repo(tmp_path, {"beam": package(body='return ["-DWITH_A=ON" "-DWITH_B=ON"]')}))
    assert [each.split()[0] for each in places(check(tmp_path))] == ["missing-comma"]
    commit(spack_repo(tmp_path, {"beam": package()}))
    assert [each.split()[0] for each in new(tmp_path)] == ["malformed-flag"]


def test_an_old_fault_that_reaches_a_clean_variant_is_new_there(tmp_path):
    script = 'if [[ "$target_platform" == {} ]]; then\n  ' + FAULTY + "fi\n"
    variants = {"linux_64_": variant(), "linux_aarch64_": variant("linux-aarch64")}
    branch(feedstock(tmp_path, script.format("linux-64"), variants=variants))
    write(tmp_path, {"recipe/build.sh": script.format("linux-*")})
    (finding,) = check(tmp_path, "--base", "main", "--select", "malformed-flag")["findings"]
    assert finding["variants"] == ["linux_aarch64_"]


def test_a_migration_that_changes_only_variants_fails(migration):
    code, out, _ = run(migration, "check", "--base", "main")
    assert code == 1 and "--with-cuda" in out


def test_the_lost_flag_is_the_first_thing_in_the_diff(migration):
    assert run(migration, "flags", "--base", "main")[1] == (
        "beam  recipe/meta.yaml\n"
        "  1 variant: linux_64_cuda12.9\n"
        "  - --with-cuda  was at recipe/build.sh:2\n"
        "  compared with: linux_64_cuda12.6\n"
        "\n"
        "Flags since main: 1 lost.\n"
    )


def test_the_diff_groups_variants_and_tells_changed_from_gained(tmp_path):
    variants = {"a": variant(), "b": variant("osx-64"), "c": variant("osx-arm64")}
    branch(feedstock(tmp_path, "./configure --with-a=1 --enable-b --same\n", variants=variants))
    write(
        tmp_path, {"recipe/build.sh": "set -e\n./configure --new --same --with-a=2 --disable-b\n"}
    )
    git(tmp_path, "rm", "-q", ".ci_support/c.yaml")
    diff = json.loads(run(tmp_path, "flags", "--base", "main", "--format", "json")[1])
    (build,) = diff["changed"]
    assert build["variants"] == ["a", "b"]
    assert [(c["kind"], c["after"]["text"]) for c in build["changes"]] == [
        ("changed", "--disable-b"),
        ("changed", "--with-a=2"),
        ("gained", "--new"),
    ]
    assert [build["variants"] for build in diff["removed"]] == [["c"]]


def test_dropping_the_only_cuda_variant_loses_its_flag(tmp_path):
    branch(feedstock(tmp_path, CUDA_SCRIPT, CUDA_META, cuda_variants("12.6")))
    (tmp_path / ".ci_support/linux_64_cuda12.6.yaml").unlink()
    out = run(tmp_path, "flags", "--base", "main")[1]
    assert "no other variant passes:\n  - --with-cuda  was at" in out


def test_a_new_spack_version_changes_no_flag_but_a_new_condition_does(tmp_path):
    def write_package(since, more=""):
        body = f'return ["-DA=ON"] if self.spec.satisfies("@{since}:") else []'
        directives = f'version("2.0"); version("3.0"); {more}'
        return spack_repo(tmp_path, {"beam": package(body=body, directives=directives)})

    branch(write_package(2))
    assert "No flag changed" in run(write_package(2, 'version("4.0")'), "flags", "--base=main")[1]
    assert "~ -DA=ON (when @2" in run(write_package(3), "flags", "--base=main")[1]


def test_the_merge_base_counts_and_not_the_tip(debt):
    git(debt, "switch", "-q", "main")
    commit(feedstock(debt, CLEAN))
    git(debt, "switch", "-q", "change")
    commit(feedstock(debt, "set -e\n" + FAULTY))
    assert new(debt) == []


def test_only_changed_recipes_under_the_paths_are_read(tmp_path):
    for name in "abc":
        feedstock(tmp_path / name, CLEAN)
    branch(tmp_path)
    feedstock(tmp_path / "a"), feedstock(tmp_path / "b")
    assert check(tmp_path, "--base", "main")["summary"]["recipes"] == 2
    assert new(tmp_path, "b", "c") == ["malformed-flag b/recipe/build.sh:1"]
    assert new(tmp_path, "b/recipe/meta.yaml") == ["malformed-flag b/recipe/build.sh:1"]
    assert new(tmp_path / "a" / "recipe") == ["malformed-flag build.sh:1"]
    assert len(new(tmp_path.parent, tmp_path)) == 2


def test_a_script_behind_a_link_is_read_as_it_was(tmp_path):
    write(feedstock(tmp_path), {"recipe/one.sh": FAULTY, "recipe/two.sh": FAULTY + OTHER_FAULT})
    link = tmp_path / "recipe/build.sh"
    link.unlink(), link.symlink_to("one.sh")
    branch(tmp_path)
    link.unlink(), link.symlink_to("two.sh")
    write(tmp_path, {"recipe/one.sh": CLEAN})
    assert new(tmp_path) == ["malformed-flag recipe/build.sh:2"]


def test_a_changed_script_behind_an_unchanged_link(tmp_path):
    write(feedstock(tmp_path), {"recipe/one.sh": FAULTY})
    link = tmp_path / "recipe/build.sh"
    link.unlink(), link.symlink_to("one.sh")
    write(branch(tmp_path), {"recipe/one.sh": FAULTY + OTHER_FAULT})
    assert new(tmp_path) == ["malformed-flag recipe/build.sh:2"]


def test_a_changed_base_class_is_followed_to_its_users(tmp_path):
    def write_base(name):
        text = f"""\
            from spack.package import *
            from spack_repo.builtin.build_systems.cmake import CMakePackage

            class FastPackage(CMakePackage):
                variant("{name}", default=True)
            """
        return write(tmp_path, {"spack_repo/site/build_systems/fast.py": text})

    user = package(
        body='return [self.define_from_variant("FAST", "fast")]',
        base="FastPackage",
        head="from spack_repo.site.build_systems.fast import FastPackage",
    )
    spack_repo(tmp_path, {"beam": user, "other": package("Other")})
    branch(write_base("fast"))
    report = check(write_base("quick"), "--base", "main")
    assert report["summary"]["recipes"] == 1
    assert "spack_repo/site/packages/beam/package.py" in [f["path"] for f in report["findings"]]


def test_a_new_recipe_is_not_blamed_for_its_parent(tmp_path):
    branch(spack_repo(tmp_path, {"beam": package()}))
    child = "from ..beam.package import Beam\n\n\nclass Ray(Beam):\n    version('2.0')\n"
    assert new(spack_repo(tmp_path, {"ray": child})) == []


def test_old_gaps_do_not_fail_a_strict_run(tmp_path):
    gap = 'source "$SRC_DIR/{}.sh"\n'
    branch(feedstock(tmp_path, gap.format("a")))
    args = "check", "--base", "main", "--strict"
    assert run(feedstock(tmp_path, "set -e\n" + gap.format("a")), *args)[0] == 0
    assert run(feedstock(tmp_path, gap.format("a") + gap.format("b")), *args)[0] == 1


def test_mending_a_recipe_that_could_not_be_read_is_no_error(tmp_path):
    branch(feedstock(tmp_path, CLEAN, "package: [\n"))
    assert run(feedstock(tmp_path, CLEAN), "check", "--base", "main")[0] == 0


def test_nothing_is_written(debt):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in debt.rglob("*")}

    feedstock(debt, OTHER_FAULT)
    before = snapshot()
    assert new(debt) and run(debt, "flags", "--base", "main")[0] == 0
    assert snapshot() == before


def test_a_shallow_clone_is_told_what_to_do(debt, tmp_path_factory):
    commit(feedstock(debt, OTHER_FAULT))
    clone = tmp_path_factory.mktemp("clone")
    git(clone, "clone", "-q", "--depth=1", "--no-single-branch", debt.as_uri(), ".")
    for ref in ("main", "elsewhere"):
        code, _, err = run(clone, "check", "--base", ref)
        assert code == 2 and "shallow" in err and "fetch-depth: 0" in err
    git(clone, "fetch", "-q", "--unshallow")
    assert new(clone) == ["malformed-flag recipe/build.sh:1"]


def test_an_unknown_ref_is_named(debt):
    code, _, err = run(debt, "check", "--base=--mian")
    assert code == 2 and "no commit or branch --mian" in err


def test_a_repository_with_no_recipe_is_no_pass(tmp_path):
    code, _, err = run(branch(write(tmp_path, {"a.txt": "a"})), "check", "--base", "main")
    assert code == 2 and "nothing to lint" in err
