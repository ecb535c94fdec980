"""Conditions and the search over them agree with trying every configuration."""

import itertools
import pickle

from hypothesis import given
from hypothesis import strategies as st

from recipelint.model.conditions import ALWAYS, NEVER, all_of, any_of, one_of, opaque, switch
from recipelint.model.space import Axis, Space

VALUES = {"a": ("off", "on"), "b": ("on", "off"), "c": ("x", "y", "z"), "?u": ("off", "on")}
AXES = {name: Axis(values) for name, values in VALUES.items()}
CHOICES = [dict(zip(VALUES, row, strict=True)) for row in itertools.product(*VALUES.values())]
EVERY = frozenset(range(len(CHOICES)))


def term(axis, values):
    return one_of(axis, values), frozenset(i for i in EVERY if CHOICES[i][axis] in values)


def combined(inner):
    several = st.lists(inner, min_size=2, max_size=3)
    return st.one_of(
        inner.map(lambda x: (~x[0], EVERY - x[1])),
        st.builds(lambda x, y: (x[0] & y[0], x[1] & y[1]), inner, inner),
        st.builds(lambda x, y: (x[0] | y[0], x[1] | y[1]), inner, inner),
        several.map(lambda xs: (all_of(x[0] for x in xs), EVERY.intersection(*(x[1] for x in xs)))),
        several.map(lambda xs: (any_of(x[0] for x in xs), frozenset().union(*(x[1] for x in xs)))),
    )


TERMS = [term(axis, ["on"]) for axis in ("a", "b", "?u")] + [term("c", v) for v in ("x", "y", "xz")]
#: Each is a condition, and the indexes of the choices for which it should hold.
CONDITIONS = st.recursive(st.sampled_from(TERMS), combined, max_leaves=12)


@given(CONDITIONS)
def test_folding_keeps_the_meaning(case):
    condition, holds = case
    assert [condition.given(c) for c in CHOICES] == [
        ALWAYS if i in holds else NEVER for i in sorted(EVERY)
    ]
    assert pickle.loads(pickle.dumps(condition)) == condition


@given(CONDITIONS, CONDITIONS)
def test_answers_agree_with_enumeration(goal, rule):
    space = Space(AXES, [rule[0]])
    assert space.possible(goal[0]) == bool(goal[1] & rule[1])
    if (example := space.example(goal[0])) is not None:
        for unread in VALUES["?u"]:
            whole = {name: values[0] for name, values in VALUES.items()} | example | {"?u": unread}
            assert CHOICES.index(whole) in goal[1] & rule[1]
    elif "?u" not in goal[0].axes | rule[0].axes:
        assert not goal[1] & rule[1]


def test_an_unread_test_is_neither_a_yes_nor_a_no():
    space = Space(AXES)
    assert space.example(opaque("u")) is None
    assert space.possible(opaque("u")) and not space.certain(opaque("u"))


def test_terms_beside_a_junction_simplify_it():
    a, b = switch("a"), switch("b")
    assert a & (~a | b) == a & b
    assert (a & b) | (a & ~b) == a


def test_preferred_departs_from_the_defaults_only_as_far_as_it_must():
    choice = Space(AXES, [~one_of("c", "x")]).preferred()
    assert (choice["a"], choice["b"], choice["c"]) == ("off", "on", "y")


def test_versions_are_described_as_ranges():
    versions = ("5", "4", "3", "2", "1")
    space = Space({"@": Axis(versions, {v: f"@{v}" for v in versions})})
    assert space.describe(one_of("@", "1245")) == "@:2,4:"
    assert space.describe(~one_of("@", "1245")) == "@3"
