"""Conditions and the search over them agree with trying every configuration."""

import itertools
import pickle

from hypothesis import given
from hypothesis import strategies as st

from recipelint.model.axes import VERSION, About, Axis, dependency_axis, switch_axis
from recipelint.model.conditions import ALWAYS, NEVER, all_of, any_of, is_on, one_of, opaque
from recipelint.model.space import Domain, Space

A, B, C, UNREAD = (
    switch_axis("a"),
    switch_axis("b"),
    Axis(About.CHOICE, "c"),
    Axis(About.UNREAD, "u"),
)
VALUES = {A: ("off", "on"), B: ("on", "off"), C: ("x", "y", "z"), UNREAD: ("off", "on")}
AXES = {name: Domain(values) for name, values in VALUES.items()}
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


TERMS = [term(axis, ["on"]) for axis in (A, B, UNREAD)] + [term(C, v) for v in ("x", "y", "xz")]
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
        for unread in VALUES[UNREAD]:
            whole = (
                {name: values[0] for name, values in VALUES.items()} | example | {UNREAD: unread}
            )
            assert CHOICES.index(whole) in goal[1] & rule[1]
    elif UNREAD not in goal[0].axes | rule[0].axes:
        assert not goal[1] & rule[1]


def test_an_unread_test_is_neither_a_yes_nor_a_no():
    space = Space(AXES)
    assert space.example(opaque("u")) is None
    assert space.possible(opaque("u")) and not space.certain(opaque("u"))


def test_terms_beside_a_junction_simplify_it():
    a, b = is_on("a"), is_on("b")
    assert a & (~a | b) == a & b
    assert (a & b) | (a & ~b) == a


def test_preferred_departs_from_the_defaults_only_as_far_as_it_must():
    choice = Space(AXES, [~one_of(C, "x")]).preferred()
    assert (choice[A], choice[B], choice[C]) == ("off", "on", "y")


def test_versions_are_described_as_ranges():
    versions = ("5", "4", "3", "2", "1")
    space = Space({VERSION: Domain(versions, {v: f"@{v}" for v in versions})})
    assert space.describe(one_of(VERSION, "1245")) == "@:2,4:"
    assert space.describe(~one_of(VERSION, "1245")) == "@3"


def test_a_dependencys_variant_is_not_the_packages_own():
    theirs = Axis(About.SWITCH, "a", owner=dependency_axis("zlib"))
    assert (A.variant, A.dependency, A.is_left_to_solver) == ("a", None, False)
    assert (theirs.variant, theirs.dependency, theirs.is_left_to_solver) == (None, "zlib", True)
