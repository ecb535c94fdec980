"""One whole `check`."""

import os
from collections.abc import Sequence
from dataclasses import replace

from recipelint.engine.context import Context, Options, Tracker, failures_into, untracked
from recipelint.engine.inputs import Input, owners
from recipelint.engine.merge import merge, without_symptoms
from recipelint.engine.parallel import map_in_order
from recipelint.engine.recipes import costs_of, lint_recipe, preload, read_and_lint, read_recipe
from recipelint.engine.settings import with_settings
from recipelint.engine.suppress import apply_suppressions
from recipelint.engine.targets import Earlier, Targets, targets_of
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Recipe
from recipelint.model.findings import Report

#: The base's report on a recipe; None if today's recipe has nothing to compare with it.
_AtBase = dict[Input, Report | None]


def run_check(options: Options, track: Tracker = untracked) -> tuple[Options, Report]:
    """The options with the repository's settings joined to them, and the report."""
    report = Report()
    with failures_into(report, os.curdir):
        options = with_settings(options)
        context = Context(options, Knowledge(options.rules), track=track)
        with targets_of(context, report) as targets:
            done = _lint(targets, context, report)
            report = _settled(report, targets.recipes, context)
            if targets.earlier and (report.findings or report.undecided):
                from recipelint.engine.known import only_new

                report = only_new(report, _lint_earlier(targets.earlier, done, report))
        if options.baseline:
            from recipelint.engine.known import without_baseline
            from recipelint.readers.baseline import read_baseline

            with failures_into(report, options.baseline):
                report = without_baseline(report, read_baseline(options.baseline))
    return options, merge(report)


def _settled(report: Report, recipes: Sequence[Input], context: Context) -> Report:
    """Merged first, so that a finding in many variants counts as one when it is suppressed."""
    return merge(apply_suppressions(merge(without_symptoms(report)), recipes, context))


def _lint(targets: Targets, context: Context, report: Report) -> _AtBase:
    """Returns the base's reports, as far as they were made on the way."""
    options = context.options
    recipes: list[Recipe] = []
    done: _AtBase = {}
    if options.has_evidence or targets.built:
        recipes = _lint_and_keep(targets.recipes, context, report)
    else:
        done = _lint_all(targets.recipes, context, report, targets.earlier)

    if built := [*targets.built, *options.built]:
        from recipelint.engine.built import lint_built

        with failures_into(report, built[0]):
            report.add(lint_built(built, recipes, context))
    if options.logs:
        from recipelint.engine.logs import lint_logs

        with failures_into(report, options.logs[0]):
            report.add(lint_logs(options.logs, recipes, context))
    if options.source:
        from recipelint.engine.source import lint_source

        with failures_into(report, options.source):
            report.add(lint_source(options.source, recipes, context))
    return done


def _lint_all(
    inputs: Sequence[Input], context: Context, report: Report, sides: Sequence[Earlier] = ()
) -> _AtBase:
    """Returns the base's report on each recipe that one of `sides` has."""
    for kind in {found.kind for found in inputs}:
        preload(kind)
    side_of = {found: index for index, side in enumerate(sides) for found in side.recipes}
    context = replace(context, bases=tuple(side.context for side in sides))
    items = [(found, side_of.get(found)) for found in inputs]
    results = map_in_order(_lint_both, items, context, "recipes", costs_of(inputs, context.files))
    earlier = {}
    for found, (now, before) in zip(inputs, results, strict=True):
        report.add(now)
        if found in side_of:
            earlier[found] = before
    return earlier


def _lint_both(item: tuple[Input, int | None], context: Context) -> tuple[Report, Report | None]:
    """One after the other in one process, where the second finds much of its work done."""
    found, side = item
    now = read_and_lint(found, context)
    if side is None or not (now.findings or now.undecided or now.sources):
        return now, None
    return now, read_and_lint(found, context.bases[side])


def _lint_and_keep(inputs: Sequence[Input], context: Context, report: Report) -> list[Recipe]:
    """In this process, since the recipes are needed again and a log may come on standard input."""
    recipes = []
    for found in context.track(iter(inputs), len(inputs), "recipes"):
        with failures_into(report, found.path):
            recipe = read_recipe(found, context)
            if context.options.logs:
                from recipelint.engine.logs import fill_holes

                with failures_into(report, found.path):
                    recipe = fill_holes(recipe, context)
            report.add(lint_recipe(found.kind, recipe, context))
            recipes.append(recipe)
    return recipes


def _lint_earlier(sides: list[Earlier], done: _AtBase, now: Report) -> Report:
    """What cannot be read at the base excuses nothing, and is no fault of this change."""
    before = Report()
    paths = {finding.at.path for finding in now.findings} | {u.at.path for u in now.undecided}
    for side in sides:
        context = side.context
        # A new recipe may inherit an old fault from one that did not change.
        parents = {found for p in paths & now.sources.keys() for found in owners(p, context.files)}
        recipes = sorted(side.recipes | parents)
        report, left = Report(), []
        for found in recipes:
            if (made := done.get(found)) is not None:
                report.add(made)
            elif found in parents or found not in done:
                left.append(found)
        _lint_all(left, context, report)
        before.add(_settled(report, recipes, context))
    return merge(before)
