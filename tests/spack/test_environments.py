"""Environments, stages and build caches, from the text files in site/ that Spack 0.23 wrote.

tests/real/test_spack_site.py makes them, and holds the same against Spack itself.
"""

import hashlib
import json
import os
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from tests.helpers import check, rules_of, run, write
from tests.spack.toy_site import SOURCES, WAVE, write_repository
from tests.spack.toys import package

WRITTEN = Path(__file__).with_name("site")
MANIFEST = "spack:\n  specs: [underlinked]\n  repos: [../repo]\n"
STORE = "  config:\n    install_tree:\n      root: $env/../store\n"
STAGE = "spack-stage-broken-1.0-" + "a" * 32


def written(name, site):
    return (WRITTEN / name).read_text().replace("/site/", f"{site}/")


@pytest.fixture
def site(tmp_path):
    write_repository(tmp_path / "repo")
    files = {"env/spack.yaml": MANIFEST + STORE, "env/spack.lock": written("spack.lock", tmp_path)}
    return write(tmp_path, files)


@pytest.fixture
def prefix(site):
    """The faulty package in its store, and the external that it fails to link."""
    index = written("index.json", site)
    installs = json.loads(index)["database"]["installs"].values()
    [path] = (Path(each["path"]) for each in installs if each["spec"]["name"] == "underlinked")
    write(
        site, {"store/.spack-db/index.json": index, "wave/lib/a.c": "int wave_init() { return 0; }"}
    )
    write(path, {".spack/spec.json": written("spec.json", site), "lib/a.c": SOURCES["toy.c"]})
    for folder, name in ((site / "wave", "wave"), (path, "toy")):
        command = ["gcc", "-shared", "-fPIC", "a.c", "-o", f"lib{name}.so"]
        subprocess.run(command, cwd=folder / "lib", check=True)
    return path


def reasons(report):
    return " ".join(each["reason"] for each in report["undecided"])


@pytest.mark.parametrize("path", ["env", "env/spack.yaml", "env/spack.lock"])
def test_only_the_recipes_in_the_lock_are_read_and_only_for_its_specs(site, path):
    report = check(site, path)
    assert (rules_of(report), report["summary"]["recipes"]) == ([], 1)
    assert "no recipe is at hand for gcc-runtime" in reasons(report)
    write(
        site,
        {"env/spack.lock": written("spack.lock", site).replace('"debug":false', '"debug":true')},
    )
    assert rules_of(check(site, path)) == ["bad-format"]


def test_without_a_lock_the_roots_are_read_whole(site):
    (site / "env/spack.lock").unlink()
    report = check(site / "env")
    assert rules_of(report) == ["bad-format"]
    assert "no spack.lock" in reasons(report)


def test_a_repository_with_a_spack_yaml_at_its_top_is_still_searched_by_default(site):
    write(site, {"spack.yaml": MANIFEST.replace("../", "")})
    assert check(site)["summary"]["recipes"] == 5
    assert check(site, ".")["summary"]["recipes"] == 1
    write(site, {"repo/spack.yaml": "# for a container"})
    assert check(site, "repo")["summary"]["recipes"] == 5


@pytest.mark.parametrize(
    "repos",
    [
        "repos:\n    site: $env/../repo",
        "repos::\n    - ../repo",
        "repos:\n    site: {git: https://example.com/a.git, destination: .., paths: [repo]}",
        "include: [../scope]",
        "include: [{path: ../scope/repos.yaml}, {path: absent, optional: true}]",
    ],
)
def test_the_ways_to_name_a_repository(site, repos):
    write(site, {"env/spack.yaml": f"spack:\n  {repos}\n", "scope/repos.yaml": "repos: [../repo]"})
    report = check(site, "env")
    assert (report["summary"]["recipes"], len(report["undecided"])) == (1, 1)


def test_an_environment_with_no_recipe_at_hand_does_not_pass(site):
    write(site, {"env/spack.yaml": "spack:\n  repos: [$spack/var/spack/repos/builtin]\n"})
    code, _, said = run(site, "check", "env")
    assert code == 2 and "--spack-repo" in said
    assert run(site, "check", "env", "--spack-repo=repo")[0] == 0


@pytest.mark.parametrize("lock", ["{", "[]", '{"_meta": {"lockfile-version": 1}}'])
def test_a_lock_that_cannot_be_read_is_named(site, lock):
    [error] = check(write(site, {"env/spack.lock": lock}), "env")["errors"]
    assert error["path"] == "env/spack.lock"


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ("specs: [mendde]", ["error no-such-package"]),
        ("specs: [mended ^wvae]", ["error no-such-package"]),
        ("specs: [mended+debgu]", ["error no-such-variant"]),
        ("specs: [mended@9]", ["warning no-such-version"]),
        ("specs: [{matrix: [[mended], [mended+debgu]]}]", ["error no-such-variant"]),
        ("definitions: [{a: [mendde], when: 'True'}]\n  specs: [$a]", ["error no-such-package"]),
        ("packages: {mendde: {buildable: false}}", ["warning no-such-package"]),
        ("packages: {mended: {variants: +debgu}}", ["warning no-such-variant"]),
        ("specs: ['mended@=9 ++any %gcc', site.mended, mpi, $a, '%clang']", []),
        ("packages: {all: {variants: +any}, mpi: {require: mended}, wave: {require: '@9'}}", []),
    ],
)
def test_what_spack_yaml_names_is_held_against_the_recipes(site, setting, expected):
    gcc = {"repo.yaml": "repo: {namespace: builtin}", "packages/gcc/package.py": package("pass")}
    write(site / "builtin", gcc)
    write(site, {"env/spack.yaml": f"spack:\n  {setting}\n  repos: [../repo, ../builtin]\n"})
    only = "--select=no-such-package,no-such-variant,no-such-version"
    found = check(site, "env", only)["findings"]
    assert [f"{each['severity']} {each['rule']}" for each in found] == expected
    assert all((each["path"], each["line"]) == ("env/spack.yaml", 2) for each in found)


def test_once_installed_its_prefixes_are_checked_with_their_externals(site, prefix):
    [finding] = check(site, "env")["findings"]
    assert (finding["rule"], finding["fix"][:16]) == ("underlinked", "Link with -lwave")
    assert finding["path"] == "repo/packages/underlinked/package.py"


@pytest.mark.parametrize("setting", ["", STORE.replace("$env/..", "$spack/opt/spack/../../..")])
def test_a_named_repository_shows_where_spack_and_its_store_are(site, prefix, setting):
    builtin = write(site / "spack/var/spack/repos/builtin", {"packages/a/package.py": ""})
    write(site, {"env/spack.yaml": MANIFEST + setting, "spack/opt/spack/a": ""})
    if not setting:
        shutil.copytree(site / "store/.spack-db", site / "spack/opt/spack/.spack-db")
    assert rules_of(check(site, "env", f"--spack-repo={builtin}")) == []
    write(site, {"spack/bin/spack": ""})
    assert rules_of(check(site, "env", f"--spack-repo={builtin}")) == ["underlinked"]


def test_an_upstream_store(site, prefix):
    write(site, {"env/spack.yaml": MANIFEST + "  upstreams: {a: {install_tree: $env/../store}}\n"})
    assert rules_of(check(site, "env")) == ["underlinked"]


def make_view(site, prefix, place, projection):
    """As Spack does: the metadata moves to .spack/<name>, and its list of files is not changed."""
    paths = [path for path in prefix.rglob("*") if path.is_file()]
    manifest = prefix / ".spack/install_manifest.json"
    manifest.write_text(json.dumps({str(path): {} for path in paths}))
    for path in (*paths, manifest):
        inner = str(path.relative_to(prefix)).replace(".spack/", ".spack/underlinked/")
        (target := site / "view" / projection / inner).parent.mkdir(parents=True, exist_ok=True)
        place(path, target)
    write(site, {"env/spack.yaml": MANIFEST + "  view: {default: {root: ../view}}\n"})


@pytest.mark.parametrize("projection", ["", "gcc/underlinked-1.0"])
@pytest.mark.parametrize("place", [os.symlink, os.link, shutil.copy])
def test_a_view_of_any_kind_leads_to_the_store(site, prefix, place, projection):
    make_view(site, prefix, place, projection)
    for report in (check(site, "env"), check(site, "view", "--prefix=wave")):
        assert rules_of(report) == ["underlinked"]
        assert (report["summary"]["packages"], report["summary"]["elf_files"]) == (1, 1)
        assert "view" not in reasons(report).replace(str(site), "")


def test_a_view_whose_store_is_gone(site, prefix):
    make_view(site, prefix, os.symlink, "a")
    shutil.move(site / "store", site / "moved")
    assert "name the store with --built" in reasons(check(site, "env"))
    assert "name the store" not in reasons(check(site, "env", "--built=moved"))


@pytest.mark.parametrize("path", ["env", "view"])
def test_copies_whose_store_is_gone_are_read_as_files(site, prefix, path):
    make_view(site, prefix, shutil.copy, "")
    shutil.rmtree(site / "store")
    report = check(site, path)
    assert report["summary"]["elf_files"] == 1 and "store is not at hand" in reasons(report)


def test_a_prefix_that_the_index_has_and_the_disk_lacks(site, prefix):
    shutil.rmtree(prefix)
    assert "like 1 more, is installed by the store's index" in reasons(check(site, "env"))


@pytest.mark.parametrize("setting", ["", STORE, STORE.replace("$env", "$spack")])
def test_an_environment_that_was_only_concretized_passes(site, setting):
    runtime = {"repo.yaml": "repo: {namespace: builtin}", "packages/gcc-runtime/package.py": WAVE}
    write(site / "builtin", {k: v.replace("Wave", "GccRuntime") for k, v in runtime.items()})
    write(site, {"env/spack.yaml": MANIFEST + setting})
    (site / "env/.spack-env/view").mkdir(parents=True)
    assert run(site, "check", "env", "--strict", "--spack-repo=builtin")[0] == 0


@pytest.mark.parametrize("path", ["cache", "cache/build_cache"])
@pytest.mark.parametrize("ending", ["spec.json", "spec.json.sig"])
def test_a_missing_tarball_of_layout_2_hides_no_other(site, prefix, path, ending):
    cache = write(site / "cache/build_cache", {f"a.{ending}": "{}", "index.json": "{}", "os/b": ""})
    with tarfile.open(cache / "os/a.spack", "w:gz") as tar:
        tar.add(prefix, prefix.relative_to("/"))
    assert check(site, path)["errors"] == []
    write(cache, {f"b.{ending}": "{}"})
    report = check(site, path)
    [error] = report["errors"]
    assert "b.spack is not in" in error["message"] and report["summary"]["packages"] == 1


def test_stages_lie_under_each_users_name(site):
    log = written("spack-build-out.txt", site).encode()
    write(site / "stage", {f"ann/{STAGE}/spack-build-out.txt": log, "bob/.lock": ""})
    assert rules_of(check(site, "stage")) == ["requirement-not-found"]


def test_a_repository_that_holds_a_folder_of_stages_is_still_a_repository(site):
    write(site / "repo/stage" / STAGE, {"spack-build-out.txt": ""})
    assert check(site, "repo")["summary"]["recipes"] == 5


@pytest.mark.parametrize("signing", ["{}", "-----BEGIN PGP SIGNED MESSAGE-----\n\n{}\n-----BEGIN"])
def test_a_build_cache_of_blobs(site, prefix, signing):
    with tarfile.open(site / "blob", "w:gz") as tar:
        tar.add(prefix, prefix.relative_to("/"))
    digest = hashlib.sha256(blob := (site / "blob").read_bytes()).hexdigest()
    kind = "application/vnd.spack.install.v2.tar+gzip"
    record = {"mediaType": kind, "checksumAlgorithm": "sha256", "checksum": digest}
    manifest = signing.format(json.dumps({"version": 3, "data": [record]}))
    cache = write(
        site / "cache", {f"v3/manifests/spec/a/{prefix.name}.spec.manifest.json": manifest}
    )
    assert "not in this build cache" in check(site, "cache")["errors"][0]["message"]
    write(cache, {f"blobs/sha256/{digest[:2]}/{digest}": blob})
    assert rules_of(check(site, "cache", "--prefix=wave")) == ["underlinked"]


@pytest.mark.parametrize("paths", [["--spack-repo=repo"], ["repo/packages/broken"]])
@pytest.mark.parametrize("stage", ["stage", f"stage/{STAGE}"])
def test_a_stage_gives_its_log_and_its_source(site, stage, paths):
    log = written("spack-build-out.txt", site).encode()
    write(site / "stage" / STAGE, {"spack-build-out.txt": log, "spack-src/toy.c": ""})
    report = check(site, stage, *paths, "--ignore=bad-format")
    [finding] = report["findings"]
    assert (finding["path"], finding["fix"]) == (
        "repo/packages/broken/package.py",
        'Add depends_on("gsl")',
    )
    assert any(each["path"].endswith("spack-src") for each in report["undecided"])


def test_a_stage_alone_still_explains_its_log(site):
    write(site / STAGE, {"spack-build-out.txt": written("spack-build-out.txt", site).encode()})
    report = check(site, STAGE)
    assert rules_of(report) == ["requirement-not-found"]
    assert "recipe of this stage is not at hand" in reasons(report)


def test_what_spack_install_printed(site):
    write(site, {"install.log": written("install.txt", site).encode()})
    [finding] = check(site, "repo", "--log=install.log", "--select=requirement-not-found")[
        "findings"
    ]
    assert finding["path"] == "repo/packages/broken/package.py"


def test_the_extension_is_where_spack_looks_for_it(tmp_path):
    assert Path(run(tmp_path, "spack-extension")[1].strip(), "lint/cmd/lint.py").is_file()


@pytest.mark.parametrize(
    ("setting", "more", "is_said"),
    [
        ("  view: false\n", [], True),
        ("  view: false\n", ["--built=store"], False),
        ("  view: false\n" + STORE, [], False),
        ("  view: true\n", [], False),
    ],
)
def test_with_no_view_only_the_store_shows_what_is_installed(site, prefix, setting, more, is_said):
    write(site, {"env/spack.yaml": MANIFEST + setting})
    assert ("nothing installed was read" in reasons(check(site, "env", *more))) == is_said
