"""Lines a recipe's calls up with the real ones in a log."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from msgspec import structs

from recipelint.model.builds import Build
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of, is_known
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.logs import CacheEntry
from recipelint.model.places import Place
from recipelint.model.text import PLACEHOLDER, Text, is_literal


def likeliest(builds: Sequence[Build], real: Sequence[Call], named: Sequence[str]) -> list[Build]:
    """The builds that agree best with the variant that a log names and the calls that it shows."""
    if len(variants := {build.variant for build in builds}.intersection(named)) == 1:
        builds = [build for build in builds if build.variant in variants]
    scores = [
        sum(max((_agreement(call, r) for call in build.calls), default=0) for r in real)
        for build in builds
    ]
    best = max(scores, default=0)
    return [build for build, score in zip(builds, scores, strict=True) if score == best]


def configuration(build: Build, real: Sequence[Call]) -> Condition:
    """What the flags that were and were not passed say about the configuration that was built."""
    seen = ALWAYS
    for call, logged in _pairs(build, real).items():
        ways: dict[Text, list[Condition]] = {}
        for flag in build.calls[call].flags:
            if is_literal(flag.name):
                ways.setdefault(flag.text, []).append(flag.when)
        for text, conditions in ways.items():
            when = any_of(conditions)
            if when is not ALWAYS and not _is_unread(when):
                passed = any(_could_be(text, flag.text) for flag in logged.flags)
                if build.space.possible(narrower := seen & (when if passed else ~when)):
                    seen = narrower
    return seen


def filled(build: Build, real: Sequence[Call], cache: Mapping[str, CacheEntry]) -> Build:
    """The build with what was really passed in place of its holes, in the logged configuration."""
    seen = configuration(build, real)
    calls = list(build.calls)
    for index, logged in _pairs(build, real).items():
        calls[index] = _filled_call(calls[index], logged, seen)
    if cache:
        calls = [_with_cached_values(call, cache, seen) for call in calls]
    if build.gaps:
        tools = {call.tool for call in calls}
        calls += (_moved(r, build.gaps[0].at, seen) for r in real if r.tool not in tools)
    closed = _lines_with_holes(build.calls) - _lines_with_holes(calls)
    gaps = tuple(gap for gap in build.gaps if gap.at[:2] not in closed)
    return structs.replace(build, calls=tuple(calls), gaps=gaps)


def _pairs(build: Build, real: Sequence[Call]) -> dict[int, Call]:
    """The logged call for each call of the build that has one, by the call's index."""
    ranked = sorted(
        (-_agreement(call, logged), i, j)
        for i, call in enumerate(build.calls)
        for j, logged in enumerate(real)
        if call.tool is logged.tool
    )
    pairs: dict[int, int] = {}
    for disagreement, i, j in ranked:
        if disagreement <= 0 and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return {i: real[j] for i, j in pairs.items()}


def _agreement(call: Call, logged: Call) -> int:
    if call.tool is not logged.tool:
        return 0
    read = [flag for flag in call.flags if is_literal(flag.name) and flag.text.startswith("-")]
    passed = [any(_could_be(flag.text, real.text) for real in logged.flags) for flag in read]
    missed = (flag for flag, found in zip(read, passed, strict=True) if not found)
    return sum(passed) - sum(flag.when is ALWAYS for flag in missed)


def _could_be(written: Text, logged: Text) -> bool:
    """A log shows what symbols stood for, so they match anything, as holes do."""
    real = logged.marked
    if written.literal is not None:
        return written.literal == real
    first, *middle, last = PLACEHOLDER.split(written.marked)
    if not real.startswith(first):
        return False
    position = len(first)
    for piece in middle:
        if (position := real.find(piece, position)) < 0:
            return False
        position += len(piece)
    return real[position:].endswith(last)


def _filled_call(call: Call, logged: Call, seen: Condition) -> Call:
    left = dict(enumerate(flag.text for flag in logged.flags))
    found: dict[int, int] = {}
    # Exact words claim their match first, and a word that could be anything claims none.
    for i in sorted(range(len(call.flags)), key=lambda i: call.flags[i].text.literal is None):
        if is_literal((flag := call.flags[i]).name):
            j = next((j for j, text in left.items() if _could_be(flag.text, text)), None)
            if j is not None:
                found[i] = j
                del left[j]

    flags: list[Flag] = []
    for i, flag in enumerate(call.flags):
        if not flag.text.has_hole and not _is_unread(flag.when):
            flags.append(flag)
            continue
        if flag.is_unknown:
            texts = list(_claim(call, i, found, left))
        elif i in found:
            texts = [logged.flags[found[i]].text if flag.text.has_hole else flag.text]
        else:
            texts = []
        flags += _either(flag, texts, seen)
    when = call.when | seen if _is_unread(call.when) else call.when
    return structs.replace(call, flags=tuple(flags), when=when)


def _claim(call: Call, index: int, found: dict[int, int], left: dict[int, Text]) -> Iterator[Text]:
    """The unclaimed words that stand where a hole does, between its matched neighbours."""
    before = max((i for i in found if i < index), default=-1)
    after = min((i for i in found if i > index), default=len(call.flags))
    low, high = found.get(before, -1), found.get(after, 1 << 30)
    if low > high:
        low, high = -1, 1 << 30
    # A symbol such as $CMAKE_ARGS beside the hole brings the builder's own settings.
    symbols = any(
        not is_literal(f.name) and not f.is_unknown for f in call.flags[before + 1 : after]
    )
    for j in [j for j in left if low < j < high]:
        if not (symbols and left[j].startswith("-DCMAKE_")):
            yield left.pop(j)


def _with_cached_values(call: Call, cache: Mapping[str, CacheEntry], seen: Condition) -> Call:
    """A cache does not say which entries were passed, so it fills values but never names."""
    if call.tool is not Tool.CMAKE or seen is not ALWAYS:
        return call
    flags = (
        structs.replace(flag, text=Text(f"{flag.name}={cache[flag.option].value}"))
        if flag.text.has_hole and flag.option in cache and flag.when is ALWAYS
        else flag
        for flag in call.flags
    )
    return structs.replace(call, flags=tuple(flags))


def _either(flag: Flag, texts: list[Text], seen: Condition) -> list[Flag]:
    elsewhere = flag.when & ~seen
    kept = [] if elsewhere is NEVER else [structs.replace(flag, when=elsewhere)]
    when = seen if _is_unread(flag.when) else seen & flag.when
    return kept + [structs.replace(flag, text=text, when=when) for text in texts]


def _moved(call: Call, at: Place, when: Condition) -> Call:
    return Call(
        call.tool, at, tuple(structs.replace(flag, at=at, when=when) for flag in call.flags), when
    )


def _is_unread(condition: Condition) -> bool:
    return not is_known(condition)


def _lines_with_holes(calls: Sequence[Call]) -> set[tuple[str, int | None]]:
    return {flag.at[:2] for call in calls for flag in call.flags if flag.text.has_hole}
