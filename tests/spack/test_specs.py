import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipelint.model.specs import SpecNode
from recipelint.model.versions import in_range, version_key, within
from recipelint.readers.spack.specs import SpecError, parse_spec


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("", SpecNode()),
        ("builtin.hdf5@1.2:1.4, 2", SpecNode("hdf5", "1.2:1.4,2")),
        (
            "@=1.2+a~b -c ++d",
            SpecNode("", "=1.2", (("a", True), ("b", False), ("c", False), ("d", True))),
        ),
        ("@2: k=a,b on=True", SpecNode("", "2:", (("k", ("a", "b")), ("on", True)))),
        ("cflags='-O2 -g'", SpecNode(settings=(("cflags", ("-O2 -g",)),))),
        ("@git.topic/x=1.2", SpecNode(versions="1.2")),
        ("+a-b", SpecNode(settings=(("a-b", True),))),
    ],
)
def test_the_root_node(text, root):
    assert parse_spec(text).root == root


def test_what_follows_a_dependency_is_that_dependencys():
    spec = parse_spec("+a %c,cxx=gcc@9 +b ^[virtuals=mpi] mpich~c")
    assert spec.root.settings == (("a", True),)
    assert spec.dependencies == (
        SpecNode("gcc", "9", (("b", True),), "%", ("c", "cxx")),
        SpecNode("mpich", "", (("c", False),), "^", ("mpi",)),
    )


def test_in_old_recipes_a_variant_after_the_compiler_is_the_packages():
    spec = parse_spec("%gcc@9 +b", legacy=True)
    assert (spec.root.settings, spec.dependencies) == (
        (("b", True),),
        (SpecNode("gcc", "9", (), "%"),),
    )


@pytest.mark.parametrize(
    "text", [":@1.4", "@", "+", "a b", "@1 @2", "^", "+a, +b", "k=", "x" * 30_000]
)
def test_bad_specs(text):
    with pytest.raises(SpecError):
        parse_spec(text)


@given(st.text("@:+~-^%=,.[]/'\" abc12*é\n", max_size=40) | st.text(max_size=20), st.booleans())
def test_any_text_parses_or_is_rejected(text, legacy):
    with contextlib.suppress(SpecError):
        spec = parse_spec(text, legacy)
        assert all(node.sigil in "^%" for node in spec.dependencies)
        assert isinstance(in_range("1.2", spec.root.versions), bool)


NAMES = st.from_regex(r"[a-z][a-z0-9_]{0,5}", fullmatch=True)
WORDS = NAMES.filter(lambda word: word not in ("true", "false"))
SETTINGS = st.tuples(NAMES, st.booleans() | st.lists(WORDS, min_size=1, max_size=3).map(tuple))
RANGES = st.sampled_from(["", "1", "1.2:", ":3", "1:2,4", "=1.0"])


@given(NAMES, RANGES, st.lists(SETTINGS, max_size=4).map(tuple))
def test_a_written_node_reads_back(name, versions, settings):
    words = [
        "~+"[value] + key if isinstance(value, bool) else f"{key}={','.join(value)}"
        for key, value in settings
    ]
    text = " ".join([name + (versions and f"@{versions}"), *words])
    assert parse_spec(text).root == SpecNode(name, versions, settings)


def test_versions_sort_as_spack_sorts_them():
    ordered = ["a", "1", "1.2alpha", "1.2rc1", "1.2", "1.2.a", "1.2.0", "1.10", "master", "develop"]
    assert sorted(set(ordered), key=version_key) == ordered


@pytest.mark.parametrize(
    ("version", "ranges", "inside"),
    [
        ("1.2.9", ":1.2", True),
        ("1.20", ":1.2", False),
        ("1.2.9", "1.2", True),
        ("1.2.9", "=1.2", False),
        ("2.0rc1", "2.0:", False),
        ("develop", "5:", True),
        ("3", "1:2,4:", False),
        ("3", ":", True),
    ],
)
def test_ranges(version, ranges, inside):
    assert in_range(version, ranges) is inside
    assert (version in within(["0.1", version], ranges)) is inside
