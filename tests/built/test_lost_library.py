from pathlib import Path

import pytest

from tests.built.test_previous import with_recipe
from tests.built.toys import below, elf, lint, package, said, undecided


def library(name, *symbols):
    return {f"lib/{name}": elf(symbols, soname=name)}


CORE, EXTRA = library("libbeam.so.1", "beam"), library("libbeam_cxx.so.1", "wrap")
OLD = package(CORE | EXTRA)
PINNED = OLD | {"info/run_exports.json": '{"weak": ["beam <1.1"]}'}
CASES = {
    "one of two": (OLD, package(CORE, version="1.1"), "warning"),
    "all": (PINNED, package({"include/beam.h": ""}, version="2.0"), "warning"),
    "only static": (OLD, package(CORE | {"lib/libbeam_cxx.a": "!<arch>\n"}), "warning"),
    "the same dependencies": (package(CORE | EXTRA, ["a"]), package(CORE, ["a"]), "warning"),
    "plain files": (CORE | EXTRA, CORE, "warning"),
    "a new SONAME": (OLD, package(CORE | library("libbeam_cxx2.so.0")), ""),
    "a link": (OLD, package(CORE | {"lib/libbeam_cxx.so.1": Path("libbeam.so.1")}), ""),
    "a damaged file": (OLD, package(CORE | {"lib/libbeam_cxx.so.1": elf()[:40]}), ""),
    "a plugin": (package(CORE | {"lib/beam/libx.so": elf(["x"])}), package(CORE), ""),
    "merged": (OLD, package(library("libbeam.so.1", "beam", "wrap")), "note"),
    "only half of it was merged": (
        package(CORE | library("libbeam_cxx.so.1", "wrap", "unwrap")),
        package(library("libbeam.so.1", "beam", "wrap")),
        "warning",
    ),
    "no SONAME, beside a name of digits": (
        package(CORE | {"lib/libbeam_cxx.so": elf(["wrap"])}),
        package(CORE | library("lib2.so")),
        "warning",
    ),
    "a major version": (OLD, package(CORE, version="2.0"), "note"),
    "pinned away": (PINNED, package(CORE, version="1.1"), "note"),
    "turned off": (
        with_recipe(CORE | EXTRA, "./configure"),
        with_recipe(CORE, "./configure --disable-cxx"),
        "note",
    ),
    "only one was turned off": (
        with_recipe(CORE | EXTRA | library("libbeam_mpi.so.1", "send"), "./configure"),
        with_recipe(CORE, "./configure --disable-cxx"),
        "warning",
    ),
    "a flag with only the package's name": (
        with_recipe(CORE | EXTRA, "./configure"),
        with_recipe(CORE, "./configure --disable-beam-docs"),
        "warning",
    ),
    "a flag with only a letter of its name": (
        with_recipe(CORE | library("libbeam_c.so.1", "wrap"), "./configure"),
        with_recipe(CORE, "./configure --disable-docs"),
        "warning",
    ),
    "a flag with one word of its name": (
        with_recipe(CORE | library("libbeam_mpi_cxx.so.1", "wrap"), "./configure"),
        with_recipe(CORE, "./configure --disable-mpi"),
        "note",
    ),
    "a new dependency with no libraries": (
        OLD,
        package(CORE, ["__glibc >=2.17", "libgcc"]),
        "warning",
    ),
    "a new dependency": (OLD, package(CORE, ["beam-cxx"]), "undecided"),
    "a dependency in step": (
        package(CORE | EXTRA, ["libbeam 1.0"]),
        package(CORE, ["libbeam 1.1"], version="1.1"),
        "undecided",
    ),
    "a whole prefix before": (CORE | EXTRA, package(CORE), "undecided"),
}


def verdict(folder, files, *args):
    report = lint(folder, files, *args, "--previous=old", "--select=lost-library")
    levels = [each.split()[0] for each in said(report)]
    return " ".join(levels + ["undecided"] * ("may have moved" in undecided(report)))


@pytest.mark.parametrize(("old", "new", "expected"), CASES.values(), ids=CASES)
def test_a_library_that_is_gone(tmp_path, old, new, expected):
    assert verdict(tmp_path, below("old", old) | below("new", new), "new") == expected


@pytest.mark.parametrize(
    ("depends", "name", "option", "expected"),
    [
        (["beam-cxx"], "beam-cxx", "--prefix=other", ""),
        ([], "beam-cxx", "other", ""),
        ([], "beam", "other", "warning"),
    ],
    ids=["a dependency", "an output", "another variant"],
)
def test_a_library_in_another_package(tmp_path, depends, name, option, expected):
    files = below("old", OLD) | below("new", package(CORE, depends))
    files |= below("other", package(CORE | EXTRA, name=name))
    assert verdict(tmp_path, files, "new", option) == expected


def test_another_platform_s_package_is_no_heir(tmp_path):
    files = below("old", OLD) | below("new", package(CORE))
    files |= below("other", package(EXTRA, name="beam-cxx", subdir="linux-aarch64"))
    assert verdict(tmp_path, files, "new", "other") == "warning"


def test_plain_folders_are_no_variants_of_each_other(tmp_path):
    files = below("old", CORE | EXTRA) | below("new", CORE) | below("other", EXTRA)
    assert verdict(tmp_path, files, "new", "other") == ""


@pytest.mark.parametrize(
    ("flag", "ending", "has_fix"),
    [("", "this build does not", True), ("--disable-cxx", "changed: --disable-cxx", False)],
    ids=["by accident", "on purpose"],
)
def test_the_cause_or_else_a_fix_is_told(tmp_path, flag, ending, has_fix):
    files = below("old", with_recipe(CORE | EXTRA, "./configure"))
    files |= below("new", with_recipe(CORE, f"./configure {flag}"))
    [found] = lint(tmp_path, files, "new", "--previous=old", "--select=lost-library")["findings"]
    assert found["message"].endswith(ending)
    assert bool(found["fix"]) == has_fix


def test_a_single_file_shows_no_absence(tmp_path):
    files = below("old", CORE | EXTRA) | below("new", CORE)
    assert verdict(tmp_path, files, "new/lib/libbeam.so.1") == ""
