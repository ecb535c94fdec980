"""A build's calls as people are shown them, with each condition cut down to what is still open."""

from collections.abc import Iterable
from dataclasses import replace

from recipelint.model.builds import Build
from recipelint.model.conditions import (
    ALWAYS,
    NEVER,
    Condition,
    Junction,
    all_of,
    is_opaque,
    one_of,
)
from recipelint.model.flags import Call, Flag
from recipelint.model.listing import Argument, ListedCall
from recipelint.model.places import Gap
from recipelint.model.printable import printable
from recipelint.model.space import Space
from recipelint.model.text import has_hole


def calls_made(build: Build, with_defaults: bool) -> list[Call]:
    """The calls and flags that some configuration has, each with its condition within its call.

    `with_defaults` settles what a spec leaves open as Spack would: by each variant's default.
    """
    space = _at_defaults(build.space) if with_defaults else build.space
    calls = []
    for call in build.calls:
        if (when := _simplified(call.when, space)) is not NEVER:
            within = space.narrowed(call.when)
            flags, environment = _passed(call.flags, within), _passed(call.environment, within)
            calls.append(replace(call, when=when, flags=flags, environment=environment))
    return calls


def _at_defaults(space: Space) -> Space:
    # What a dependency or a compiler turns out to be is for the concretizer to say.
    own = (name for name in space.axes if name[0] not in "%^" and not is_opaque(name))
    for name in own:
        choices = (one_of(name, [value]) for value in space.axis(name).values)
        space = space.narrowed(next(filter(space.possible, choices), ALWAYS))
    return space


def _passed(flags: Iterable[Flag], space: Space) -> tuple[Flag, ...]:
    simplified = (replace(flag, when=_simplified(flag.when, space)) for flag in flags)
    return tuple(flag for flag in simplified if flag.when is not NEVER)


def _simplified(condition: Condition, space: Space) -> Condition:
    if condition is ALWAYS or space.certain(condition):
        return ALWAYS
    if not space.possible(condition):
        return NEVER
    if not isinstance(condition, Junction):
        return condition
    if condition.conjunctive:
        return all_of(_simplified(part, space) for part in condition.parts)
    return ~_simplified(~condition, space)


def _described(condition: Condition, space: Space) -> str:
    return "" if condition is ALWAYS else printable(space.describe(condition))


def argument(flag: Flag, space: Space) -> Argument:
    condition = _described(flag.when, space)
    return Argument(printable(flag.text), flag.at, condition, not has_hole(flag.text))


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
