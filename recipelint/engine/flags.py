"""One whole `flags`."""

import os
from collections import defaultdict
from collections.abc import Iterator

from msgspec import structs

from recipelint.engine.arguments import calls_made, listed, printable_gaps
from recipelint.engine.context import Context, Options, Tracker, failures_into, untracked
from recipelint.engine.inputs import Input
from recipelint.engine.merge import merge
from recipelint.engine.parallel import map_in_order
from recipelint.engine.recipes import costs_of
from recipelint.engine.settings import with_settings
from recipelint.engine.shelf import read_recipe
from recipelint.engine.sites import context_for
from recipelint.engine.targets import Targets, targets_of
from recipelint.model.builds import Build, Recipe
from recipelint.model.findings import Report
from recipelint.model.listing import ListedBuild, ListedCall, Listing
from recipelint.model.places import Gap, InputError, Place
from recipelint.model.printable import printable

_VERIFYING = ("feature-not-built", "wrong-library-kind", "feature-turned-off")


def run_flags(options: Options, track: Tracker = untracked) -> Listing:
    listing, failures = Listing(options.base), Report()
    with failures_into(failures, os.curdir):
        options = with_settings(options)
        context = context_for(options, track, failures)
        with targets_of(context, failures) as targets:
            if options.base:
                _compare_all(targets, context, listing, failures)
            else:
                _list_all(targets, context, listing, failures)
        if options.built or options.prefixes:
            _verify(options, track, listing, failures)
    listing.errors = merge(failures).errors
    return listing


def _verify(options: Options, track: Tracker, listing: Listing, failures: Report) -> None:
    """The verdicts are those of a `check` with only the rules that give them."""
    from recipelint.engine.run import run_check

    report = run_check(structs.replace(options, select=_VERIFYING, ignore=(), baseline=""), track)[
        1
    ]
    listing.switches = report.switches
    failures.errors += report.errors


def _list_all(targets: Targets, context: Context, listing: Listing, failures: Report) -> None:
    recipes = targets.recipes
    costs = costs_of(recipes, context.files)
    for part, failed in map_in_order(_list_one, recipes, context, "recipes", costs):
        listing.builds += part.builds
        listing.gaps += part.gaps
        failures.add(failed)
    for path in targets.built:
        from recipelint.engine.built import recipes_in

        with failures_into(failures, path):
            if not (carried := recipes_in(path, context)):
                raise InputError(path, "no recipe here, and no package that carries one")
            for recipe in carried:
                _add(recipe, context.options.spec, listing)


def _list_one(found: Input, context: Context) -> tuple[Listing, Report]:
    listing, failures = Listing(), Report()
    with failures_into(failures, found.path):
        _add(read_recipe(found, context), found.spec or context.options.spec, listing)
    return listing, failures


def _add(recipe: Recipe, spec: str | None, listing: Listing) -> None:
    same: dict[tuple[str, tuple[ListedCall, ...], tuple[Gap, ...]], list[str]] = defaultdict(list)
    for build in recipe.builds:
        calls = tuple(listed(call, build.space) for call in calls_made(build, bool(spec)))
        same[build.name, calls, printable_gaps(build.gaps)].append(build.variant or spec or "")
    # Outputs that configure nothing come last.
    for name, calls, gaps in sorted(same, key=lambda key: (not key[1], key[0])):
        names = same[name, calls, gaps]
        variants = tuple(printable(variant) for variant in names if variant)
        listing.builds.append(ListedBuild(recipe.path, printable(name), variants, calls, gaps))
    shown = {gap for build in recipe.builds for gap in build.gaps}
    listing.gaps += printable_gaps(gap for gap in recipe.gaps if gap not in shown)


def _compare_all(targets: Targets, context: Context, listing: Listing, failures: Report) -> None:
    from recipelint.engine.flag_diff import alarm, compare

    for path in targets.built:
        with failures_into(failures, path):
            raise InputError(path, "no recipe here to compare with --base")
    # A recipe is known by its folder, which a move from meta.yaml to recipe.yaml keeps.
    earlier = {
        os.path.dirname(found.path): (found, side.context)
        for side in targets.earlier
        for found in sorted(side.recipes)
    }

    def builds_before(folder: str) -> tuple[Build, ...]:
        found, then = earlier.pop(folder)
        unread = Report()
        with failures_into(unread, found.path):
            return read_recipe(found, then).builds
        reason = f"not read at the base: {unread.errors[0].message}"
        listing.gaps += printable_gaps([Gap(reason, Place(found.path))])
        return ()

    def sides() -> Iterator[tuple[str, tuple[Build, ...], tuple[Build, ...]]]:
        for found in context.track(iter(targets.recipes), len(targets.recipes), "recipes"):
            folder = os.path.dirname(found.path)
            before, after = builds_before(folder) if folder in earlier else (), None
            with failures_into(failures, found.path):
                after = read_recipe(found, context).builds
            if after is not None:
                yield found.path, before, after
        for folder, (found, _) in list(earlier.items()):
            yield found.path, builds_before(folder), ()

    for path, before, after in sides():
        changed, removed = compare(path, before, after, context.options)
        listing.changed += changed
        listing.removed += removed
        # A flag that seems lost may only have gone where it cannot be followed.
        old = {gap.reason for build in before for gap in build.gaps}
        listing.gaps += printable_gaps(g for b in after for g in b.gaps if g.reason not in old)
    listing.changed.sort(key=lambda build: alarm(build.changes[0]))
