"""What the readers record of a package and its static files."""

import json
import subprocess

import pytest

from recipelint.model.binaries import StaticProgram
from recipelint.readers.built.folders import read_folder
from recipelint.readers.built.sources import find_sources
from tests.built.compiled import CC
from tests.built.test_elf import read
from tests.built.test_spack_prefixes import spec
from tests.built.toys import lay_out, package


def package_in(folder, files):
    [source] = find_sources(str(lay_out(folder, files)))
    [found] = read_folder(source, (), with_logs=False)
    return found


@pytest.mark.parametrize(
    "exports", [["beam >=1,<2"], {"weak": ["beam >=1,<2"]}, {"strong": ["beam >=1,<2"]}]
)
def test_run_exports_in_each_form(tmp_path, exports):
    found = package_in(tmp_path, package({"info/run_exports.json": json.dumps(exports)}))
    assert [(each.name, each.constraint) for each in found.run_exports] == [("beam", ">=1,<2")]


def test_a_spack_dependency_says_whether_it_is_linked(tmp_path):
    found = package_in(tmp_path, spec("beam", needs=[("wave", ["link"]), ("tool", ["run"])]))
    assert [(r.name, r.direct, r.links) for r in found.requires] == [
        ("wave", True, True),
        ("tool", True, False),
    ]


def test_a_static_library_lists_its_symbols(tmp_path):
    source = "int beam(void) { return 0; } int wave; static int own;"
    subprocess.run([CC, "-xc", "-c", "-", "-oa.o"], input=source, text=True, cwd=tmp_path)
    subprocess.run(["ar", "rcs", "liba.a", "a.o"], cwd=tmp_path, check=True)
    assert sorted(read((tmp_path / "liba.a").read_bytes()).names.each()) == ["beam", "wave"]


def test_an_index_as_apple_writes_it():
    table = b"__.SYMDEF SORTED\0\0\0\0" + b"\x08\0\0\0" + bytes(8) + b"\x08\0\0\0_beam\0\0\0"
    header = b"#1/20".ljust(48) + str(len(table)).encode().ljust(10) + b"`\n"
    assert read(b"!<arch>\n" + header + table).names == "beam"


def test_a_static_program_has_a_machine(tmp_path):
    command = [CC, "-xc", "-", "-static", "-nostdlib", "-oapp"]
    subprocess.run(command, input="void _start(void) {}", text=True, cwd=tmp_path, check=True)
    assert isinstance(read((tmp_path / "app").read_bytes(), "app"), StaticProgram)
