"""Conditions on the undecided tests of a script, kept small and in one form.

Equal conditions compare equal, so the two arms of an `if` join up to what held before it.
"""

import zlib
from functools import lru_cache

from recipelint.model.conditions import ALWAYS, NEVER, OFF, ON, Condition, opaque, switch

MAX_TESTS_IN_A_CONDITION = 6


def both(left: Condition, right: Condition) -> Condition:
    if left is ALWAYS or right is NEVER:
        return right
    return left if right is ALWAYS or left is NEVER else _normal(left & right)


def either(left: Condition, right: Condition) -> Condition:
    if left is NEVER or right is ALWAYS:
        return right
    return left if right is NEVER or left is ALWAYS else _normal(left | right)


def without(left: Condition, right: Condition) -> Condition:
    return both(left, ~right)


def within(condition: Condition, context: Condition) -> Condition:
    """The condition as seen from where `context` is known to hold."""
    shared = both(condition, context)
    if shared is NEVER:
        return NEVER
    return ALWAYS if shared == context else condition


@lru_cache(maxsize=4096)
def _normal(condition: Condition) -> Condition:
    if not condition.axes:
        return condition
    if len(condition.axes) > MAX_TESTS_IN_A_CONDITION:
        return opaque(f"several undecided tests ({zlib.crc32(repr(condition).encode()):x})")
    axis = min(condition.axes)
    then, otherwise = (_normal(condition.given({axis: value})) for value in (ON, OFF))
    if then == otherwise:
        return then
    test = switch(axis)
    if then is ALWAYS:
        return test | otherwise
    return ~test | then if otherwise is ALWAYS else (test & then) | (~test & otherwise)
