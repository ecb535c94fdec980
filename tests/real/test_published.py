"""The link rules on packages from conda-forge, as published and with faults put in."""

import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.built.compiled import compile_c, loader_says
from tests.built.toys import said
from tests.helpers import check, rules_of, run

OPENMPI = ["openmpi=4.1.6", "openmpi=5.0.0", "openmpi=5.0.8", "openmpi=5.0.11"]
ENVIRONMENT = ("openmpi", "ucx", "hdf5", "python", "numpy", "mpi4py")
PLUGINS = ("accelerator_cuda", "btl_smcuda", "rcache_gpusm", "rcache_rgpusm")


@pytest.fixture(scope="module")
def unpacked(conda_env):
    def fetch(spec):
        [record] = conda_env(spec, deps=False).glob("conda-meta/*.json")
        return Path(json.loads(record.read_text())["extracted_package_dir"])

    return fetch


@pytest.fixture(scope="module")
def patchelf(conda_env):
    program = conda_env("patchelf") / "bin/patchelf"
    return lambda *args: (
        subprocess.run([program, *args], check=True, capture_output=True, text=True).stdout
    )


def archive_of(folder):
    [archive] = [
        p for p in folder.parent.glob(f"{folder.name}.*") if p.suffix in (".conda", ".bz2")
    ]
    return archive


def errors_in(report):
    assert report["errors"] == []
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


@pytest.mark.parametrize("spec", [*OPENMPI, "ucx"])
def test_a_published_package_has_no_error_packed_or_not(tmp_path, unpacked, spec):
    packed, loose = check(tmp_path, archive_of(unpacked(spec))), check(tmp_path, unpacked(spec))
    assert errors_in(packed) == []
    assert packed["summary"]["recipes"] == 1
    assert packed["summary"]["elf_files"] > 10
    assert [f["message"] for f in packed["findings"]] == [f["message"] for f in loose["findings"]]


def test_the_features_that_imagemagick_lost(tmp_path, unpacked):
    """fontconfig has a static library, so only the files' symbols can rule it out."""
    report = check(tmp_path, unpacked("imagemagick=7.1.2_24=imagemagick_hf4cd0b3_0"))
    lost = {each["flag"] for each in report["switches"] if each["verdict"] == "contradicted"}
    assert lost >= {"--with-fontconfig=yes", "--with-pango=yes", "--with-rsvg=yes"}


@pytest.fixture
def copy(tmp_path, unpacked):
    return shutil.copytree(unpacked("openmpi=5.0.11"), tmp_path / "openmpi", symlinks=True)


def test_libcuda_removed_from_a_plugin(copy, patchelf):
    patchelf("--remove-needed", "libcuda.so.1", copy / "lib/openmpi/mca_accelerator_cuda.so")
    [finding] = errors_in(check(copy))
    assert (finding["rule"], finding["path"]) == ("underlinked", "info/recipe/build-mpi.sh")
    assert re.match(
        r"lib/openmpi/mca_accelerator_cuda.so uses .*-lcuda is missing", finding["message"]
    )
    assert "--with-cuda" in (copy / finding["path"]).read_text().splitlines()[finding["line"] - 1]


def test_libcuda_added_to_the_core(copy, patchelf):
    patchelf("--add-needed", "libcuda.so.1", (copy / "lib/libopen-pal.so").resolve())
    [finding] = errors_in(check(copy))
    assert finding["rule"] == "driver-in-core"
    assert finding["chain"][-2:] == ["libopen-pal.so.80", "libcuda.so.1"]


def test_the_cuda_plugins_deleted(copy):
    for name in PLUGINS:
        (copy / f"lib/openmpi/mca_{name}.so").unlink()
    assert "feature-not-built" in [finding["rule"] for finding in errors_in(check(copy))]


@pytest.mark.parametrize("spec", OPENMPI)
def test_flags_agree_with_the_configure_line_in_ompi_info(tmp_path, unpacked, spec):
    program = (unpacked(spec) / "bin/ompi_info").read_bytes()
    real = shlex.split(re.search(rb"'--prefix=[^\0]*", program)[0].decode())
    real = [word for word in real if word.startswith("--")]
    document = json.loads(run(tmp_path, "flags", archive_of(unpacked(spec)), "--format", "json")[1])
    [read] = [
        [flag["text"] for flag in call["flags"] if flag["text"].startswith("--")]
        for build in document["builds"]
        for call in build["calls"]
    ]
    assert len(read) == len(real)
    for ours, theirs in zip(read, real, strict=True):
        # A symbol such as $PREFIX stands for any path.
        assert re.fullmatch(
            ".+".join(map(re.escape, re.split(r"\$\{?[A-Za-z_]+\}?", ours))), theirs
        )


def test_the_real_stub(tmp_path, conda_env):
    [stub] = conda_env("cuda-driver-dev_linux-64", deps=False).glob(
        "targets/*/lib/stubs/libcuda.so"
    )
    (tmp_path / "stubs").mkdir()
    shutil.copy(stub, tmp_path / "stubs")
    source = "int cuInit(unsigned); int main(void) { return cuInit(0); }"
    flags = (f"-L{stub.parent}", "-lcuda", "-Wl,-rpath,$ORIGIN/stubs")
    program = compile_c(tmp_path / "app", source, *flags, program=True)
    assert said(check(tmp_path)) == ["warning stub-in-rpath"]
    (tmp_path / "stubs/libcuda.so.1").symlink_to("libcuda.so")
    assert said(check(tmp_path)) == ["error stub-in-rpath"]
    assert subprocess.run([program]).returncode == 34  # CUDA_ERROR_STUB_LIBRARY


def test_a_healthy_environment_is_nearly_silent(conda_env):
    report = check(conda_env(*ENVIRONMENT))
    assert errors_in(report) == []
    assert sum(finding["severity"] == "warning" for finding in report["findings"]) <= 15
    assert report["summary"]["elf_files"] > 400


def test_without_a_needed_entry_underlinked_agrees_with_ldd(tmp_path, conda_env, patchelf):
    prefix = conda_env(*ENVIRONMENT)
    libraries = [p for p in sorted(prefix.glob("lib/lib*.so.*")) if not p.is_symlink()]
    expected = {}
    for library in libraries:
        if library.stat().st_size > 3 << 20 or loader_says(library) != (set(), set()):
            continue
        for needed in patchelf("--print-needed", library).split():
            # With the entry gone and its version records left, glibc aborts on an assertion.
            if needed in _versioned_needs(library):
                continue
            copy = tmp_path / str(len(expected)) / library.name
            copy.parent.mkdir()
            patchelf("--remove-needed", needed, "--output", copy, library)
            patchelf("--force-rpath", "--set-rpath", prefix / "lib", copy)
            expected[str(copy.relative_to(tmp_path))] = bool(loader_says(copy)[0])
    report = check(tmp_path, *expected, "--prefix", prefix)
    assert set(rules_of(report)) <= {"underlinked", "executable-stack", "driver-in-core"}
    found = {finding["path"] for finding in report["findings"] if finding["rule"] == "underlinked"}
    assert found == {path for path, misses in expected.items() if misses}
    assert 20 < len(found) < len(expected) - 20
    print(f"{len(found)} of {len(expected)} copies miss a symbol")


def _versioned_needs(library):
    listing = subprocess.run(["readelf", "-V", library], capture_output=True, text=True).stdout
    return re.findall(r"File: (\S+)", listing)


@pytest.mark.parametrize("platform", ["aarch64", "ppc64le"])
def test_other_architectures_read_as_readelf_reads_them(conda_env, platform):
    from recipelint.readers.built.entries import read_from_disk

    sysroot = conda_env(f"sysroot_linux-{platform}", deps=False)
    libraries = [p.resolve() for p in sysroot.rglob("lib[cm].so.6")]
    assert libraries
    for path in libraries:
        binary = read_from_disk(str(path), path.name, ())
        listing = subprocess.run(
            ["readelf", "-W", "--dyn-syms", path], capture_output=True, text=True
        )
        rows = re.findall(
            r"(?:GLOBAL|WEAK) .* (\w+) ([\w.]+)(?:@.*)?$", listing.stdout, re.MULTILINE
        )
        assert set(binary.exported()) == {name for section, name in rows if section != "UND"}
        assert set(binary.imported()) <= {name for section, name in rows if section == "UND"}
