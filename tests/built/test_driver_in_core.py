"""driver-in-core: which files are core, what makes the GPU optional, and who gets the finding."""

import pytest

from sample_recipes._src.foreign import pe
from tests.built.recipes import by_conda, by_spack, only, requiring, told
from tests.built.toys import below, elf, installed, lint, package, said

RULE = "driver-in-core"
BEAM, MPI = "lib/libbeam.so", "lib/libmpi.so.40"


def needing(*names, **more):
    return elf(needs=names, rpath="$ORIGIN", **more)


DRIVER, RUNTIME = needing("libcuda.so.1"), needing("libcudart.so.12")
CUDART = {"lib/libcudart.so.12": elf()}

NO_DRIVER = ["error: it will not load on a node without a GPU driver"]
NOT_REQUIRED = "it installs without a GPU driver, as __cuda is not required"
NOT_BROUGHT = ["error: it will not load by default: no run dependency brings CUDA"]
OPTIONAL = ["error: it will not load by default: CUDA is declared optional"]


def reasons(report):
    found = (f for f in report["findings"] if f["rule"] == RULE)
    return [f"{f['severity']}: {f['message'].partition(', so ')[2]}" for f in found]


# fmt: off
PACKAGES = {
    "driver, device optional": ({BEAM: DRIVER}, [], ["zlib", "__cuda"], NO_DRIVER),
    "driver, toolkit optional": ({BEAM: DRIVER}, [], ["cuda-cudart"], NO_DRIVER),
    "driver, something else optional": (
        {BEAM: DRIVER}, ["zlib"], ["zlib"], [f"warning: {NOT_REQUIRED}"]),
    "driver, optional beside the toolkit": (
        {BEAM: DRIVER}, ["cuda-cudart"], ["__cuda"], [f"note: {NOT_REQUIRED}"]),
    "driver, optional beside a version pin": (
        {BEAM: DRIVER}, ["cuda-version"], ["__cuda"], NO_DRIVER),
    "driver, device required": ({BEAM: DRIVER}, ["__cuda"], [], []),
    "driver, known core": ({MPI: DRIVER}, ["cuda-cudart"], [], NO_DRIVER),
    "driver, known core in a private folder": ({"lib/x/libmpi.so.40": DRIVER}, [], [], NO_DRIVER),
    "driver, a library of the toolkit": ({"lib/libnccl.so.2": DRIVER}, [], [], []),
    "driver, a library named for the GPU": ({"lib/libbeam_gpu.so": DRIVER}, [], [], []),
    "driver, a plugin": ({"lib/beam/fast.so": DRIVER}, [], [], []),
    "driver, every program": (
        {"bin/a": needing("libcuda.so.1", program=True)}, [], ["__cuda"], NO_DRIVER),
    "driver, one program": (
        {"bin/a": needing("libcuda.so.1", program=True), BEAM: elf()}, [], ["__cuda"], []),
    "driver, behind the toolkit": (
        {BEAM: needing("libnccl.so.2"), "lib/libnccl.so.2": DRIVER}, [], ["__cuda"], []),
    "driver, behind a known library": (
        {BEAM: elf(needs=["libhwloc.so.15"], rpath="$ORIGIN/x"), "lib/x/libhwloc.so.15": DRIVER},
        [], ["__cuda"], NO_DRIVER),
    "runtime, nothing declared": ({BEAM: RUNTIME}, [], [], NOT_BROUGHT),
    "runtime, optional": ({BEAM: RUNTIME}, [], ["cuda-cudart"], OPTIONAL),
    "runtime, optional beside a version pin": (
        {BEAM: RUNTIME}, ["cuda-version"], ["cuda-cudart"], OPTIONAL),
    "runtime, required with the device optional": (
        {BEAM: RUNTIME}, ["cuda-cudart"], ["__cuda"], []),
    "runtime, only a version pin": ({BEAM: RUNTIME}, ["cuda-version"], [], []),
    "runtime, known core with a version pin": ({MPI: RUNTIME}, ["cuda-version"], [], NOT_BROUGHT),
    "runtime, bundled": ({BEAM: RUNTIME} | CUDART, [], [], []),
    "not of a GPU": ({BEAM: needing("libmpi.so.40")}, [], [], []),
}
# fmt: on


@pytest.mark.parametrize("case", PACKAGES)
def test_by_a_package_s_metadata(tmp_path, case):
    files, depends, constrains, expected = PACKAGES[case]
    assert reasons(lint(tmp_path, package(files, depends, constrains))) == expected


@pytest.mark.parametrize(
    ("depends", "env", "expected"),
    [
        (["vendor"], installed("vendor", CUDART), []),
        ([], installed("vendor", CUDART), NOT_BROUGHT),
        ([], CUDART, NOT_BROUGHT),
        ([], CUDART | installed("zlib", {}), NOT_BROUGHT),
    ],
    ids=["a dependency", "another package", "a plain folder", "a file of no package"],
)
def test_the_runtime_is_in_the_prefix(tmp_path, depends, env, expected):
    files = below("out", package({BEAM: RUNTIME}, depends)) | below("env", env)
    assert reasons(lint(tmp_path, files, "out", "--prefix=env")) == expected


@pytest.mark.parametrize(
    ("path", "expected"),
    [(MPI, ["warning: it will not load where CUDA is not installed"]), (BEAM, [])],
    ids=["known core", "any library"],
)
def test_the_runtime_with_no_recipe_or_metadata(tmp_path, path, expected):
    assert reasons(lint(tmp_path, {path: RUNTIME})) == expected


def test_plain_files_that_bundle_the_runtime_need_no_toolkit(tmp_path):
    assert reasons(lint(tmp_path, {MPI: RUNTIME} | CUDART)) == []


COMPILER = "{{ compiler('cuda') }}"

# fmt: off
RECIPES = {
    "driver, nothing declared": ({BEAM: DRIVER}, {"run": ["zlib"]}, []),
    "driver, optional": ({BEAM: DRIVER}, {"run_constrained": ["__cuda"]}, NO_DRIVER),
    "driver, only the compiler": ({BEAM: DRIVER}, {"build": [COMPILER]}, []),
    "runtime, the compiler brings it": ({BEAM: RUNTIME}, {"build": [COMPILER]}, []),
    "runtime, only for the build": ({BEAM: RUNTIME}, {"build": ["cuda-cudart"]}, NOT_BROUGHT),
    "runtime, in host": ({BEAM: RUNTIME}, {"host": ["cuda-cudart-dev"]}, []),
    "runtime, bundled": ({BEAM: RUNTIME} | CUDART, {"run": ["zlib"]}, []),
    "runtime, a copy out of reach": (
        {BEAM: RUNTIME} | below("cuda", CUDART), {"run": ["zlib"]}, NOT_BROUGHT),
    "known core, the compiler": ({MPI: RUNTIME}, {"build": [COMPILER]}, NOT_BROUGHT),
    "known core, in host": ({MPI: RUNTIME}, {"host": ["cuda-cudart-dev"]}, NOT_BROUGHT),
    "known core, in run": ({MPI: RUNTIME}, {"run": ["cuda-cudart"]}, []),
}
# fmt: on


@pytest.mark.parametrize("case", RECIPES)
def test_by_a_conda_recipe(tmp_path, case):
    files, sections, expected = RECIPES[case]
    variants = {"linux_64": {"cuda_compiler": "cuda-nvcc", "cuda_compiler_version": "12.9"}}
    report = by_conda(tmp_path, "make", files, meta=requiring(**sections), variants=variants)
    assert reasons(report) == expected


def test_a_host_dependency_in_the_prefix_may_not_be_installed_with_known_core(tmp_path):
    meta, env = requiring(host=["cuda-cudart"]), installed("cuda-cudart", CUDART)
    assert reasons(by_conda(tmp_path, "make", {MPI: RUNTIME}, meta=meta, env=env)) == NOT_BROUGHT


@pytest.mark.parametrize(("spec", "expected"), [("+gpu", []), ("~gpu", NOT_BROUGHT)])
def test_by_a_spack_recipe(tmp_path, spec, expected):
    body = 'variant("gpu")\ndepends_on("cuda", when="+gpu", type="link")'
    assert reasons(by_spack(tmp_path, body, {MPI: RUNTIME}, spec=spec)) == expected


@pytest.mark.parametrize(
    ("script", "fires"),
    [
        ("./configure --enable-mca-dso", True),
        ("./configure --disable-mca-dso", False),
        ("./configure --enable-mca-dso=auto", False),
        ("./configure --enable-shared", False),
        ("if [ -f x ]; then dso=--enable-mca-dso; fi\n./configure $dso", False),
    ],
    ids=["on", "off", "auto", "another flag", "perhaps"],
)
def test_plugins_were_asked_for(tmp_path, script, fires):
    reason = (
        "warning: it will not load on a node without a GPU driver, in spite of --enable-mca-dso"
    )
    assert reasons(by_conda(tmp_path, script, {BEAM: DRIVER})) == [reason] * fires


@pytest.mark.parametrize(("how", "expected"), [("uses", NO_DRIVER), ("delayed", [])])
def test_a_driver_that_is_loaded_at_first_use_does_no_harm(tmp_path, how, expected):
    files = {"Library/bin/beam.dll": pe(["beam"], **{how: ["cuInit:nvcuda.dll"]})}
    assert reasons(lint(tmp_path, package(files, [], ["__cuda"], subdir="win-64"))) == expected


@pytest.mark.parametrize(
    ("constrains", "end"),
    [([], "; if the package is only for GPU nodes, require __cuda"), (["__cuda"], "with dlopen")],
)
def test_requiring_the_device_is_suggested_unless_it_is_optional(tmp_path, constrains, end):
    assert only(lint(tmp_path, package({BEAM: DRIVER}, [], constrains)), RULE)["fix"].endswith(end)


@pytest.mark.parametrize(
    ("files", "start", "path"),
    [
        ({BEAM: DRIVER}, "libcuda.so.1, so", BEAM),
        (
            {BEAM: needing("libio.so"), "lib/libio.so": DRIVER},
            "libcuda.so.1 through libio.so, so",
            "lib/libio.so",
        ),
        (
            {
                BEAM: needing("libio.so"),
                "lib/libio.so": needing("libcuda.so.1", soname="libio.so.2"),
            },
            "libcuda.so.1 through libio.so.2, so",
            "lib/libio.so",
        ),
    ],
    ids=["directly", "through a file", "through a SONAME"],
)
def test_the_finding_is_on_the_file_that_links_the_driver(tmp_path, files, start, path):
    finding = only(lint(tmp_path, package(files)), RULE)
    assert finding["message"].startswith(f"{BEAM} needs {start}")
    assert finding["path"] == path


@pytest.mark.parametrize(
    ("library", "ours", "theirs", "how", "blamed"),
    [
        ("libtopo.so", [], [], "topo", ["topo"]),
        ("libtopo.so", [], ["__cuda"], "topo", ["topo"]),
        ("libtopo.so", ["__cuda"], [], "topo", ["beam", "topo"]),
        ("libtopo_gpu.so", [], [], "topo", ["beam"]),
        ("libtopo.so", [], [], "--prefix=topo", ["beam"]),
    ],
    ids=["as grave", "graver there", "graver here", "no fault there", "not checked"],
)
def test_a_dependency_that_links_the_driver(tmp_path, library, ours, theirs, how, blamed):
    files = below("beam", package({BEAM: needing(library)}, ["topo"], ours))
    files |= below("topo", package({f"lib/{library}": DRIVER}, [], theirs, name="topo"))
    report = lint(tmp_path, files, "beam", how, f"--select={RULE}")
    assert sorted(finding["path"].partition("/")[0] for finding in report["findings"]) == blamed


def test_the_finding_moves_to_the_flag_that_asked_for_the_gpu(tmp_path):
    [message] = told(by_conda(tmp_path, "./configure --with-cuda", {MPI: DRIVER}), RULE)
    assert message.endswith("without a GPU driver (--with-cuda is passed here)")


def test_a_library_that_it_reports_is_not_missing_as_well(tmp_path):
    assert said(lint(tmp_path, package({BEAM: RUNTIME}))) == [f"error {RULE}"]
