"""Compares the arguments of a recipe's builds with those at the base, variant by variant."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from msgspec import structs

from recipelint.engine.arguments import argument, calls_made
from recipelint.engine.context import Options
from recipelint.model.builds import Build
from recipelint.model.conditions import Condition, Junction, Term, all_of, any_of
from recipelint.model.flags import Call, Flag, State
from recipelint.model.listing import Change, ChangedBuild, ChangeKind, RemovedBuild
from recipelint.model.printable import printable
from recipelint.model.space import Space
from recipelint.model.text import Text

_ABSENT = frozenset({"", "None", "none", "false", "False"})
_LINE_MARK = re.compile(r" \[\d[^\]]*\]| on line \d+")
_KINDS = list(ChangeKind)

#: Each argument by its text, once for each call that has it.
_Passed = dict[Text, list[Flag]]
_Pair = tuple[Flag | None, Flag | None]


def compare(
    recipe: str, before: Sequence[Build], after: Sequence[Build], options: Options
) -> tuple[list[ChangedBuild], list[RemovedBuild]]:
    same: dict[tuple[str, tuple[Change, ...]], list[tuple[Build, Build | None]]] = defaultdict(list)
    partners = _Partners(before, after)
    for build in after:
        old = partners.of(build)
        if changes := _changes(old, build, bool(options.spec)):
            same[build.name, changes].append((build, old))
    changed = [
        ChangedBuild(
            recipe,
            printable(name),
            tuple(printable(new.variant) for new, _ in pairs if new.variant),
            changes,
            tuple(
                (printable(new.variant), printable(old.variant))
                for new, old in pairs
                if old and old.variant != new.variant
            ),
        )
        for (name, changes), pairs in same.items()
    ]
    gone = [old for old in partners.left_over() if fnmatchcase(old.variant, options.variant or "*")]
    return changed, list(_removed(recipe, gone, after))


def _removed(recipe: str, gone: Sequence[Build], after: Sequence[Build]) -> Iterator[RemovedBuild]:
    # An output that configures nothing has no flags to lose.
    gone = [build for build in gone if build.calls]
    kept = {(flag.key, flag.state) for build in after for flag in build.flags} if gone else set()
    for name in dict.fromkeys(build.name for build in gone):
        builds = [build for build in gone if build.name == name]
        lost = {
            flag.key: argument(flag, build.space)
            for build in (builds if after else ())
            for flag in build.flags
            if (flag.key, flag.state) not in kept
        }
        variants = tuple(printable(build.variant) for build in builds if build.variant)
        yield RemovedBuild(recipe, printable(name), variants, tuple(lost.values()))


def alarm(change: Change) -> tuple[bool, bool, int]:
    """Sorts a feature that is no longer turned on before all else."""
    return not change.turns_off, change.in_environment, _KINDS.index(change.kind)


class _Partners:
    """A migration renames variant files, so a variant's partner is told by its settings."""

    def __init__(self, before: Sequence[Build], after: Sequence[Build]) -> None:
        self._by_key = {(build.name, build.variant): build for build in before}
        self._unpaired = dict(self._by_key)
        names = {build.name for build in after}
        self._by_name: dict[str | None, list[Build]] = defaultdict(list)
        for build in before:
            # An output that is gone may have been renamed.
            self._by_name[build.name if build.name in names else None].append(build)

    def of(self, build: Build) -> Build | None:
        old = self._by_key.get((build.name, build.variant))
        if old is None:
            candidates = self._by_name.get(build.name) or self._by_name[None]
            old = min(candidates, key=lambda other: _distance(build, other), default=None)
        if old:
            self._unpaired.pop((old.name, old.variant), None)
        return old

    def left_over(self) -> list[Build]:
        return list(self._unpaired.values())


def _distance(new: Build, old: Build) -> tuple[int, ...]:
    ours, theirs = new.settings, old.settings
    differing = [key for key in ours.keys() & theirs.keys() if ours[key] != theirs[key]]
    return (
        "target_platform" in differing,
        # CUDA 13 follows CUDA 12, however much it shares with the variant that has none.
        sum((ours[key] in _ABSENT) != (theirs[key] in _ABSENT) for key in differing),
        sum(not (ours[key][:1] + theirs[key][:1]).isdigit() for key in differing),
        len({d.name for d in new.dependencies} ^ {d.name for d in old.dependencies}),
        len(differing) + len(ours.keys() ^ theirs.keys()),
    )


def _changes(old: Build | None, new: Build, with_defaults: bool) -> tuple[Change, ...]:
    old_space = old.space if old else new.space
    old_calls = calls_made(old, with_defaults) if old else []
    new_calls = calls_made(new, with_defaults)
    changes = (
        Change(
            argument(was, old_space) if was else None,
            argument(now, new.space) if now else None,
            _turns_off(was, now),
            in_environment,
        )
        for in_environment in (False, True)
        for was, now in _differences(
            _passed(old_calls, in_environment),
            old_space,
            _passed(new_calls, in_environment),
            new.space,
        )
    )
    return tuple(sorted(changes, key=alarm))


def _turns_off(was: Flag | None, now: Flag | None) -> bool:
    return was is not None and was.state is State.ON and (now is None or now.state is State.OFF)


def _passed(calls: Sequence[Call], in_environment: bool) -> _Passed:
    found: _Passed = defaultdict(list)
    for call in calls:
        in_call: dict[Text, Flag] = {}
        for flag in call.environment if in_environment else call.flags:
            first = in_call.setdefault(flag.text, flag)
            in_call[flag.text] = structs.replace(first, when=first.when | flag.when)
        for flag in in_call.values():
            found[flag.text].append(structs.replace(flag, when=call.when & flag.when))
    return found


def _differences(before: _Passed, old: Space, after: _Passed, new: Space) -> Iterator[_Pair]:
    lost = [flags[-1] for text, flags in before.items() if len(flags) > len(after.get(text, ()))]
    gained = [flags[-1] for text, flags in after.items() if len(flags) > len(before.get(text, ()))]
    yield from _paired(lost, gained)
    for text, flags in after.items():
        if len(earlier := before.get(text, [])) == len(flags):
            was, now = (any_of(flag.when for flag in side) for side in (earlier, flags))
            if not _is_same(was, old, now, new):
                yield structs.replace(earlier[0], when=was), structs.replace(flags[0], when=now)


def _paired(lost: list[Flag], gained: list[Flag]) -> Iterator[_Pair]:
    """A flag that went and one that came are one change if they set the same option."""
    by_key: dict[str, list[Flag]] = defaultdict(list)
    for flag in gained:
        by_key[flag.key].append(flag)
    for flag in lost:
        yield flag, by_key[flag.key].pop(0) if by_key[flag.key] else None
    yield from ((None, flag) for flags in by_key.values() for flag in flags)


def _is_same(was: Condition, old: Space, now: Condition, new: Space) -> bool:
    """Over the versions and values that both sides have: a new release changes no flag."""
    was, now = _without_lines(was), _without_lines(now)
    if was == now:
        return True
    common = {
        axis: structs.replace(domain, values=values)
        for axis, domain in (dict(old.axes) | dict(new.axes)).items()
        if axis in was.axes | now.axes
        if (values := tuple(v for v in domain.values if v in old.axes.get(axis, domain).values))
    }
    return not Space(common).possible((was & ~now) | (now & ~was))


def _without_lines(condition: Condition) -> Condition:
    """A test that could not be read is labelled with its line, which may only have moved."""
    if isinstance(condition, Junction):
        return (all_of if condition.conjunctive else any_of)(map(_without_lines, condition.parts))
    if isinstance(condition, Term) and condition.axis.is_opaque:
        axis = structs.replace(condition.axis, name=_LINE_MARK.sub("", condition.axis.name))
        return Term(axis, condition.values, condition.holds)
    return condition
