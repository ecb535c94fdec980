"""Tests that were read in full, but whose answer lies on the build machine: does a file exist?

Like any undecided test they prove no flag present or absent. But unlike a test that could not be
read, both of their arms are meant to run, so a slip in either is a fault.
"""

from recipelint.model.conditions import ALWAYS, NEVER, OPAQUE, Condition, opaque

_PREFIX = "at build time, "


def circumstance(label: str) -> Condition:
    return opaque(_PREFIX + label)


def is_reached(condition: Condition) -> bool:
    if condition is ALWAYS or condition is NEVER:
        return condition is ALWAYS
    return all(axis.startswith(OPAQUE + _PREFIX) for axis in condition.axes)
