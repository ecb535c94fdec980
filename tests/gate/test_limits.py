"""Small inputs that could cost much, and links that lead out of the repository."""

import json
from pathlib import Path

import pytest

from recipelint.model.places import InputError
from recipelint.model.spelling import nearest
from recipelint.readers.files import DiskFiles
from tests.gate.recipes import CLEAN, FAULTY, feedstock, package, spack_repo
from tests.helpers import capped_check, check, rules_of, write

COSTLY_TOML = {
    "one long key": ".".join("a" * 16_000) + " = 1",
    "a long heading": "[" + ".".join(["'a'"] * 16_000) + "]",
    "in an inline table": "a = {" + ".".join("a" * 16_000) + " = 1}",
    "many keys": "".join(f"a{n}{'.a' * 90} = 1\n" for n in range(5_000)),
    "a large file": "#" * (3 << 20),
    "a long number": "a = " + "1" * 100_000,
    "deep lists": "a = " + "[" * 100_000,
}


@pytest.mark.parametrize("name", COSTLY_TOML)
@pytest.mark.parametrize("path", ["recipelint.toml", "ours/projects/a.toml"])
def test_costly_toml_is_refused_by_name(tmp_path, path, name):
    write(feedstock(tmp_path, CLEAN), {path: COSTLY_TOML[name], "ours/README": ""})
    [error] = capped_check(tmp_path, "--rules=ours")["errors"]
    assert error["path"] == path and "internal" not in error["message"]


@pytest.mark.parametrize(
    "text", ["[" * 200_000, json.dumps({"version": 1, "known": [[]] * 500_000})]
)
def test_a_costly_baseline_is_refused_by_name(tmp_path, text):
    write(feedstock(tmp_path, CLEAN), {"known.json": text})
    assert [e["path"] for e in capped_check(tmp_path, "--baseline=known.json")["errors"]] == [
        "known.json"
    ]


def test_many_near_misses(tmp_path):
    lines = (f"my_variable_{n}_a=1; cmake $CMAKE_ARGS -DA=$my_variable_{n}_b ." for n in range(900))
    assert len(capped_check(feedstock(tmp_path, "\n".join(lines)))["findings"]) >= 900


def test_a_name_is_suggested_among_many_but_not_if_it_is_very_long():
    assert nearest("Name1234x", (f"name{n}" for n in range(5_000)), 1) == "name1234"
    assert nearest("a" * 5_000, ["a" * 5_001]) is None


@pytest.mark.parametrize(
    "link",
    [
        "spack_repo/site/packages/beam/package.py",
        "spack_repo/site/packages/beam",
        "recipe",
        "recipe/meta.yaml",
        "recipe/build.sh",
        "recipelint.toml",
    ],
)
def test_no_link_is_followed_out_of_the_repository(tmp_path, link):
    outside, repository = tmp_path / "outside", tmp_path / "repository"
    spack_repo(feedstock(outside, FAULTY), {"beam": package()})
    write(outside, {"recipelint.toml": "WITH_B = 1"})
    spack_repo(feedstock(repository, CLEAN), {"beam": package(body="return []")})
    if (repository / link).exists():
        (repository / link).rename(tmp_path / "gone")
    (repository / link).symlink_to(outside / link)
    report = check(repository)
    assert "WITH_B" not in json.dumps(report)
    assert report["errors"] or report["undecided"]


@pytest.mark.parametrize("link", ["beam", "beam/package.py"])
def test_listing_a_folder_opens_no_way_out_through_it(tmp_path, monkeypatch, link):
    write(tmp_path, {"outside/beam/package.py": "", "inside/packages/lens/package.py": "own"})
    monkeypatch.chdir(tmp_path / "inside")
    Path("packages", link).parent.mkdir(exist_ok=True)
    Path("packages", link).symlink_to(tmp_path / "outside" / link)
    files = DiskFiles()
    assert files.names("packages") == ["beam", "lens"]
    assert files.read("packages/lens/package.py").strip() == b"own"
    with pytest.raises(InputError, match="a link leads out"):
        files.read("packages/beam/package.py")


def test_a_link_that_stays_inside_or_is_named_is_followed(tmp_path):
    feedstock(tmp_path / "outside")
    (tmp_path / "repository").mkdir()
    (tmp_path / "repository/named").symlink_to(tmp_path / "outside")
    assert rules_of(check(tmp_path / "repository", "named")) == ["malformed-flag"]
    (tmp_path / "outside/recipe/build.sh").rename(tmp_path / "outside/recipe/real.sh")
    (tmp_path / "outside/recipe/build.sh").symlink_to("real.sh")
    assert rules_of(check(tmp_path / "outside")) == ["malformed-flag"]
