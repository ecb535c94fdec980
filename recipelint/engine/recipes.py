"""Reads one recipe and runs the checks that need nothing else."""

from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from recipelint.checks import rules_in
from recipelint.engine.context import Context, failures_into
from recipelint.engine.inputs import Input, Kind
from recipelint.model.builds import Recipe
from recipelint.model.findings import Report, Undecided
from recipelint.model.places import InputError
from recipelint.model.suppressions import MARKER
from recipelint.readers.files import Files

NOT_READ = "not-read"
#: The groups of checks that take any `Build`.
BUILD_GROUPS = ("flags", "projects")
#: Rough times, by which the work is shared among the cores.
_MILLISECONDS = {Kind.CONDA: 25.0, Kind.SPACK: 1.25}
_SPACK_BYTES_A_MILLISECOND = 600
_FEW_RECIPES = 80


def costs_of(inputs: Sequence[Input], files: Files) -> list[float]:
    costs = [_MILLISECONDS[found.kind] for found in inputs]
    # The few Spack recipes of a pull request are often the large ones.
    for index, found in enumerate(inputs if len(inputs) < _FEW_RECIPES else ()):
        if found.kind is Kind.SPACK:
            with suppress(InputError):
                costs[index] = len(files.read(found.path) or b"") / _SPACK_BYTES_A_MILLISECOND
    return costs


def preload(kind: Kind) -> None:
    """Import what a kind of recipe needs, so that forked workers need not each do it."""
    import_module(f"recipelint.readers.{kind}")
    for group in (kind, *BUILD_GROUPS):
        rules_in(group)


def read_recipe(found: Input, context: Context) -> Recipe:
    options = context.options
    if found.kind is Kind.CONDA:
        from recipelint.readers.conda import read_conda_recipe

        return read_conda_recipe(found.path, context.files, context.knowledge, options.variant)

    from recipelint.readers.spack import SpackReader

    reader = context.shared.get("spack")
    if not isinstance(reader, SpackReader):
        reader = SpackReader(context.files, context.knowledge, options.spack_repos)
        context.shared["spack"] = reader
    return reader.read(found.path, options.spec)


def lint_recipe(kind: Kind, recipe: Recipe, context: Context) -> Report:
    report = context.check(kind, recipe, recipe.sources)
    for build in recipe.builds:
        for group in BUILD_GROUPS:
            report.add(context.check(group, build, recipe.sources))
    report.undecided += [Undecided(gap.reason, gap.at, NOT_READ) for gap in recipe.gaps]
    report.summary["recipes"], report.summary["variants"] = 1, recipe.variant_count
    # A file's text is wanted for excerpts, and wherever it may hold a suppression.
    unread = {item.at.path for item in report.undecided}
    report.sources |= {p: t for p, t in recipe.sources.items() if p in unread or MARKER in t}
    names = frozenset(build.variant for build in recipe.builds) - {""}
    report.variants_read = dict.fromkeys((finding.at.path for finding in report.findings), names)
    return report


def read_and_lint(found: Input, context: Context) -> Report:
    report = Report()
    with failures_into(report, found.path):
        return lint_recipe(found.kind, read_recipe(found, context), context)
    return report
