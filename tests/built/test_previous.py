"""A build against its last release."""

import pytest

from tests.built.toys import below, elf, fatbin, feedstock, lay_out, lint, package, said, undecided
from tests.helpers import run

LIB = "lib/libbeam.so.1"
CORE = {LIB: elf(["beam"])}
PLUGIN = {"lib/beam/wave.so": elf(["wave_plugin"], ["wave_open"], ["libwave.so.1"])}
RULES = ("lost-feature", "lost-symbols", "lost-gpu-arch", "raised-floor")


def compared(folder, old, new):
    files = below("old", old) | below("new", new)
    return said(lint(folder, files, "new", "--previous", "old"), *RULES)


def with_recipe(files, script, meta=""):
    recipe = feedstock(script, meta)
    return package(files) | below("info", {k: v for k, v in recipe.items() if k[0] != "."})


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (CORE | PLUGIN, []),
        (CORE, ["warning lost-feature"]),
        ({LIB: elf(["beam", "wave_plugin"], ["wave_open"], ["libwave.so.2"])}, []),
        ({LIB: elf(["beam", "wave_plugin", "wave_open"])}, []),
        (CORE | {"lib/beam/renamed.so": PLUGIN["lib/beam/wave.so"]}, []),
    ],
    ids=["same", "lost", "moved into the core", "static", "renamed"],
)
def test_a_library_and_its_plugin(tmp_path, new, expected):
    assert compared(tmp_path, package(CORE | PLUGIN), package(new)) == expected


@pytest.mark.parametrize(("version", "level"), [("1.0", "warning"), ("1.1", "note")])
def test_a_plugin_that_links_nothing_may_go_with_a_new_version(tmp_path, version, level):
    old = package(CORE | {"lib/beam/tcp.so": elf(["tcp"])})
    assert compared(tmp_path, old, package(CORE, version=version)) == [f"{level} lost-feature"]


@pytest.mark.parametrize("needs", ["libstdc++.so.6", "librt.so.1"])
def test_the_toolchain_s_libraries_come_and_go(tmp_path, needs):
    assert compared(tmp_path, {LIB: elf(["beam"], ["f"], [needs])}, CORE) == []


@pytest.mark.parametrize(
    ("script", "meta", "level"),
    [("--without-wave", "wave", "note"), ("", "zlib", "note"), ("--without-x", "wave", "warning")],
)
def test_a_change_of_the_recipe_explains_a_loss(tmp_path, script, meta, level):
    host = "requirements:\n  host:\n    - "
    old = with_recipe(CORE | PLUGIN, "./configure", host + "wave")
    new = with_recipe(CORE, f"./configure {script}", host + meta)
    assert compared(tmp_path, old, new) == [f"{level} lost-feature"]


@pytest.mark.parametrize(
    ("had", "soname", "pin", "expected"),
    [
        (["gone"], "libbeam.so.1", "<3", ["warning lost-symbols"]),
        (["gone"], "libbeam.so.2", "<3", []),
        (["gone"], "libbeam.so.1", "<2", []),
        (["_internal", "_ZNSt6vectorIiE4sizeEv"], "libbeam.so.1", "<3", []),
        ([f"f{n}" for n in range(300)], "libbeam.so.1", "<3", ["note lost-symbols"]),
    ],
)
def test_symbols_under_the_same_soname(tmp_path, had, soname, pin, expected):
    old = package({LIB: elf(["beam", *had], soname="libbeam.so.1")})
    old["info/run_exports.json"] = f'{{"weak": ["beam {pin}"]}}'
    new = package({LIB: elf(["beam"], soname=soname)}, version="2.0")
    assert compared(tmp_path, old, new) == expected


def gpu(*codes):
    return {LIB: elf(sections={".nv_fatbin": fatbin(*codes)})}


@pytest.mark.parametrize(
    ("new", "cuda", "expected"),
    [
        (gpu("sm_90"), "12.9", ["warning lost-gpu-arch"]),
        (gpu("sm_90"), "13.0", []),
        (gpu("sm_90", "compute_60"), "12.9", []),
    ],
)
def test_gpu_architectures(tmp_path, new, cuda, expected):
    old = package(gpu("sm_70", "sm_90"))
    assert compared(tmp_path, old, package(new, [f"cuda-version >={cuda}"])) == expected


@pytest.mark.parametrize(("before", "level"), [("'70;90'", "note"), ("all", "warning")])
def test_an_architecture_that_was_taken_off_the_list_is_a_note(tmp_path, before, level):
    old = with_recipe(gpu("sm_70", "sm_90"), f"cmake -DCMAKE_CUDA_ARCHITECTURES={before}")
    new = with_recipe(gpu("sm_90"), "cmake -DCMAKE_CUDA_ARCHITECTURES=90")
    assert compared(tmp_path, old, new) == [f"{level} lost-gpu-arch"]


def needing(version, floor=None, key=None):
    files = {LIB: elf(uses=[f"puts@GLIBC_{version}@libc.so.6"], needs=["libc.so.6"])}
    return package(
        files, [f"__glibc >={floor}"] * bool(floor), variant=key and {"c_stdlib_version": key}
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (needing("2.17"), needing("2.28"), ["warning raised-floor"]),
        (needing("2.17", "2.17"), needing("2.28", "2.28"), ["warning raised-floor"]),
        (needing("2.17", "2.17", "2.17"), needing("2.28", "2.28", "2.28"), ["note raised-floor"]),
        (needing("2.17", "2.28"), needing("2.28", "2.28"), []),
        (needing("2.28"), needing("2.17"), []),
    ],
)
def test_the_glibc_floor(tmp_path, old, new, expected):
    assert compared(tmp_path, old, new) == expected


def test_what_cannot_be_compared_does_not_pass(tmp_path):
    files = below("a", package(CORE)) | below("b", package(CORE, name="other"))
    lay_out(tmp_path, files | feedstock("make"))
    assert "holds no earlier build" in run(tmp_path, "check", "a", "--previous=b")[2]
    assert "name those with --built" in run(tmp_path, "check", "recipe", "--previous=b")[2]
    assert "no --previous" in undecided(lint(tmp_path, {}, "a", "b", "--previous=b"))


def test_a_library_with_no_soname_goes_by_its_name(tmp_path):
    assert compared(tmp_path, {LIB: elf(["beam", "gone"])}, CORE) == ["warning lost-symbols"]


@pytest.mark.parametrize("previous", ["empty", "notes.txt", "newer"])
def test_a_previous_with_no_earlier_build_is_an_error(tmp_path, previous):
    (tmp_path / "empty").mkdir()
    files = below("new", package(CORE)) | below("newer", package(CORE, version="1.1"))
    lay_out(tmp_path, files | {"notes.txt": "hello"})
    code, _, err = run(tmp_path, "check", "new", "--previous", previous)
    assert code == 2 and "holds no earlier build" in err


def test_a_damaged_last_release_is_undecided(tmp_path):
    files = below("old", package({LIB: elf(["beam"])[:200]})) | below("new", package(CORE))
    assert "cannot be read in the last" in undecided(lint(tmp_path, files, "new", "--previous=old"))


@pytest.mark.parametrize("one_by_one", [False, True])
@pytest.mark.parametrize(
    ("others", "last"),
    [
        ([("1.9", 0), ("1.2", 7), ("2.1", 0)], ("1.10", 0)),
        ([("1.9", 2), ("1.9", 9)], ("1.9", 10)),
        ([("1.9", 0), ("2.0", 4)], ("2.0", 2)),
        ([("1.9", 0)], ("2.0a1", 0)),
    ],
)
def test_the_newest_that_is_not_newer_counts(tmp_path, others, last, one_by_one):
    files = below("all/new", package(CORE, version="2.0", build_number=3))
    builds = {"a": others[0], "b": last} | dict(zip("cd", others[1:], strict=False))
    for name, (version, number) in builds.items():
        old = package({LIB: elf(["beam", f"of_{name}"])}, version=version, build_number=number)
        files |= below(f"all/{name}", old)
    paths = [f"all/{name}" for name in builds] if one_by_one else ["all"]
    report = lint(tmp_path, files, "all/new", *(f"--previous={path}" for path in paths))
    assert ["lost of_b since" in each["message"] for each in report["findings"]] == [True]
