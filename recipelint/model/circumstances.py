"""Tests that were read in full, but whose answer lies on the build machine: does a file exist?

Like any undecided test they prove no flag present or absent. But unlike a test that could not be
read, both of their arms are meant to run, so a slip in either is a fault.
"""

from recipelint.model.axes import About, Axis
from recipelint.model.conditions import ALWAYS, NEVER, ON, Condition, one_of


def circumstance(label: str) -> Condition:
    return one_of(Axis(About.CIRCUMSTANCE, f"at build time, {label}"), [ON])


def is_reached(condition: Condition) -> bool:
    if condition is ALWAYS or condition is NEVER:
        return condition is ALWAYS
    return all(axis.about is About.CIRCUMSTANCE for axis in condition.axes)
