"""Where libraries are looked for, and the rules about search paths and missing libraries."""

import json
from pathlib import Path

import pytest

from tests.built.toys import (
    AARCH64,
    I386,
    below,
    elf,
    feedstock,
    installed,
    lint,
    package,
    said,
    undecided,
)

UNREACHABLE = ["error unreachable-library"]
MISSING = ["error missing-library"]
UP = "$ORIGIN/../lib"


def app(*needs, **more):
    return elf(needs=needs, program=True, **more)


REACH = {
    "rpath": ({"bin/app": app("liba.so", rpath=UP), "lib/liba.so": elf()}, []),
    "braces": ({"bin/app": app("liba.so", runpath="${ORIGIN}/../lib/"), "lib/liba.so": elf()}, []),
    "no rpath": ({"bin/app": app("liba.so"), "lib/liba.so": elf()}, UNREACHABLE),
    "wrong folder": (
        {"bin/app": app("liba.so", rpath="$ORIGIN"), "lib/liba.so": elf()},
        UNREACHABLE,
    ),
    "rpath is inherited": (
        {
            "bin/app": app("liba.so", rpath=UP),
            "lib/liba.so": elf(needs=["libb.so"]),
            "lib/libb.so": elf(),
        },
        [],
    ),
    "runpath is not": (
        {
            "bin/app": app("liba.so", runpath=UP),
            "lib/liba.so": elf(needs=["libb.so"]),
            "lib/libb.so": elf(),
        },
        UNREACHABLE,
    ),
    "runpath shuts out an inherited rpath": (
        {
            "bin/app": app("liba.so", rpath=UP),
            "lib/liba.so": elf(needs=["libb.so"], runpath="$ORIGIN/none"),
            "lib/libb.so": elf(),
        },
        UNREACHABLE,
    ),
    "what is loaded already is reused": (
        {
            "bin/app": app("liba.so", "libb.so", runpath=UP),
            "lib/liba.so": elf(needs=["libb.so"]),
            "lib/libb.so": elf(),
        },
        [],
    ),
    "origin follows the link": (
        {
            "targets/x/lib/liba.so": elf(needs=["libb.so"], runpath="$ORIGIN"),
            "lib/liba.so": Path("../targets/x/lib/liba.so"),
            "lib/libb.so": elf(),
        },
        [],
    ),
    "a linked folder": (
        {
            "bin/app": app("liba.so", rpath="$ORIGIN/../lib64"),
            "lib/liba.so": elf(),
            "lib64": Path("lib"),
        },
        [],
    ),
    "another machine's file is skipped": (
        {
            "bin/app": elf(
                uses=["a"],
                needs=["liba.so"],
                rpath=f"$ORIGIN/../arm:$ORIGIN/../32:{UP}",
                program=True,
            ),
            "arm/liba.so": elf(target=AARCH64),
            "32/liba.so": elf(target=I386),
            "lib/liba.so": elf(["a"]),
        },
        [],
    ),
    "staged for /usr": ({"usr/bin/app": app("liba.so"), "usr/lib/liba.so": elf()}, []),
    "a plugin's host has loaded it": (
        {
            "bin/app": app("liba.so", runpath=UP),
            "lib/liba.so": elf(),
            "lib/app/plugin.so": elf(needs=["liba.so"]),
        },
        [],
    ),
    "a plugin needs the library that opens it": (
        {
            "vm/server/libvm.so": elf(uses=["dlopen"], needs=["libc.so.6"]),
            "vm/libnet.so": elf(needs=["libvm.so"]),
        },
        [],
    ),
    "a loop of links": (
        {"bin/app": app("liba.so", rpath=UP), "lib/liba.so": Path("liba.so")},
        MISSING,
    ),
    "a link to nothing": ({"bin/app": app("liba.so", rpath=UP), "lib/liba.so": Path("x")}, MISSING),
    "a link out of the input": (
        {"bin/app": app("liba.so", rpath=UP), "lib/liba.so": Path("/opt/liba.so")},
        [],
    ),
    "only for another machine": (
        {"bin/app": app("liba.so", rpath=UP), "lib/liba.so": elf(target=AARCH64)},
        MISSING,
    ),
    "a path in the build tree": ({"bin/app": app("/src/build/liba.so")}, MISSING),
    "a path that may be a dependency's": ({"bin/app": app("/opt/a/lib/liba.so")}, []),
    "only the build tree is searched": (
        {"bin/app": app("liba.so", rpath="/src/.libs"), "lib/liba.so": elf()},
        ["warning foreign-rpath", *UNREACHABLE],
    ),
}


@pytest.mark.parametrize("case", REACH)
def test_reach(tmp_path, case):
    files, expected = REACH[case]
    assert said(lint(tmp_path, files)) == expected


def test_an_absolute_needed_entry_is_opened_as_it_stands(tmp_path):
    user = elf(uses=["a", "b"], needs=[f"{tmp_path}/deps/liba.so"], program=True)
    report = lint(
        tmp_path, {"out/app": user, "deps/liba.so": elf(["a"])}, "out", "--prefix", "deps"
    )
    assert [f["message"] for f in report["findings"]] == [
        "app uses b, but loads nothing that defines it"
    ]


def test_nothing_outside_the_input_is_read(tmp_path):
    files = {
        "out/bin/app": elf(uses=["a"], needs=["liba.so"], rpath=f"{UP}:{tmp_path}/x", program=True),
        "out/lib/liba.so": tmp_path / "x/liba.so",
        "x/liba.so": elf(),
    }
    report = lint(tmp_path, files, "out")
    assert (said(report), report["summary"]["elf_files"]) == ([], 1)
    assert "liba.so was not given" in undecided(report)


def test_a_folder_staged_for_another_place_is_undecided(tmp_path):
    report = lint(tmp_path, {"bin/app": app("liba.so", rpath="/opt/app/lib"), "lib/liba.so": elf()})
    assert said(report) == []
    assert "searches folders that were not given" in undecided(report)


BEAM = {"lib/libbeam.so": elf(needs=["libwave.so"], rpath="$ORIGIN")}
WAVE = {"lib/libwave.so": elf()}
MISSING = ["error missing-library"]
SUPPLY = {
    "declared": (installed("beam", BEAM, ["wave"]) | installed("wave", WAVE), []),
    "through another": (
        installed("beam", BEAM, ["all"]) | installed("all", {}, ["wave"]) | installed("wave", WAVE),
        [],
    ),
    "installed by chance": (installed("beam", BEAM) | installed("wave", WAVE), MISSING),
    "nowhere in an environment": (installed("beam", BEAM), ["warning missing-library"]),
    "no dependency could have it": (package(BEAM, ["libgcc", "__glibc"]), MISSING),
    "a dependency may have it": (package(BEAM, ["wave"]), []),
    "the compiler's library is undeclared": (
        package({"lib/libbeam.so": elf(needs=["libstdc++.so.6"], rpath="$ORIGIN")}, ["libgcc"]),
        MISSING,
    ),
    "a program with no rpath": (package({"bin/app": app("libwave.so")}, ["wave"]), MISSING),
    "a plugin needs the driver": (package({"lib/x/gpu.so": elf(needs=["libcuda.so.1"])}), []),
    "a plugin needs the toolkit": (package({"lib/x/gpu.so": elf(needs=["libcudart.so.12"])}), []),
    "outputs given together": (
        below("a", package(BEAM, ["wave"])) | below("b", package(WAVE, name="wave")),
        [],
    ),
    "another build of the dependency": (
        below("a", package(BEAM, ["wave 1.0 gpu_*"])) | below("b", package({}, name="wave")),
        [],
    ),
    "another version of the dependency": (
        below("a", package(BEAM, ["wave >=2,<3.0a0"])) | below("b", package({}, name="wave")),
        [],
    ),
    "an output lacks it": (
        below("a", package(BEAM, ["wave"])) | below("b", package({}, name="wave")),
        MISSING,
    ),
}


@pytest.mark.parametrize("case", SUPPLY)
def test_supply(tmp_path, case):
    files, expected = SUPPLY[case]
    assert said(lint(tmp_path, files)) == expected


@pytest.mark.parametrize(
    ("name", "build"),
    [
        ("meta.yaml", {"missing_dso_whitelist": ["*/libwave.so*"]}),
        ("meta.yaml", {"missing_dso_whitelist": ["$RPATH/libwave.so"]}),
        ("recipe.yaml", {"dynamic_linking": {"missing_dso_allowlist": ["libwave*"]}}),
    ],
)
def test_the_carried_recipe_may_allow_a_library_to_be_missing(tmp_path, name, build):
    recipe = f"package:\n  name: beam\n  version: '1'\nbuild: {json.dumps(build)}\n"
    assert said(lint(tmp_path / "a", package(BEAM | {f"info/recipe/{name}": recipe}))) == []
    other = recipe.replace("wave", "other")
    assert said(lint(tmp_path / "b", package(BEAM | {f"info/recipe/{name}": other}))) == MISSING


STUB, FOREIGN = ["warning stub-in-rpath"], ["warning foreign-rpath"]


@pytest.mark.parametrize(
    ("rpath", "expected"),
    [
        ("/usr/local/cuda/lib64/stubs", STUB),
        ("/usr/local/cuda/lib64/stubs/", STUB),
        ("/cuda//lib/stubs/.", STUB),
        ("$ORIGIN/stubs", STUB),
        ("${ORIGIN}/../targets/x86_64-linux/lib/stubs", STUB),
        ("$ORIGIN/cuda-stubs", STUB),
        ("$ORIGIN/link", STUB),
        ("$ORIGIN/stubs/..", []),
        ("$ORIGIN/stublibs", []),
        ("$ORIGIN:$ORIGIN/../lib64", []),
        ("/home/conda/bld/beam_1/_h_env_placehold_placeh/lib", []),
        ("/home/conda/bld/beam_1/_build_env/lib", FOREIGN),
        ("/home/conda/conda-bld/beam_1/work/src", FOREIGN),
        ("/usr/lib64", FOREIGN),
        ("$ORIGIN:", FOREIGN),
        ("lib", FOREIGN),
        ("$ORIGIN/../../beam.libs", ["note foreign-rpath"]),
    ],
)
def test_folders_of_a_conda_package(tmp_path, rpath, expected):
    files = {"lib/libbeam.so": elf(rpath=rpath), "lib/link": Path("../cuda/stubs")}
    assert said(lint(tmp_path, package(files))) == expected


def test_a_stub_that_would_load_is_an_error(tmp_path):
    files = {
        "lib/libbeam.so": elf(uses=["cuInit"], needs=["libcuda.so.1"], runpath="$ORIGIN/stubs"),
        "lib/stubs/libcuda.so": elf(["cuInit"], soname="libcuda.so.1"),
    }
    assert said(lint(tmp_path, files)) == STUB
    link = {"lib/stubs/libcuda.so.1": Path("libcuda.so")}
    assert said(lint(tmp_path, link)) == ["error stub-in-rpath"]


def test_many_files_with_one_folder_are_one_finding_on_the_recipe(tmp_path):
    files = {f"out/lib/lib{name}.so": elf(rpath="/cuda/stubs") for name in "abc"}
    script = '# no rpath to stubs here\ncmake $CMAKE_ARGS -DCMAKE_INSTALL_RPATH="$CUDA/stubs" .'
    report = lint(tmp_path, files | feedstock(script), "recipe", "--built", "out")
    [finding] = [f for f in report["findings"] if f["rule"] == "stub-in-rpath"]
    assert (finding["path"], finding["line"], len(finding["related"])) == ("recipe/build.sh", 2, 3)
