"""A build's calls as people are shown them, with each condition cut down to what is still open."""

from collections.abc import Iterable

from msgspec import structs

from recipelint.model.builds import Build
from recipelint.model.conditions import (
    ALWAYS,
    NEVER,
    Choice,
    Condition,
    Junction,
    all_of,
)
from recipelint.model.flags import Call, Flag
from recipelint.model.listing import Argument, ListedCall
from recipelint.model.places import Gap
from recipelint.model.printable import printable
from recipelint.model.space import Space

_MOST_AXES_SIMPLIFIED = 12


def calls_made(build: Build, with_defaults: bool) -> list[Call]:
    """The calls and flags that some configuration has, each with its condition within its call.

    `with_defaults` settles what a spec leaves open as Spack would: by each variant's default.
    """
    space = build.space
    # What a dependency or a compiler turns out to be is for the concretizer to say.
    preferred = space.preferred() if with_defaults else {}
    settled = {
        a: value for a, value in preferred.items() if not (a.is_left_to_solver or a.is_opaque)
    }
    calls = []
    for call in build.calls:
        if (when := _simplified(call.when.given(settled), space)) is not NEVER:
            within = space if when is ALWAYS else space.narrowed(when)
            flags = _passed(call.flags, settled, within)
            environment = _passed(call.environment, settled, within)
            calls.append(structs.replace(call, when=when, flags=flags, environment=environment))
    return calls


def _passed(flags: Iterable[Flag], settled: Choice, space: Space) -> tuple[Flag, ...]:
    shown = (structs.replace(f, when=_simplified(f.when.given(settled), space)) for f in flags)
    return tuple(flag for flag in shown if flag.when is not NEVER)


def _simplified(condition: Condition, space: Space) -> Condition:
    if condition in (ALWAYS, NEVER):
        return condition
    if space.certain(condition):
        return ALWAYS
    if not space.possible(condition):
        return NEVER
    if not isinstance(condition, Junction) or len(condition.axes) > _MOST_AXES_SIMPLIFIED:
        return condition
    if not condition.conjunctive:
        return ~_simplified(~condition, space)
    parts = [_simplified(part, space) for part in condition.parts]
    for part in parts[:]:
        others = [other for other in parts if other is not part]
        if not space.possible(all_of(others) & ~part):
            parts = others
    return all_of(parts)


def _described(condition: Condition, space: Space) -> str:
    return "" if condition is ALWAYS else printable(space.describe(condition))


def argument(flag: Flag, space: Space) -> Argument:
    condition = _described(flag.when, space)
    return Argument(printable(str(flag)), flag.at, condition, not flag.text.has_hole)


def listed(call: Call, space: Space) -> ListedCall:
    return ListedCall(
        call.tool.value,
        call.at,
        _described(call.when, space),
        tuple(argument(flag, space) for flag in call.flags),
        tuple(argument(word, space) for word in call.environment),
    )


def printable_gaps(gaps: Iterable[Gap]) -> tuple[Gap, ...]:
    return tuple(dict.fromkeys(Gap(printable(gap.reason), gap.at) for gap in gaps))
