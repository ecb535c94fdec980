"""What a package needs of the node: drivers, runtimes, glibc and the stack."""

from pathlib import Path

import pytest

from tests.built.toys import (
    AARCH64,
    below,
    elf,
    feedstock,
    installed,
    lint,
    package,
    said,
    undecided,
)

HERE = "$ORIGIN"
DRIVER, RUNTIME = elf(needs=["libcuda.so.1"]), elf(needs=["libcudart.so.12"], rpath=HERE)
OPTIONAL = {"constrains": ["cuda-version >=12"]}
WHITELIST = below(
    "info", feedstock("", "build:\n  missing_dso_whitelist:\n    - '*/libcuda.so*'\n")
)

IN_CORE = {
    "optional driver": (package({"lib/libbeam.so": DRIVER}, **OPTIONAL), "error"),
    "whitelisted": (package({"lib/libbeam.so": DRIVER} | WHITELIST, **OPTIONAL), "error"),
    "known core, no metadata": ({"lib/libopen-pal.so.80": DRIVER}, "error"),
    "runtime, not in run": (package({"lib/libmpi.so.40": RUNTIME}, ["libgcc"]), "error"),
    "runtime, only a version pin": (
        package({"lib/libmpi.so.40": RUNTIME}, ["cuda-version"]),
        "error",
    ),
    "the only program": (
        package({"bin/a": elf(needs=["libcuda.so.1"], program=True)}, **OPTIONAL),
        "error",
    ),
    "nothing declared": (package({"lib/libbeam.so": DRIVER}), "warning"),
    "toolkit required": (package({"lib/libbeam.so": DRIVER}, ["cuda-cudart"]), "note"),
    "gpu required": (package({"lib/libmpi.so.40": DRIVER}, ["__cuda"]), None),
    "runtime in run": (package({"lib/libmpi.so.40": RUNTIME}, ["cuda-cudart"]), None),
    "runtime bundled": (package({"lib/libbeam.so": RUNTIME, "lib/libcudart.so.12": elf()}), None),
    "plugin": (package({"lib/libmpi.so.40": elf(), "lib/mpi/gpu.so": RUNTIME}, **OPTIONAL), None),
    "add-on": (package({"lib/libbeam.so": elf(), "lib/libbeam_cuda.so": DRIVER}, **OPTIONAL), None),
    "one tool of many": (
        package(
            {"lib/libbeam.so": elf(), "bin/a": elf(needs=["libcudart.so.12"], program=True)},
            **OPTIONAL,
        ),
        None,
    ),
    "intent unknown": ({"lib/libbeam.so": DRIVER}, None),
}


@pytest.mark.parametrize("case", IN_CORE)
def test_driver_in_core(tmp_path, case):
    files, severity = IN_CORE[case]
    assert said(lint(tmp_path, files)) == ([f"{severity} driver-in-core"] if severity else [])


def test_one_finding_shows_the_whole_chain(tmp_path):
    files = installed("mpi", {"lib/libmpi.so.40": elf(needs=["libopen-pal.so.80"], rpath=HERE),
                              "lib/libopen-pal.so.80": DRIVER})  # fmt: skip
    files |= installed("user", {"lib/libuser.so": elf(needs=["libmpi.so.40"], rpath=HERE)}, ["mpi"])
    [finding] = lint(tmp_path, files)["findings"]
    assert finding["chain"] == ["lib/libmpi.so.40", "libopen-pal.so.80", "libcuda.so.1"]


def test_the_chain_may_pass_through_a_dependency(tmp_path):
    files = below(
        "out", package({"lib/libmpi.so.40": elf(needs=["libtopo.so"], rpath=HERE)}, ["topo"])
    )
    files |= below("env", installed("topo", {"lib/libtopo.so": DRIVER}))
    [finding] = lint(tmp_path, files, "out", "--prefix", "env")["findings"]
    assert finding["chain"] == ["lib/libmpi.so.40", "libtopo.so", "libcuda.so.1"]


@pytest.mark.parametrize(
    ("name", "expected"), [("libcuda.so", 1), ("libnvidia-ml.so", 1), ("libcuda.so.1", 0)]
)
def test_unversioned_driver(tmp_path, name, expected):
    report = lint(tmp_path, {"lib/x/gpu.so": elf(needs=[name])})
    assert said(report) == ["error unversioned-driver"] * expected


@pytest.mark.parametrize(
    ("declared", "needed", "fires"),
    [
        ("cuda-version >=12.0,<13.0a0", "libcudart.so.11.0", True),
        ("cuda-version >=12.9,<13", "libcublas.so.13", True),
        ("cudatoolkit 11.8.*", "libcudart.so.12", True),
        ("cuda-version >=12.9,<13", "libcudart.so.12", False),
        ("cuda-version >=12.0", "libcudart.so.13", False),
        ("cuda-version 11.*|12.*", "libcudart.so.12", False),
        ("cuda-version", "libcudart.so.12", False),
        ("cuda-version 12.*", "libcufft.so.11", False),
    ],
)
def test_cuda_major_version(tmp_path, declared, needed, fires):
    report = lint(tmp_path, package({"lib/x/gpu.so": elf(needs=[needed])}, [declared]))
    assert said(report) == ["error cuda-version-mismatch"] * fires


def two(first, second, more=None):
    return {
        "lib/libbeam.so": elf(needs=[first, "libwave.so"], rpath=HERE),
        "lib/libwave.so": elf(needs=[second], rpath=HERE),
        "lib/libuser.so": elf(needs=["libbeam.so"], rpath=HERE),
        **(more or {}),
    }


RUNTIMES = {
    "cuda": (two("libcudart.so.12", "libcudart.so.11.0"), 1),
    "mpi": (two("libmpi.so.40", "libmpi.so.12"), 1),
    "openmp": (
        two("libgomp.so.1", "libomp.so", {"lib/libgomp.so.1": elf(), "lib/libomp.so": elf()}),
        1,
    ),
    "one file, two names": (
        two(
            "libgomp.so.1",
            "libomp.so",
            {"lib/libgomp.so.1": Path("libomp.so"), "lib/libomp.so": elf()},
        ),
        0,
    ),
    "the same twice": (two("libmpi.so.40", "libmpi.so.40"), 0),
    "an mpi and its fortran part": (two("libmpi.so.40", "libmpi_mpifh.so.40"), 0),
    "never loaded together": (
        {"lib/a.so": elf(needs=["libmpi.so.40"]), "lib/b.so": elf(needs=["libmpi.so.12"])},
        0,
    ),
}


@pytest.mark.parametrize("case", RUNTIMES)
def test_duplicate_runtime(tmp_path, case):
    files, count = RUNTIMES[case]
    assert said(lint(tmp_path, files)) == ["warning duplicate-runtime"] * count


def test_hard_links_are_one_runtime_and_names_alone_decide_nothing(tmp_path):
    report = lint(tmp_path, two("libgomp.so.1", "libomp.so", {"lib/libomp.so": elf()}))
    assert said(report) == []
    assert "may be links to one OpenMP runtime" in undecided(report)
    (tmp_path / "lib/libgomp.so.1").hardlink_to(tmp_path / "lib/libomp.so")
    report = lint(tmp_path, {})
    assert (said(report), undecided(report)) == ([], "")


@pytest.mark.parametrize(
    ("floor", "version", "fires"),
    [
        ("__glibc >=2.17,<3.0.a0", "GLIBC_2.25", True),
        ("__glibc >=2.28", "GLIBC_ABI_DT_RELR", True),
        ("__glibc >=2.17,<3.0.a0", "GLIBC_2.17", False),
        ("__glibc >=2.17", "GLIBC_2.3.4", False),
        ("__glibc >=2.17", "GLIBC_PRIVATE", False),
        ("libgcc", "GLIBC_2.34", False),
    ],
)
def test_glibc_floor(tmp_path, floor, version, fires):
    library = elf(uses=[f"getrandom@{version}@libc.so.6"], needs=["libc.so.6"])
    report = lint(tmp_path, package({"lib/libbeam.so": library}, [floor]))
    assert said(report) == ["error glibc-too-new"] * fires


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"stack": 7}, ["warning executable-stack"]),
        ({"stack": None}, ["warning executable-stack"]),
        ({"stack": 7, "program": True}, ["note executable-stack"]),
        ({"stack": None, "target": AARCH64}, []),
        ({"stack": 6}, []),
    ],
)
def test_executable_stack(tmp_path, options, expected):
    assert said(lint(tmp_path, {"lib/libbeam.so": elf(**options)})) == expected
