"""Directives, repositories and bad input."""

import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.model.axes import PLATFORM
from recipelint.model.places import InputError
from recipelint.readers.files import MemoryFiles
from recipelint.readers.spack.repository import users_of
from tests.helpers import check, rules_of, write
from tests.spack.toys import DECLARED, ROOT, hook, outcomes, package, passed, read


def conditions(build, things):
    return {each.name: build.space.describe(each.when) for each in things}


def test_directives_keep_their_conditions():
    body = """
    unresolved_libraries = ["libcuda.so.*"]
    url = "https://example.com/a.tgz"
    for v in ("1.0", "2.0", "3.0"):
        version(v)
    variant("a", default=False)
    with when("+a"), default_args(type="build"):
        depends_on("m4", when="@2:")
        patch("fix.patch")
    if sys.platform == "darwin":
        depends_on("xz", patches=[patch("theirs.patch")])
    """
    build = read(package(body, "Package"), others={f"{ROOT}/packages/beam/fix.patch": "diff"}).build
    assert conditions(build, build.dependencies) == {"m4": "+a and @2.0:", "xz": "platform=darwin"}
    assert [d.role for d in build.dependencies] == ["build", "build", "host"]
    assert [(each.name, each.text) for each in build.patches] == [("fix.patch", "diff")]
    assert [str(flag) for flag in build.switches] == ["+a", "~a"]
    assert (build.urls, build.allowed_missing) == (
        ("https://example.com/a.tgz",),
        ("libcuda.so.*",),
    )


@pytest.mark.parametrize(
    ("directive", "spec"),
    [
        ('conflicts("+mpi", when="@1")', "@1.0 +mpi"),
        ('conflicts("zlib@:1", when="+mpi")', "+mpi ^zlib@1"),
        ('requires("+shared", when="+mpi")', "+mpi ~shared"),
        ('requires("+shared", "+mpi")', "+mpi +shared"),
        ('variant("k", default="a", values=("a", conditional("b", when="@2:")))', "@1.0 k=b"),
        ('variant("std", default="14", values=("14",), when="@1")', "@1.0 std=17"),
        ('variant("k", values=disjoint_sets(("a",), ("b",)))', "k=a,b"),
        ('depends_on("zlib@2:", when="+mpi")', "+mpi ^zlib@1"),
        ("def cmake_args(self):\n    assert '+mpi' in self.spec\n    return []", "~mpi"),
        ("", "~mpi +io"),
    ],
)
def test_a_spec_that_the_recipe_forbids(directive, spec):
    with pytest.raises(InputError, match="no configuration of beam satisfies"):
        read(package(DECLARED + directive), spec)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("+mip", "did you mean mpi"),
        ("std=3", "does not allow"),
        (":@", "not parse"),
        ("xz", "not one of"),
    ],
)
def test_a_wrong_spec_is_explained(spec, message):
    with pytest.raises(InputError, match=message):
        read(package(DECLARED), spec)


def test_an_installed_spec_is_taken_as_it_is():
    text = package(hook('args.append(f"-DV={spec.version}")', more='conflicts("+mpi")'))
    assert passed(text, "beam@9.9 +mpi +gone arch=linux-x-zen2", installed=True) == ["-DV=9.9"]


PARENT = package(hook('args.append("parent")'), name="Base")
CHILD = "def cmake_args(self):\n    return super().cmake_args() + [self.define_from_variant('MPI')]"


@pytest.mark.parametrize(
    "module",
    ["..base.package", "spack_repo.builtin.packages.base.package", "spack.pkg.builtin.base"],
)
def test_a_parent_recipe(module):
    text = package(CHILD, "Base", top=f"from {module} import Base")
    assert passed(text, others={"base": PARENT}) == ["parent", "-DMPI:BOOL=OFF"]


def test_a_base_class_in_the_repository_outranks_our_data():
    ours = package(
        'build_system("cmake")\nvariant("extra", default=True)', "PackageBase", "CMakePackage"
    )
    text = package("pass", top="from spack_repo.builtin.build_systems.cmake import CMakePackage")
    assert "ipo" in read(text).variants
    assert set(read(text, others={f"{ROOT}/build_systems/cmake.py": ours}).variants) == {
        "build_system",
        "extra",
    }


def test_a_site_repository_names_what_it_builds_on():
    text = package(CHILD, "Base", top="from spack_repo.far.packages.base.package import Base")
    far = {"far/repo.yaml": "repo:\n  namespace: far\n", "far/packages/base/package.py": PARENT}
    assert "--spack-repo" in read(text, others=far).gaps[0].reason
    assert [type(each).__name__ for each in outcomes(text, others=far)] == ["Undecided"]
    assert passed(text, others=far, repos=["far"])[0] == "parent"


def test_nothing_outside_the_repository_is_imported():
    text = package(CHILD, "Base", top="from .....secret import Base")
    assert read(text, others={"./secret.py": PARENT}).gaps


def test_users_of_a_base_class_or_recipe():
    files = MemoryFiles(
        {
            "r/build_systems/cmake.py": b"",
            "r/build_systems/cached.py": b"from .cmake import CMakePackage\n",
            "r/packages/a/package.py": b"from spack_repo.r.build_systems import cached\nclass A: 0",
            "r/packages/b/package.py": b"from ..a.package import A\n\nclass B(A): 0",
            "r/packages/c/package.py": b"class C(Package): 0",
        }
    )
    a, b = "r/packages/a/package.py", "r/packages/b/package.py"
    assert users_of(["r/build_systems/cmake.py"], files) == [a, b]
    assert (users_of([a], files), users_of([b], files)) == ([b], [])


FAULTY = package(hook('# café\nif "+mip" in spec:\n    args.append("-DA=1")'))


@pytest.mark.parametrize(
    "data",
    [
        FAULTY.replace("\n", "\r\n").encode(),
        FAULTY.encode("utf-8-sig"),
        FAULTY.encode("latin-1"),
        FAULTY.rstrip().encode(),
        FAULTY.replace("    ", "\t").encode(),
    ],
    ids=["crlf", "bom", "latin-1", "no-last-newline", "tabs"],
)
def test_a_file_as_people_save_it(data, tmp_path):
    write(tmp_path, {"a b/package.py": data, "clean/package.py": FAULTY.encode()})
    reports = [check(tmp_path, folder) for folder in ("a b", "clean")]
    assert "undefined-variant" in rules_of(reports[0])
    saved, clean = ([(f["rule"], f["line"]) for f in each["findings"]] for each in reports)
    assert saved == clean


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class Beam(:", "not valid Python"),
        ("x = 1\0", "not valid Python"),
        ("print(1)", "no package class"),
    ],
    ids=["syntax", "nul", "no-class"],
)
def test_a_file_that_cannot_be_read(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python takes it")
def test_an_f_string_for_a_newer_python_is_named_as_one():
    with pytest.raises(InputError, match=r"not valid Python 3\.11.*a newer Python"):
        read('x = f"{spec["mpi"].prefix}"')


def test_a_method_that_explodes_may_pass_any_flag():
    code = 'x = "ab"\nfor i in range(99):\n  x += x'
    recipe = read(package(hook(code)))
    assert "limit" in recipe.gaps[0].reason
    assert any(flag.is_unknown for flag in recipe.build.flags)


@pytest.mark.parametrize(
    "code",
    [
        "while True:\n  pass",
        "x = 9 ** 9 ** 9 ** 9",
        'x = "{0:999999999}%999999999s".format(1) % 1',
        "def f():\n  return f() + f()\nf()",
        "x = []\nx.append(x)\ny = str(x) + ''.join(x)",
        'x = ""\n' + "".join(f'if test{i}():\n  x += "{i}"\n' for i in range(200)),
    ],
    ids=["endless", "power", "padding", "recursion", "cycle", "many-branches"],
)
def test_what_would_never_end_is_passed_over(code):
    assert passed(package(hook(code + '\nargs.append("a")'))) == ["a"]


def test_a_test_of_a_dependency_with_no_name():
    text = package(hook('"+a" in spec["@1"]\nargs.append("a")', more="depends_on(str)"))
    assert passed(text) == ["a"]


def test_recipes_that_import_one_another():
    other = package("pass", "Beam", "Base", "from ..beam.package import Beam")
    text = package(DECLARED, "Base", top="from ..base.package import Base")
    assert read(text, others={"base": other}).gaps


ATOMS = st.sampled_from(
    [
        *[
            "spec",
            "self",
            "args",
            "x",
            "None",
            "True",
            "0",
            "-1",
            '""',
            '"+mpi"',
            '"-DA=%s"',
            '"{0}"',
            '"libs"',
            "[]",
            "{}",
            "()",
            "env",
            "os.path",
        ],
        *[
            'spec["zlib"]',
            "spec.variants",
            'spec.variants["libs"].value',
            'spec.variants["std"].value',
        ],
        *[
            "self.define",
            "self.define_from_variant",
            "spec.satisfies",
            "spec.version",
            'Version("1")',
        ],
        *[
            "str",
            "list",
            "dict",
            "map",
            "zip",
            "sorted",
            "range",
            "getattr",
            "super",
            "join_path",
            "when",
            "variant",
            "cmake",
        ],
        *[
            "isinstance",
            "cmake_cache_option",
            "self.with_or_without",
            "disjoint_sets",
            "conditional",
        ],
    ]
)
FORMS = [
    *[
        "({0})({1})",
        "({0})({1}, {2})",
        "({0})(*{1})",
        "({0})()",
        "({0})[{1}]",
        "({0})[{1}:]",
        "[{0}, {1}]",
    ],
    *[
        "({0} + {1})",
        "({0} % {1})",
        "({0} in {1})",
        "({0} == {1})",
        "({0} < {1})",
        "({0} or {1})",
        "{{{0}: {1}}}",
    ],
    "({0} if {1} else {2})",
    "[{0} for x in {1}]",
    "(lambda x: {0})",
    *(
        f"({{0}}).{name}({{1}})"
        for name in ["append", "extend", "format", "join", "get", "split", "update", "set"]
    ),
]
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.builds(str.format, st.sampled_from(FORMS), inner, inner, inner),
    max_leaves=8,
)
STATEMENTS = [
    "x = {0}",
    "args += {0}",
    "args.append({0})",
    "if {0}:\n  x = {1}",
    "x[{0}] = {1}",
    "for x in {0}:\n  {1}",
    "variant({0}, default={1})",
    "depends_on({0}, when={1})",
    "variant('v', values={0})",
    "conflicts({0})",
]


@given(
    st.lists(
        st.builds(str.format, st.sampled_from(STATEMENTS), EXPRESSIONS, EXPRESSIONS),
        min_size=1,
        max_size=4,
    )
)
def test_any_python_is_read_without_a_fault_of_ours(statements):
    code = "\n".join(statements)
    text = package(hook(code, more=code))
    assert all(each.at.line for each in outcomes(text))
    build = read(text).build
    assert build.space.preferred()[PLATFORM] == "linux"
    assert all(each.at.line for each in build.dependencies)


def test_a_dependency_of_all_types_has_every_role():
    build = read(package('depends_on("wave", type="all")')).build
    assert {each.role for each in build.dependencies if each.name == "wave"} == {
        "build",
        "host",
        "run",
    }


def test_a_generator_directive_replaces_those_of_the_base_classes():
    base = 'class Base(CMakePackage):\n  if f():\n    generator("ninja", "make")\n'
    recipe = read(package('generator("ninja")', "Base", top=base))
    assert recipe.variants["generator"].values == ("ninja",)
