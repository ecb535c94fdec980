"""The data on which package supplies which program."""

import pytest

from recipelint.knowledge import Knowledge
from recipelint.model.places import InputError
from tests.helpers import write

PROGRAMS = Knowledge().programs


@pytest.mark.parametrize(
    ("program", "platform", "requirement", "section", "spack"),
    [
        ("aclocal", "linux-64", "automake", "build", "automake"),
        ("/usr/bin/make", "osx-64", "make", "build", "gmake"),
        ("sed.exe", "win-64", "m2-sed", "build", "sed"),
        ("pip", "linux-64", "pip", "host", "py-pip"),
        ("g++", "linux-64", "{{ compiler('cxx') }}", "build", "cxx"),
        ("cargo", "linux-64", "{{ compiler('rust') }}", "build", "rust"),
    ],
)
def test_a_program_leads_to_its_requirement(program, platform, requirement, section, spack):
    found = PROGRAMS.named(program)
    assert found.conda_requirement(platform) == requirement
    assert (found.conda_section, found.spack[0]) == (section, spack)


def test_what_is_not_listed_is_not_known():
    assert PROGRAMS.named("beamc") is None
    assert PROGRAMS.supplier("beam") is None
    assert PROGRAMS.of_conda_package("beam") == ()


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("m2-make", "make"),
        ("setuptools_scm", "setuptools-scm"),
        ("Cython", "cython"),
        ("gxx_linux-aarch64", "gxx"),
        ("compiler:go-cgo", "compiler:go-nocgo"),
        ("cross-python_osx-arm64", "cross-python"),
    ],
)
def test_a_package_is_known_by_its_other_names(written, meant):
    assert PROGRAMS.supplier(written).name == meant


def test_dependencies_are_followed():
    brought = PROGRAMS.with_dependencies([PROGRAMS.supplier("meson-python")])
    assert set(brought) == {"meson-python", "meson", "ninja", "python"}


def test_a_package_leads_to_its_programs():
    assert [each.name for each in PROGRAMS.of_conda_package("bison")] == ["bison", "yacc"]
    assert [each.name for each in PROGRAMS.of_spack_package("gmake")] == ["make", "gmake"]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [('{ kind = "tol" }', "kind must be one of"), ('{ brings = ["x"] }', "brings names x")],
)
def test_a_fault_in_a_users_file_is_named(tmp_path, entry, complaint):
    write(tmp_path, {"ecosystems/programs.toml": f"[packages]\nbeam = {entry}\n"})
    with pytest.raises(InputError, match=complaint):
        Knowledge([str(tmp_path)]).programs.named("beam")
