"""Published macOS and Windows packages: as they are, against LLVM, and with faults put in."""

import re
import shutil
import subprocess

import pytest

from recipelint.model.binaries import Binary
from recipelint.readers.built.entries import read_from_disk
from tests.helpers import check

SPECS = ("python", "numpy", "libarchive", "libtiff", "libxml2", "sqlite", "pandas")
PLATFORMS = ("osx-arm64", "osx-64", "win-64")


@pytest.fixture(scope="module", params=PLATFORMS)
def prefix(request, conda_env):
    # Windows packages have short placeholders; a longer prefix written over one shifts the file.
    short = ["--relocate-prefix=/env"] if request.param == "win-64" else []
    return conda_env(f"--platform={request.param}", *short, *SPECS)


@pytest.fixture(scope="module")
def llvm(conda_env):
    def output(tool, *arguments):
        command = [conda_env("llvm-tools") / "bin" / f"llvm-{tool}", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    return output


def is_windows(prefix):
    return (prefix / "Library").is_dir()


def binaries(prefix):
    for path in prefix.rglob("*"):
        # setuptools ships its launchers for Windows on every system.
        is_named = path.suffix in (
            (".dll", ".pyd", ".exe") if is_windows(prefix) else (".dylib", ".so")
        )
        if (is_named or path.parent.name == "bin") and path.is_file() and not path.is_symlink():
            entry = read_from_disk(str(path), path.name, ())
            if isinstance(entry, Binary):
                yield path, entry


def found(folder, severity="error"):
    report = check(folder, ".")
    assert report["errors"] == []
    assert report["summary"].get("macho_files", 0) + report["summary"].get("pe_files", 0) > 100
    return [(f["rule"], f["message"]) for f in report["findings"] if f["severity"] == severity]


def test_a_published_environment_has_no_error(prefix):
    assert found(prefix) == []


def test_each_file_is_read_as_llvm_reads_it(prefix, llvm):
    for path, binary in binaries(prefix):
        if is_windows(prefix):
            imports = llvm("readobj", "--coff-imports", path)
            needed = {name.lower() for name in re.findall(r"(?m)^  Name: (.*)", imports)}
            used = set(re.findall(r"Symbol: (\S+) \(", imports))
            exports = llvm("readobj", "--coff-exports", path)
            defined = set(re.findall(r"Name: (\S+)", exports))
            forwarded = re.findall(r"To: (\S+?)(?:\.dll)?\.\w+\n", exports)
            needed |= {f"{name.lower()}.dll" for name in forwarded}
        else:
            listed = llvm("objdump", "--macho", "--dylibs-used", path)
            needed = set(re.findall(r"\t(\S+) \(compat", listed)) - {binary.soname}
            # nm heads the list of a universal file with its name and a colon.
            used = set(re.findall(r"(?m)^_?(\S+)(?<!:)$", llvm("nm", "-uj", path)))
            trie = llvm("objdump", "--macho", "--exports-trie", path)
            defined = set(re.findall(r"(?m)^(?:0x\w+|\[re-export\]) +_?(\S+)", trie))
        assert set(binary.needed) == needed, path
        # nm lists a re-exported symbol as undefined, whether or not the file uses it.
        aside = {"dyld_stub_binder", *binary.forwarded}
        ours = {*binary.imported(), *binary.weak_imports.each()}
        assert {name for name in ours if name[0] != "#"} - aside == used - aside, path
        assert {*binary.exported(), *binary.forwarded} == defined, path


@pytest.fixture
def copy(prefix, tmp_path):
    shutil.copytree(prefix, tmp_path, symlinks=True, dirs_exist_ok=True)
    return tmp_path


def test_a_removed_library(copy):
    for path in copy.rglob("zstd.dll" if is_windows(copy) else "libzstd*.dylib"):
        path.unlink()
    warnings = found(copy, "warning")
    assert any(rule == "missing-library" and "zstd" in said for rule, said in warnings)


def test_an_import_that_its_library_lacks(copy):
    [path] = {
        p.resolve() for p in copy.rglob("tiff.dll" if is_windows(copy) else "libtiff.6.dylib")
    }
    path.write_bytes(path.read_bytes().replace(b"ZSTD_createCStream", b"ZSTD_createXStream"))
    [said] = [said for rule, said in found(copy) if rule == "underlinked"]
    assert "ZSTD_createXStream" in said
