"""The index of a repository."""

import pytest
from msgspec.structs import astuple

from recipelint.model.answers import Answer
from recipelint.readers.spack import index as index_module
from tests.spack.toys import ROOT, findings, hook, package, read

YES, NO, UNKNOWN = Answer
PARENT = """
version("1.0")
variant("old", default=True)
depends_on("zlib", when="+old")
"""
LENS = '''
"""A docstring."""
for number in ("2.0", "2.1"):
    version(number)
variant("api", default="v1", values=("v1", "v2"))
variant("tag", default="x")
with when("@2.1:"), default_args(type=("build", "run")):
    depends_on("hdf5+mpi", when="api=v2")
provides("optics@3", when="+old")
conflicts("platform=darwin")
conflicts("platform=windows", when="@2.0")

@when("@2.0")
def install(self, spec, prefix):
    """
    version("9.9", sha256="only a remark")
    """
'''
IMPORT = "from spack_repo.builtin.packages.glass.package import Glass"
REPOSITORY = {
    "glass": package(PARENT, "CMakePackage, CudaPackage", "Glass"),
    "lens": package(LENS, "Glass", "Lens", IMPORT),
}


def index_of(**others):
    return read(package("pass"), others=REPOSITORY | others).index


def test_an_entry_has_what_a_package_declares_and_inherits():
    entry = index_of().entry("lens")
    assert entry.versions == ("1.0", "2.0", "2.1")
    assert astuple(entry.variants["api"])[:3] == (False, ("v1", "v2"), ("v1",))
    assert astuple(entry.variants["old"])[:3] == (True, (), ("on",))
    assert entry.variants["tag"].values is None and "cuda_arch" in entry.variants
    assert tuple(map(astuple, entry.requirements))[-2:] == (
        ("zlib", "zlib", {"build", "link"}, ("+old",)),
        ("hdf5", "hdf5+mpi", {"build", "run"}, ("@2.1:", "api=v2")),
    )
    assert entry.provides == {"optics"} and entry.is_complete


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        (("has_package", "lens"), YES),
        (("has_package", "optics"), YES),
        (("has_package", "lense"), NO),
        (("has_version", "lens", "2.1:"), YES),
        (("has_version", "lens", ":1"), YES),
        (("has_version", "lens", "3:8"), NO),
        (("has_version", "optics", "4"), UNKNOWN),
        (("has_version", "zlib", "4"), UNKNOWN),
        (("has_variant", "lens", "cuda"), YES),
        (("has_variant", "lens", "v1"), NO),
        (("has_variant", "lense", "api"), UNKNOWN),
        (("has_value", "lens", "api", "v2"), YES),
        (("has_value", "lens", "api", "v3"), NO),
        (("has_value", "lens", "api", True), NO),
        (("has_value", "lens", "old", False), YES),
        (("has_value", "lens", "old", "on"), NO),
        (("has_value", "lens", "tag", "y"), UNKNOWN),
        (("allows_platform", "lens", "darwin"), NO),
        (("allows_platform", "lens", "windows"), YES),
    ],
)
def test_questions(question, answer):
    method, *arguments = question
    assert getattr(index_of(), method)(*arguments) is answer


@pytest.mark.parametrize(
    "text",
    [
        package('version("1.0")', "Elsewhere", "Lens", "from spack_repo.far.base import Elsewhere"),
        package('version("1.0")\nmore()', "Package", "Lens", "from spack_repo.far.a import more"),
        package('version("1.0")\na.more()', "Package", "Lens", "from spack_repo.far import a"),
        package('for v in os.listdir("."):\n    version(v)\n    variant(v)', "Package", "Lens"),
        "class Lens(Package:",
    ],
    ids=["base", "function", "module", "loop", "syntax"],
)
def test_what_could_not_be_read_is_unknown(text):
    index = index_of(lens=text)
    assert index.has_version("lens", "2") is index.has_variant("lens", "x") is UNKNOWN


def test_a_helper_in_the_class_body_and_a_string_at_the_margin_are_read():
    body = "def several(*numbers):\n    for each in numbers:\n        version(each)\nseveral('3')"
    method = '    def install(self):\n        text = """\nmargin\n"""\n    version("4")\n'
    entry = index_of(lens=package(body, "Package", "Lens") + method).entry("lens")
    assert entry.versions == ("3", "4")


def test_without_the_built_in_repository_no_name_is_missing():
    assert index_of(**{f"{ROOT}/repo.yaml": "repo:\n  namespace: site"}).has_package("x") is UNKNOWN


def test_a_recipe_that_plainly_has_the_answer_is_not_parsed(monkeypatch):
    index = index_of(lens=package('version("2", sha256="")\nvariant("a", default=True)'))
    monkeypatch.setattr(index_module, "read_entry", None)
    assert index.has_version("lens", "2:") is index.has_variant("lens", "a") is YES


@pytest.mark.parametrize(
    ("rule", "is_brought"),
    [
        ('conflicts("~b", when="+a")', True),
        ('conflicts("+a ~b")', True),
        ('requires("+b", when="+a")', True),
        ('conflicts("+a +b")', False),
    ],
)
def test_a_switch_that_another_forces_on_brings_its_dependency(rule, is_brought):
    body = 'variant("a", default=False)\nvariant("b", default=False)\ndepends_on("leaf", when="+b")'
    others = {
        "lens": package(f"{body}\n{rule}", "Package", "Lens"),
        "leaf": package("pass", "Package", "Leaf"),
    }
    text = package(hook('args.append(spec["leaf"].prefix)', more='depends_on("lens+a")'))
    assert (findings(text, "unknown-dependency", others=others) == []) is is_brought
