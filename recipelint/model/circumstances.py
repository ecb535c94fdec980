"""Tests that were read in full, but whose answer lies on the build machine: does a file exist?

Like any undecided test they prove no flag present or absent. But unlike a test that could not be
read, both of their arms are meant to run, so a slip in either is a fault.
"""

import re

from recipelint.model.axes import About, Axis
from recipelint.model.conditions import ALWAYS, NEVER, ON, Condition, one_of

_ASKS_FOR_PATH = re.compile(r"at build time, (?:-[a-zA-Z] (.+) on line \d+|(.+) lists something)")


def circumstance(label: str) -> Condition:
    return one_of(Axis(About.CIRCUMSTANCE, f"at build time, {label}"), [ON])


def path_asked(axis: Axis) -> str | None:
    """The path of a test such as `[ -f x ]`, or the pattern that a loop lists."""
    found = _ASKS_FOR_PATH.fullmatch(axis.name)
    return (found[1] or found[2]) if found else None


def is_reached(condition: Condition) -> bool:
    if condition is ALWAYS or condition is NEVER:
        return condition is ALWAYS
    return all(axis.about is About.CIRCUMSTANCE for axis in condition.axes)
