"""Each variant's arguments, or how they changed, for people."""

from collections.abc import Iterator, Sequence

from recipelint.model.listing import (
    Argument,
    Change,
    ChangedBuild,
    ChangeKind,
    ListedBuild,
    ListedCall,
    Listing,
    RemovedBuild,
)
from recipelint.model.printable import printable
from recipelint.reports.lines import BLANK, Line, Span, counted, paragraph, some_of, where
from recipelint.reports.switch_table import switch_lines
from recipelint.reports.text import undecided_lines

_SIGNS = {ChangeKind.LOST: "-", ChangeKind.CHANGED: "~", ChangeKind.GAINED: "+"}
_STYLES = {ChangeKind.LOST: "bold red", ChangeKind.CHANGED: "yellow", ChangeKind.GAINED: "green"}
_ALIGNED_UP_TO = 56
_CONDITION_CHARS = 160


def listing_lines(listing: Listing, width: int | None = None) -> Iterator[Line]:
    if listing.switches is not None:
        yield from (
            switch_lines(listing.switches, width) if listing.switches or not listing.errors else ()
        )
        return
    for build in listing.builds:
        yield from _build(build, width)
        yield BLANK
    for changed in listing.changed:
        yield from _changed(changed, width)
        yield BLANK
    for removed in listing.removed:
        yield from _removed(removed, width)
        yield BLANK
    for gap in listing.gaps:
        yield from undecided_lines(gap.at, gap.reason, width)
    if listing.base is not None:
        yield (Span(_diff_summary(listing), "bold"),)
    elif not listing.builds and not listing.errors:
        yield (Span("No variant is built."),)


def _diff_summary(listing: Listing) -> str:
    since = f"since {printable(listing.base or '')}"
    changes = {
        (build.recipe, change.kind, *(a and a.text for a in (change.before, change.after)))
        for build in listing.changed
        for change in build.changes
    }
    kinds = [kind for _, kind, *_ in changes]
    parts = [f"{kinds.count(kind):,} {kind}" for kind in ChangeKind if kind in kinds]
    if gone := {(b.recipe, name) for b in listing.removed for name in b.variants or [""]}:
        parts.append(f"{counted(len(gone), 'build')} dropped")
    if not parts:
        return f"No flag {'that could be read ' if listing.errors else ''}changed {since}."
    return f"Flags {since}: {', '.join(parts)}."


def _change_text(change: Change) -> str:
    return " -> ".join(_with_condition(side) for side in (change.before, change.after) if side)


def _with_condition(argument: Argument) -> str:
    return (
        f"{_text(argument)} (when {_short(argument.condition)})"
        if argument.condition
        else _text(argument)
    )


def _text(argument: Argument) -> str:
    return argument.text or "''"


def _heading(build: ListedBuild | ChangedBuild | RemovedBuild, width: int | None) -> Iterator[Line]:
    yield Span(build.name, "bold"), Span(f"  {printable(build.recipe)}", "dim")
    if build.variants:
        label = Span(f"  {counted(len(build.variants), 'variant')}: ")
        yield from paragraph((label,), Span(", ".join(build.variants), "cyan"), width, 4)


def _build(build: ListedBuild, width: int | None) -> Iterator[Line]:
    yield from _heading(build, width)
    for call in build.calls:
        yield from _call(call)
    if not build.calls:
        yield (Span("  no call to configure, CMake or Meson was found", "dim"),)
    for gap in build.gaps:
        yield from ((Span("  "), *line) for line in undecided_lines(gap.at, gap.reason, width))


def _call(call: ListedCall) -> Iterator[Line]:
    yield Span(f"  {call.tool}", "bold blue"), Span(f"  {where(call.at)}", "dim"), _when(call)
    column = _column([_text(flag) for flag in call.flags])
    for flag in call.flags:
        text = Span(f"    {_text(flag):<{column}}", "" if flag.is_known else "magenta")
        origin = f"  {where(flag.at)}{'' if flag.is_known else ', partly unknown'}"
        yield text, Span(origin, "dim"), _when(flag)
    environment = [word for word in call.environment if not _is_inherited(word)]
    if environment:
        yield (Span("    set in the environment", "dim"),)
    for word in environment:
        yield Span(f"      {word.text:<{column - 2}}  {where(word.at)}", "dim"), _when(word)


def _is_inherited(word: Argument) -> bool:
    name, _, value = word.text.partition("=")
    return value == f"${name}"


def _when(item: Argument | ListedCall) -> Span:
    return Span(f"  when {_short(item.condition)}" if item.condition else "", "cyan")


def _short(condition: str) -> str:
    return condition if len(condition) <= _CONDITION_CHARS else f"{condition[:_CONDITION_CHARS]}…"


def _column(texts: Sequence[str]) -> int:
    return max([2, *(len(text) for text in texts if len(text) <= _ALIGNED_UP_TO)])


def _changed(build: ChangedBuild, width: int | None) -> Iterator[Line]:
    yield from _heading(build, width)
    yield from _changes(build.changes)
    if build.compared_with:
        earlier = some_of(dict.fromkeys(old for _, old in build.compared_with))
        yield from paragraph((Span("  compared with: ", "dim"),), Span(earlier, "dim"), width, 4)


def _removed(build: RemovedBuild, width: int | None) -> Iterator[Line]:
    yield from _heading(build, width)
    text = "  no longer built" + (", and no other variant passes:" if build.lost else "")
    yield (Span(text, _STYLES[ChangeKind.LOST]),)
    yield from _changes([Change(flag, None, False, False) for flag in build.lost])


def _changes(changes: Sequence[Change]) -> Iterator[Line]:
    column = _column([_change_text(change) for change in changes])
    for change in changes:
        style = _STYLES[ChangeKind.LOST if change.turns_off else change.kind]
        text = Span(f"  {_SIGNS[change.kind]} {_change_text(change):<{column}}", style)
        origin = where(change.after.at) if change.after else ""
        if change.before and not change.after:
            origin = f"was at {where(change.before.at)}"
        yield text, Span(f"  {origin}{', in the environment' * change.in_environment}", "dim")
