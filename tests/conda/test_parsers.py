"""Our own YAML and selector reading, against ruamel.yaml and Python."""

import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st

from recipelint.model.places import InputError
from recipelint.readers.conda.composer import compose
from recipelint.readers.conda.documents import Documents
from recipelint.readers.conda.nodes import Scalar
from recipelint.readers.conda.selectors import SelectorError, evaluate, split_selector
from recipelint.readers.conda.trails import file_rows

VALUES = ["", "a", "a b", "1.10", "'x: y'", '"q"', "a # c", "a#c", "-x", "--y", "x:y", "[a, b]"]
VALUES += ["{a: b}", "|", ">-", "# c", "a: b", "- z", "it's", "''", "&n a", "*n", "a,", "~", "a:"]
lines = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "  ", "  ", "    ", " "]),
    st.sampled_from(["k: ", "key: ", "j: ", "- ", "- k: ", ""]),
    st.sampled_from(VALUES),
)


def comparable(node):
    """An empty value has no place worth comparing."""
    if isinstance(node, Scalar):
        return (node.text, node.plain, node.trail[0] if node.text.strip() else None)
    if isinstance(node, list):
        return [comparable(item) for item in node]
    return {key: comparable(value) for key, value in node.items()}


def outcome(read, text):
    try:
        return comparable(read("f", text, file_rows(text.count("\n") + 1)))
    except InputError:
        return "rejected"


@settings(max_examples=settings().max_examples * 10)
@given(st.lists(lines, max_size=6).map("\n".join))
def test_the_quick_yaml_path_agrees_with_ruamel(text):
    assert outcome(Documents().read, text) == outcome(compose, text)


NAMES = {"linux": True, "osx": False, "py": 312, "mpi": "mpich"}
atoms = st.sampled_from([*NAMES, "311", "'mpich'", "mpi.startswith('m')", "('a', 'mpich')", "None"])
signs = st.sampled_from(["and", "or", "==", "!=", "<", ">=", "in", "not in", "-"])
expressions = st.recursive(
    atoms,
    lambda inner: (
        st.builds("({} {} {})".format, inner, signs, inner) | inner.map("(not {})".format)
    ),
    max_leaves=5,
)


@given(expressions)
def test_selectors_agree_with_python(expression):
    expected = ours = "error"
    with contextlib.suppress(TypeError):
        expected = bool(eval(expression, {}, dict(NAMES)))
    with contextlib.suppress(SelectorError):
        ours = evaluate(expression, NAMES)
    assert ours == expected


@given(st.text("[]()#'\" -.,=_aosnx1\0", max_size=20))
def test_any_selector_is_evaluated_or_rejected(text):
    line, _ = split_selector(f"- a # [{text}]")
    with contextlib.suppress(SelectorError):
        assert evaluate(line.selector, NAMES) in (True, False)
