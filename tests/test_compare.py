"""The script that compares two commits on real input."""

from collections import Counter

from scripts import compare
from tests.gate.recipes import CLEAN, FAULTY, GLUED, commit, feedstock


def test_findings_and_flags_that_differ_are_listed_by_rule(tmp_path):
    work_tree = compare.side_of(None)
    old = compare.results_of(work_tree, feedstock(tmp_path, CLEAN), None, with_flags=True)
    new = compare.results_of(work_tree, feedstock(tmp_path, FAULTY), None, with_flags=True)
    lines = [line.strip() for line in compare.differences(old, new, most=5)]
    assert "flags: 1 gone, 1 new" in lines and "malformed-flag: 0 gone, 1 new" in lines
    assert f"+ recipe/build.sh:1: beam: cmake {GLUED}" in lines
    assert list(compare.differences(new, new, most=5)) == []


def test_a_flag_that_one_variant_loses_is_a_difference():
    old, new = {"flags": Counter(flag=2)}, {"flags": Counter(flag=1)}
    assert list(compare.differences(old, new, most=0)) == ["  flags: 1 gone, 0 new"]


def test_a_list_is_unpacked_at_its_commits(tmp_path, monkeypatch):
    monkeypatch.setattr(compare, "CACHE", tmp_path / "cache")
    first = commit(feedstock(tmp_path / "clones/beam", FAULTY))
    commit(feedstock(tmp_path / "clones/beam", CLEAN))
    (tmp_path / "list.tsv").write_text(f"repo\tcommit\nsite/beam\t{first}\n")
    folder = compare.folder_of(tmp_path / "list.tsv", tmp_path / "clones")
    assert (folder / "beam/recipe/build.sh").read_text() == FAULTY
