"""The recipes that a Spack environment or a stage uses."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

from recipelint.engine.asked import check_asked
from recipelint.engine.context import Context, failures_into
from recipelint.engine.inputs import Input, Kind
from recipelint.engine.shelf import spack_reader
from recipelint.model.answers import Answer
from recipelint.model.environments import Environment
from recipelint.model.findings import NOT_READ, Report, Undecided
from recipelint.model.places import InputError, Place
from recipelint.readers.spack.repository import Repository

_NAMES_SHOWN = 5
_REMEDY = "name the repositories with --spack-repo, or run `spack lint`"


def site_recipes(context: Context, report: Report, has_others: bool) -> Iterator[Input]:
    """`has_others` says that other paths name recipes, among which a stage finds its own."""
    files, folders = context.files, context.options.spack_repos
    repositories = [each for folder in folders for each in Repository.under(files, folder)]
    for environment in context.environments:
        with failures_into(report, environment.path):
            yield from _used_by(environment, repositories, context, report)
    with suppress(InputError):
        repositories += Repository.under(files, os.curdir)
    for stage in () if has_others or context.environments else context.stages:
        if path := _recipe(stage.package, "", repositories):
            yield Input(Kind.SPACK, path)
        else:
            reason = f"the recipe of this stage is not at hand; name it too, or {_REMEDY}"
            report.undecided.append(Undecided(reason, Place(stage.path), NOT_READ))


def _recipe(name: str, namespace: str, repositories: Sequence[Repository]) -> str | None:
    """A recipe of the same name in another repository is not the one that was concretized."""
    found = (each.recipe(name) for each in repositories if namespace in ("", each.namespace))
    return next((os.path.relpath(path) for path in found if path), None)


def _used_by(
    environment: Environment, repositories: Sequence[Repository], context: Context, report: Report
) -> Iterator[Input]:
    def undecided(reason: str, at: Place = Place(environment.path)) -> None:  # noqa: B008
        report.undecided.append(Undecided(reason, at, NOT_READ))

    index = spack_reader(context).index_of_others()
    report.add(check_asked(environment, index, repositories, context))
    report.sources |= environment.sources
    report.summary.update(environments=1)
    for gap in environment.gaps:
        undecided(*gap)
    if environment.concrete is None:
        if not (any(asked.is_root for asked in environment.asked) or environment.gaps):
            raise InputError(environment.path, "nothing to lint: it lists no specs under `specs:`")
        undecided(
            "it has no spack.lock, so the packages that it names were checked and not their "
            "dependencies; run `spack concretize`"
        )
    elif environment.unlocked:
        undecided(
            f"spack.lock was not made for what it now asks of {_some(environment.unlocked)}, "
            "whose dependencies were not checked; run `spack concretize`"
        )
    used = [(c.name, c.namespace, c.spec) for c in environment.concrete or () if not c.is_external]
    used += [(n, "", "") for n in environment.unlocked if index.has_package(n) is not Answer.NO]
    absent = set()
    for name, namespace, spec in used:
        if path := _recipe(name, namespace, repositories):
            yield Input(Kind.SPACK, path, spec)
        else:
            absent.add(name)
    if absent and not repositories:
        raise InputError(environment.path, f"none of its recipes is at hand; {_REMEDY}")
    if absent:
        undecided(f"no recipe is at hand for {_some(absent)}; {_REMEDY}")


def _some(names: Collection[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return ", ".join(sorted(names)[:_NAMES_SHOWN]) + more
