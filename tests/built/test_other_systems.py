"""Mach-O and PE files, and wheels, through the same checks as ELF files."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sample_recipes._src.foreign import macho, pe, universal
from tests.built.toys import AARCH64, below, elf, feedstock, installed, lint, package, said
from tests.helpers import check, write

WAVE, DLL = "@rpath/libwave.dylib", "Library/bin/beam.dll"


def dylib(**more):
    usual = {"uses": [f"wave:{WAVE}"], "needs": [WAVE], "rpath": ["@loader_path"]}
    return {"lib/libbeam.dylib": macho(name="@rpath/libbeam.dylib", **usual | more)}


def wave(*defines, **more):
    return {"lib/libwave.dylib": macho(defines, name=WAVE, **more)}


def on_macos(folder, files, depends=()):
    return said(lint(folder, package(files, depends, subdir="osx-arm64")))


def on_windows(folder, files, depends=(), constrains=()):
    return said(lint(folder, package(files, depends, constrains, subdir="win-64")))


@pytest.mark.parametrize("tables", ["chained", "opcodes", "symtab"])
@pytest.mark.parametrize(("defined", "expected"), [("wave", []), ("other", ["error underlinked"])])
def test_a_symbol_is_looked_for_in_its_own_library(tmp_path, tables, defined, expected):
    assert on_macos(tmp_path, dylib(tables=tables) | wave(defined, tables=tables)) == expected


INNER = "@rpath/libinner.dylib"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (dylib(), ["error missing-library"]),
        (dylib(needs=[], weak_needs=[WAVE]), []),
        (dylib(uses=[], weak=[f"wave:{WAVE}"]) | wave("other"), []),
        (dylib(rpath=["@loader_path/other"]) | wave("wave"), ["warning unreachable-library"]),
        (dylib(uses=[], needs=["/System/Library/Frameworks/Metal.framework/Metal"]), []),
        (dylib(uses=[], needs=["/opt/homebrew/lib/libz.dylib"]), ["error missing-library"]),
        (
            dylib() | wave(reexports=[INNER]) | {"lib/libinner.dylib": macho(["wave"], name=INNER)},
            [],
        ),
        ({"lib/liba.dylib": universal(macho(machine="x86_64", name="a"), macho(name="a"))}, []),
        ({"bin/beam": macho(program=True, machine="x86_64")}, ["error wrong-machine"]),
    ],
)
def test_macos(tmp_path, files, expected):
    assert on_macos(tmp_path, files) == expected


@pytest.mark.parametrize(("built_for", "count"), [("11.0", 0), ("11.3", 0), ("13.0", 1)])
def test_the_oldest_macos(tmp_path, built_for, count):
    found = on_macos(tmp_path, wave("wave", min_os=built_for), ["__osx >=10.13"])
    assert found == ["warning macos-too-new"] * count


USES = pe(uses=["wave:WAVE.DLL"])


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({DLL: USES, "Library/bin/Wave.dll": pe(["wave"])}, []),
        ({DLL: USES}, ["error missing-library"]),
        ({DLL: USES, "Library/bin/wave.dll": pe(["other"])}, ["error underlinked"]),
        ({DLL: USES, "Library/lib/wave.dll": pe(["wave"])}, ["warning unreachable-library"]),
        ({DLL: pe(delayed=["wave:wave.dll"])}, []),
        ({DLL: pe(uses=["#1:wave.dll"]), "Library/bin/wave.dll": pe(["wave"])}, []),
        ({DLL: USES, "Library/bin/wave.dll": pe(forwards=["wave:kernel32.Sleep"])}, []),
        ({DLL: pe(uses=["puts:api-ms-win-crt-stdio-l1-1-0.dll", "f:WS2_32.dll"])}, []),
        ({DLL: pe(uses=["wave:wave.dll"], unlisted=["wave.dll"])}, ["error underlinked"]),
        ({DLL: pe(uses=["f:vcruntime140d.dll"])}, ["error debug-runtime"]),
        ({DLL: pe(machine="arm64")}, ["error wrong-machine"]),
        ({"Lib/cli-32.exe": pe(uses=["f:vcruntime140.dll"], machine="x86", program=True)}, []),
    ],
)
def test_windows(tmp_path, files, expected):
    assert on_windows(tmp_path, files) == expected


def test_the_driver_in_a_core_dll(tmp_path):
    files = {DLL: pe(["beam"], ["cuInit:nvcuda.dll"])}
    assert on_windows(tmp_path, files, constrains=["cuda-version"]) == ["error driver-in-core"]


def test_each_format_is_counted(tmp_path):
    summary = lint(tmp_path, {"a.dll": pe(), "liba.so": elf(), **wave()})["summary"]
    assert [summary[f"{kind}_files"] for kind in ("elf", "macho", "pe")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("files", "verdict"), [(dylib(), "confirmed"), (dylib(uses=[], needs=[]), "contradicted")]
)
def test_switches_on_macos(tmp_path, files, verdict):
    variants = {"osx": {"target_platform": "osx-arm64"}}
    layout = feedstock("./configure --with-wave", "requirements:\n  host:\n    - wave\n", variants)
    layout |= below("pkg", package(files, ["wave"], subdir="osx-arm64"))
    env = {
        k: v.replace("linux-64", "osx-arm64") if k.endswith("json") else v
        for k, v in installed("wave", wave("wave")).items()
    }
    report = lint(tmp_path, layout | below("env", env), "--built=pkg", "--prefix=env")
    assert [switch["verdict"] for switch in report["switches"]] == [verdict]


def test_the_last_release_on_windows(tmp_path):
    files = below("old", package({DLL: pe(["a", "b"], ["wave:wave.dll"])}, subdir="win-64"))
    files |= below("new", package({DLL: pe(["a"])}, subdir="win-64"))
    found = said(lint(tmp_path, files, "new", "--previous=old"))
    assert sorted(found) == ["warning lost-feature", "warning lost-symbols"]


def wheel(folder, tag, files, requires=""):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("beam-1.0.dist-info/WHEEL", f"Tag: py3-none-{tag}\n")
        archive.writestr("beam-1.0.dist-info/METADATA", f"Name: beam\n{requires}")
        for name, data in files.items():
            archive.writestr(name, data)
    name = f"beam-1.0-py3-none-{tag}.whl"
    return said(lint(folder, {name: stream.getvalue()}, name))


VENDORED = "libwave-0a1b2c3d.so.1"
MODULE = {"beam/core.so": elf(uses=["wave"], needs=[VENDORED], rpath="$ORIGIN/../beam.libs")}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (MODULE | {f"beam.libs/{VENDORED}": elf(["wave"])}, []),
        (MODULE, ["error wheel-tag"]),
        ({"beam/a.so": elf(needs=["libz.so.1", "libstdc++.so.6"])}, []),
        (
            {"beam/a.so": elf(uses=["f@GLIBC_2.34@libc.so.6"], needs=["libc.so.6"])},
            ["warning glibc-too-new"],
        ),
        (
            {"beam/a.so": elf(uses=["f@GLIBCXX_3.4.30@libstdc++.so.6"], needs=["libstdc++.so.6"])},
            ["error wheel-tag"],
        ),
        ({"beam/a.so": elf(needs=["libc.musl-x86_64.so.1"])}, ["error wheel-tag"]),
        ({"beam/a.so": elf(["PyInit_a"], target=AARCH64)}, ["error wrong-machine"]),
    ],
)
def test_a_wheel_against_its_tag(tmp_path, files, expected):
    assert wheel(tmp_path, "manylinux_2_17_x86_64", files) == expected


def test_another_wheel_may_bring_a_library(tmp_path):
    files = {"beam/a.so": elf(needs=["libtorch.so"])}
    assert wheel(tmp_path, "manylinux2014_x86_64", files, "Requires-Dist: torch\n") == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("lib/beam.la", "dependency_libs=' -L/b/beam_1700000000/_build_env/lib'", ["warning"]),
        ("bin/beamcc", "#!/b/beam_1700000000/_build_env/bin/perl", ["error"]),
        ("bin/beamcc", "#!/bin/sh\nCC=/opt/spack/lib/spack/env/gcc/gcc", ["warning"]),
        ("lib/beam.mk", "SRC=/b/beam_1700000000/work/src", ["note"]),
        ("lib/beam.cmake", "# /b/beam_1700000000/_build_env/lib", []),
        ("lib/beam.pc", "Cflags: -ffile-prefix-map=/b/beam_1700000000/work=/src", []),
        ("share/doc/beam.mk", "A=/b/beam_1700000000/_build_env/lib", []),
    ],
)
def test_paths_of_the_build_in_installed_files(tmp_path, path, text, expected):
    assert said(lint(tmp_path, package({path: text}))) == [f"{e} build-path" for e in expected]


SEEDS = [
    *(dylib(tables=tables)["lib/libbeam.dylib"] for tables in ("chained", "opcodes", "symtab")),
    universal(macho(["a"]), macho(machine="x86_64")),
    pe(["a"], ["b:b.dll"], delayed=["c:c.dll"], forwards=["d:d.e"]),
]
PLACES = st.integers(0, 500) | st.integers(4096, 4500)


@given(st.sampled_from(SEEDS), st.lists(st.tuples(PLACES, st.binary(min_size=1, max_size=4))))
def test_a_damaged_file_is_no_fault_of_ours(tmp_path_factory, seed, changes):
    data = bytearray(seed)
    for place, new in changes:
        data[place : place + len(new)] = new
    folder = write(tmp_path_factory.mktemp("damaged"), package({"lib/libbeam.dylib": bytes(data)}))
    assert check(folder)["errors"] == []
