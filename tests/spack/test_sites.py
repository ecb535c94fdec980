"""Recipes as sites write them, and Spack 1's spec forms."""

import ast
import os
from pathlib import Path

import pytest

from recipelint.readers.spack.specs import parse_spec
from tests.spack.toys import ROOT, findings, hook, package, passed

MIXIN = "from spack.package import *\nclass Site(Package):\n    variant('site', default=True)\n"
MIXED = """
if spec.satisfies("%c=llvm %fortran=gcc"):
    args.append("-DMIXED=ON")
if spec.satisfies("%gcc"):
    args.append("-DGCC=ON")
"""


@pytest.mark.parametrize(
    "line", ["from common import *", "from .common import *", "from common import Site"]
)
def test_a_base_class_in_a_module_beside_a_recipe(line):
    text = package(
        hook('args.append(self.define_from_variant("A", "stie"))'), "CMakePackage, Site", top=line
    )
    [found] = findings(text, others={f"{ROOT}/packages/beam/common.py": MIXIN})
    assert "did you mean site" in found.message


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("%c=llvm %fortran=gcc", ["-DMIXED=ON", "-DGCC=ON"]),
        ("%c=llvm %fortran=llvm", []),
    ],
)
def test_each_language_has_its_compiler(spec, expected):
    assert passed(package(hook(MIXED)), f"@2.1 {spec}") == expected
    assert findings(package(hook(MIXED))) == []


@pytest.mark.parametrize(
    "bound", ['"wave-ng@2:", when="@1.0 ^[virtuals=wave] wave-ng"', '"wave-ng@2:", when="@1.0"']
)
def test_a_spec_may_name_a_provider_that_the_recipe_only_bounds(bound):
    text = package(hook('args.append("-DA=ON")', more=f'depends_on("wave")\ndepends_on({bound})'))
    others = {"wave_ng": package('provides("wave")', "Package", "WaveNg")}
    assert passed(text, "@2.1 ^wave-ng", others=others) == ["-DA=ON"]


@pytest.mark.parametrize(
    ("text", "virtuals"),
    [("^/abcdefg", ()), ("%[when='%[virtuals=c] gcc'] gcc@4", ()), ("%c,cxx=gcc", ("c", "cxx"))],
)
def test_spack_1_forms(text, virtuals):
    assert parse_spec(text).dependencies[0].virtuals == virtuals


@pytest.mark.parametrize(
    ("code", "level"),
    [
        ('spec.variants["std"].value == "default"', "warning"),
        ('spec.satisfies("+ancient")', "warning"),
        ('spec.satisfies("+sharde")', "error"),
        ('spec.variants["ancient"].value', "error"),
    ],
)
def test_a_dead_test_that_does_no_harm_is_a_warning(code, level):
    [found] = findings(package(hook(f'if {code}:\n    args.append("-DA=ON")')), "undefined-variant")
    assert found.level == level


@pytest.mark.skipif("RECIPELINT_SPACK" not in os.environ, reason="needs a Spack checkout")
def test_the_specs_in_spack_s_own_parser_tests():
    path = Path(os.environ["RECIPELINT_SPACK"], "lib/spack/spack/test/spec_syntax.py")
    tests = (node for node in ast.parse(path.read_text()).body if isinstance(node, ast.FunctionDef))
    [test] = (each for each in tests if each.name == "test_parse_single_spec")
    cases = test.decorator_list[0].args[1].elts
    firsts = ((case.elts if isinstance(case, ast.Tuple) else case.args)[0] for case in cases)
    texts = [node.value for node in firsts if isinstance(node, ast.Constant)]
    # A recipe never holds two specs in one string, which some of these do.
    single = [text for text in texts if text != "a@1: b"]
    assert len([parse_spec(text, legacy=True) for text in single]) > 70
