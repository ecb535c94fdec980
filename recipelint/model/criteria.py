"""The tests that project data puts to a call, each answered with a condition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from fnmatch import fnmatchcase

from msgspec import Struct

from recipelint.model.builds import Build, Patch
from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of, any_of, opaque
from recipelint.model.flags import Call, Flag, State
from recipelint.model.text import PLACEHOLDER, has_hole, literal_prefix, show


class Criterion(Struct, frozen=True):
    """Holds if it does for any of `names`, with a value that matches any of the globs."""

    kind: str
    names: tuple[str, ...]
    values: tuple[str, ...] = ()

    def holds(self, build: Build, call: Call) -> Condition:
        return _ANSWERS[self.kind](self, build, call)

    def flags(self, call: Call) -> Iterator[tuple[Flag, Condition]]:
        """Each flag that could meet a test on flags, and when it does."""
        for key in self.names:
            for flag, when in call.settings(key):
                if self.kind == "flag":
                    yield flag, when & _matches(value_of(flag), self.values)
                elif flag.state in (State.AUTO, State.UNKNOWN):
                    yield flag, when & opaque(f"{flag} is {self.kind}")
                elif flag.state is State(self.kind):
                    yield flag, when


class Situation(Struct, frozen=True):
    """All of `when` and none of `unless`. The first of `when` is the flag that is blamed."""

    when: tuple[Criterion, ...]
    unless: tuple[Criterion, ...] = ()

    def arises(self, build: Build, call: Call) -> Iterator[tuple[Flag, Condition, Condition]]:
        """Each flag to blame, when it is passed, and when the rest of the situation holds."""
        if blamed := list(self.when[0].flags(call)):
            rest = all_of(criterion.holds(build, call) for criterion in self.when[1:])
            rest &= ~any_holds(self.unless, build, call)
            yield from ((flag, when, rest) for flag, when in blamed)


def any_holds(criteria: Iterable[Criterion], build: Build, call: Call) -> Condition:
    return any_of(criterion.holds(build, call) for criterion in criteria)


def value_of(flag: Flag) -> str:
    """configure reads a bare `--with-x` as `=yes`, and `--without-x` as `=no`."""
    if flag.value is not None:
        return flag.value.marked
    return "no" if flag.state is State.OFF else "yes"


def _matches(value: str, globs: tuple[str, ...]) -> Condition:
    if not globs:
        return ALWAYS
    if not has_hole(value):
        return ALWAYS if any(fnmatchcase(show(value), glob) for glob in globs) else NEVER
    if any(fnmatchcase(PLACEHOLDER.sub("\0", value), glob) for glob in globs):
        return ALWAYS
    start, end = literal_prefix(value), PLACEHOLDER.split(value)[-1]
    if any("*" in glob or (glob.startswith(start) and glob.endswith(end)) for glob in globs):
        return opaque(f"{show(value)} is {'|'.join(globs)}")
    return NEVER


def _unread_flags(names: Iterable[str], flags: Iterable[Flag]) -> Iterator[Condition]:
    for flag in flags:
        yield from (flag.when & opaque(f"{flag} holds {n}") for n in names if flag.could_be(n))


def _flag(criterion: Criterion, build: Build, call: Call) -> Condition:
    read = (when for _, when in criterion.flags(call))
    return any_of((*read, *_unread_flags(criterion.names, call.unknown_flags)))


def _environment(criterion: Criterion, build: Build, call: Call) -> Condition:
    """A variable counts whether it is inherited or given as an argument."""
    words = (*call.environment, *call.flags)
    read = (
        word.when & _matches(word.value.marked if word.value else "", criterion.values)
        for word in words
        if word.name in criterion.names
    )
    return any_of((*read, *_unread_flags(criterion.names, words)))


def _setting(criterion: Criterion, build: Build, call: Call) -> Condition:
    values = (build.settings[name] for name in criterion.names if name in build.settings)
    return any_of(_matches(value, criterion.values) for value in values)


def _dependency(criterion: Criterion, build: Build, call: Call) -> Condition:
    return any_of(
        dependency.when & _matches(dependency.name, criterion.names)
        for dependency in build.dependencies
        if not criterion.values or dependency.role in criterion.values
    )


def _patch(criterion: Criterion, build: Build, call: Call) -> Condition:
    """Unlike the others, this needs all of its names: one fix may be spread over patches."""
    return all_of(
        any_of(patch.when & _adds(patch, text) for patch in build.patches)
        for text in criterion.names
    )


def _adds(patch: Patch, text: str) -> Condition:
    if patch.text is None:
        return opaque(f"{show(patch.name)} adds {text}")
    lines = patch.text.splitlines() if text in patch.text else ()
    return ALWAYS if any(line.startswith("+") and text in line for line in lines) else NEVER


def _versions(criterion: Criterion, build: Build, call: Call) -> Condition:
    return build.version_in(",".join(criterion.names))


_ANSWERS: dict[str, Callable[[Criterion, Build, Call], Condition]] = {
    "on": _flag,
    "off": _flag,
    "flag": _flag,
    "env": _environment,
    "setting": _setting,
    "dependency": _dependency,
    "patch": _patch,
    "versions": _versions,
}
KINDS = tuple(_ANSWERS)
FLAG_KINDS = ("on", "off", "flag")
