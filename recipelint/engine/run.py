"""One whole `check`: discover, read, pair, check and settle."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from recipelint.checks import comments
from recipelint.engine.context import Context, Options, Tracker, failures_into, untracked
from recipelint.engine.inputs import Input
from recipelint.engine.merge import merge
from recipelint.engine.recipes import STATIC_GROUPS, lint_recipes
from recipelint.engine.settings import with_settings
from recipelint.engine.settle import settled, without_known
from recipelint.engine.shelf import Shelf
from recipelint.engine.sites import context_for
from recipelint.engine.targets import Targets, targets_of
from recipelint.model.findings import NOT_READ, Report, Undecided
from recipelint.model.places import Place

if TYPE_CHECKING:
    from recipelint.model.logs import Log


def run_check(options: Options, track: Tracker = untracked) -> tuple[Options, Report]:
    """The options with the repository's settings joined to them, and the report."""
    report = Report()
    with failures_into(report, os.curdir):
        options = with_settings(options)
        context = _with_logs(context_for(options, track, report), report)
        if options.fix or options.diff:
            from recipelint.engine.fixes.rounds import check_and_mend

            checked = check_and_mend(_check, context)
        else:
            checked, _ = _check(context)
        checked.errors += report.errors
        report = checked
    return options, merge(report)


def _check(context: Context) -> tuple[Report, Sequence[Input]]:
    report, options = Report(), context.options
    recipes: Sequence[Input] = ()
    with failures_into(report, os.curdir), targets_of(context, report) as targets:
        recipes = targets.recipes
        shelf = Shelf(context, keeps=options.has_evidence or bool(targets.built))
        at_base = lint_recipes(recipes, shelf, report, targets.earlier)
        _hold_against_evidence(targets, shelf, report)
        report.undecided += _idle_selection(targets, context)
        known = settled(report, recipes, context)
        known = without_known(known, targets.earlier, at_base, options.baseline)
        if any(finding.mend for finding in known.findings):
            from recipelint.engine.fixes.placing import with_edits

            known = with_edits(known, context)
        return known, recipes
    return report, recipes


def _idle_selection(targets: Targets, context: Context) -> list[Undecided]:
    """Rules that all need evidence have checked nothing without it."""
    options = context.options
    has_evidence = options.has_evidence or targets.built or context.stages or context.environments
    if has_evidence or not (options.select and targets.recipes):
        return []
    static = {rule for group in (*STATIC_GROUPS, comments.CHECKS) for rule in group.ids}
    if static.intersection(options.select) or NOT_READ in options.select:
        return []
    reason = "no selected rule looks at recipes alone; pass --built, --log or --source"
    return [Undecided(reason, Place(targets.recipes[0].path), NOT_READ)]


def _with_logs(context: Context, report: Report) -> Context:
    """Logs are read first, since they fill in what a recipe leaves to the build."""
    logs: list[Log] = []
    for path in dict.fromkeys(context.options.logs):
        from recipelint.readers.logs import read_log_file

        with failures_into(report, path):
            logs += read_log_file(path)
    return structs.replace(context, logs=tuple(logs))


def _hold_against_evidence(targets: Targets, shelf: Shelf, report: Report) -> None:
    """Each kind of evidence takes the recipes that it pairs with from the shelf."""
    context = shelf.context
    if built := [*targets.built, *context.options.built]:
        from recipelint.engine.built import lint_built

        with failures_into(report, built[0]):
            report.add(lint_built(built, shelf, context))
    if context.logs:
        from recipelint.engine.logs import check_given_logs

        with failures_into(report, context.logs[0].path):
            report.add(check_given_logs(shelf, context))
    if source := context.options.source:
        from recipelint.engine.source import lint_source

        with failures_into(report, source):
            report.add(lint_source(source, shelf.all(), context))
    for stage in context.stages:
        recipes = shelf.making(stage.package) if stage.package else shelf.all()
        if stage.source and recipes:
            from recipelint.engine.source import lint_source

            with failures_into(report, stage.source):
                report.add(lint_source(stage.source, recipes, context))
        if not stage.logs:
            reason = "this stage has no build log; Spack keeps one after a failure or --keep-stage"
            report.undecided.append(Undecided(reason, Place(stage.path), NOT_READ))
