"""What component-in-core says: the cause, its place, the cure, and what it could not decide."""

import pytest

from recipelint.model.findings import Finding
from tests.gate.recipes import spack_repo
from tests.helpers import check
from tests.projects.test_known_projects import CUDA, FOUR, outcomes

DSO, STATIC = "--enable-mca-dso", "--enable-mca-static"
UCC = "add coll-ucc,scoll-ucc to keep their libraries optional too"
CURES = {
    "plugins are off": (
        "5.0.8",
        "--enable-static",
        "Do not pass --enable-static together with --with-cuda",
    ),
    "listed as static": ("5.0.8", f"{STATIC}=btl-smcuda", f"Leave btl-smcuda out of {STATIC}"),
    "no list": ("5.0.1", "--disable-io-romio", f"Pass {DSO}={FOUR}"),
    "the list is kept": ("5.0.8", f"{DSO}=pml", f"Pass {DSO}=pml,{FOUR}"),
    "a framework covers its components": (
        "5.0.8",
        f"{DSO}=btl,rcache",
        f"Pass {DSO}=btl,rcache,accelerator-cuda",
    ),
    "a misspelt name goes": ("6.0.0", f"{DSO}=accelerator-cude", f"Pass {DSO}=accelerator-cuda"),
    "optional ones": ("5.0.8", f"{DSO}=pml --with-ucc", f"Pass {DSO}=pml,{FOUR}; {UCC}"),
}


@pytest.mark.parametrize(("version", "flags", "cure"), CURES.values(), ids=CURES)
def test_the_cure(version, flags, cure):
    [found] = outcomes(f"openmpi@{version}", f"{CUDA} {flags}")
    assert found.fix.partition(" (see ")[0] == cure
    assert found.variants == ("linux",)


@pytest.mark.parametrize(
    ("flags", "line", "related"),
    [("--disable-io-romio", 1, []), ("--enable-static", 3, [1])],
    ids=["only the flag that asks", "another flag is the cause"],
)
def test_the_place(flags, line, related):
    [found] = outcomes("openmpi@5.0.1", f"{CUDA} {flags}")
    assert (found.at.line, [each.at.line for each in found.related]) == (line, related)


def test_a_finding_leaves_no_doubt_beside_it():
    [found] = outcomes("openmpi@5.0.6", f"{CUDA} {STATIC}=$(x)")
    assert isinstance(found, Finding) and "io-romio341" in found.message


def test_a_doubt_names_what_was_not_read():
    [doubt] = outcomes("openmpi@5.0.8", f"{CUDA} --enable-static $(x)")
    assert "will need libcuda.so.1 depends on whether $(x) holds" in doubt.reason


def test_the_default_list_leaves_no_doubt():
    assert outcomes("openmpi@5.0.8", CUDA) == []


def test_components_that_are_not_built_leave_no_doubt():
    assert outcomes("openmpi@6.0.0", f"{CUDA} --enable-mca-no-build=accelerator") == []


def test_a_known_fault_is_reported_under_its_own_rule_alone():
    assert [each.rule for each in outcomes("openmpi@4.1.6", CUDA)] == ["unknown-option"]


RECIPE = """\
import os

from spack.package import *


class Openmpi(AutotoolsPackage):
    version("5.0.8")
    variant("cuda", default=False)
    variant("ucc", default=False)

    def configure_args(self):
        args = self.with_or_without("cuda") + self.with_or_without("ucc")
        if {test}:
            args.append("--enable-mca-dso=pml")
        return args
"""


def passing_a_list_if(folder, test):
    spack_repo(folder, {"openmpi": RECIPE.format(test=test)})
    return check(folder, "--select=component-in-core")


def test_the_cure_is_for_the_specs_that_have_the_fault(tmp_path):
    [found] = passing_a_list_if(tmp_path, '"~ucc" in self.spec')["findings"]
    assert found["fix"].startswith(f"Pass {DSO}=pml,{FOUR} (see ")


def test_a_fault_under_an_unread_test_is_undecided(tmp_path):
    report = passing_a_list_if(tmp_path, 'os.path.exists("/opt/site")')
    assert report["findings"] == []
    assert "depends on whether os.path.exists" in report["undecided"][0]["reason"]
