"""Chooses what a run reads: all that its paths stand for, or only what a change can affect."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct, field, structs

from recipelint.engine.borrowers import borrowers
from recipelint.engine.changes import (
    affected_by,
    may_source,
    not_checked_out,
    pinned_by,
    unread_submodules,
)
from recipelint.engine.context import Context, Options, failures_into
from recipelint.engine.inputs import (
    BASE_CLASS_FOLDER,
    SPACK_RECIPE,
    VARIANT_FOLDER,
    Input,
    Kind,
    existing,
    find_inputs,
    is_base_class,
    is_reached,
    owners,
    search,
)
from recipelint.engine.settings import matches
from recipelint.model.findings import Failure, Report
from recipelint.model.places import InputError
from recipelint.readers.files import join

if TYPE_CHECKING:
    from recipelint.readers.git import GitFiles


class Earlier(Struct):
    """The base side of one repository."""

    context: Context
    recipes: set[Input] = field(default_factory=set)


class Targets(Struct):
    recipes: list[Input]
    built: list[str]
    earlier: list[Earlier]


@contextmanager
def targets_of(context: Context, report: Report) -> Iterator[Targets]:
    """A path that cannot be used goes to the report's errors, and the others are still read."""
    options = context.options
    with ExitStack() as stack:
        bases = _Bases(context, stack, report)
        inputs: set[Input] = set()
        if options.changed:
            with failures_into(report, os.curdir):
                inputs = _touched([os.path.relpath(path) for path in options.paths], context)
        has_sites = bool(context.environments or context.stages)
        for path in () if options.changed else options.paths or (os.curdir,) * (not has_sites):
            with failures_into(report, path):
                inputs.update(bases.changed_in(path) if options.base else _all_in(path, context))
        if has_sites:
            from recipelint.engine.environments import site_recipes

            inputs.update(site_recipes(context, report, has_others=bool(inputs)))

        def kept(found: Iterable[Input]) -> list[Input]:
            return sorted(each for each in found if not matches(each.path, options.exclude))

        wanted = kept(inputs)
        if inputs and not wanted:
            report.summary["excluded"] = len(inputs)
        if wanted and not (options.base or options.changed):
            report.errors += _idle_options(wanted, options)
        yield Targets(
            [found for found in wanted if found.kind is not Kind.BUILT],
            [found.path for found in wanted if found.kind is Kind.BUILT],
            [structs.replace(side, recipes=set(kept(side.recipes))) for side in bases.sides],
        )


def _idle_options(inputs: list[Input], options: Options) -> Iterator[Failure]:
    """An option that does nothing would let a run pass for more than it was."""
    kinds = {found.kind for found in inputs} | ({Kind.BUILT} if options.built else set())
    if options.variant and kinds == {Kind.SPACK}:
        yield Failure("--variant", "is for conda recipes; for Spack, use --spec")
    if options.spec and kinds == {Kind.CONDA}:
        yield Failure("--spec", "is for Spack recipes; for conda, use --variant")
    if options.variant_configs and kinds == {Kind.SPACK}:
        yield Failure("--variant-config", "is for conda recipes")
    yield from (
        Failure(p, "no such file") for p in options.variant_configs if not os.path.isfile(p)
    )
    if options.previous and Kind.BUILT not in kinds:
        yield Failure("--previous", "is compared with built files; name those with --built")
    if options.prefixes and Kind.BUILT not in kinds:
        yield Failure("--prefix", "holds the dependencies of built files; name those with --built")


def _all_in(path: str, context: Context) -> Iterable[Input]:
    options = context.options
    given = [*options.built, *options.prefixes, *options.previous, *filter(None, [options.source])]
    if not options.paths and options.has_evidence:
        return search(path, given)
    if os.path.basename(os.path.abspath(path)) == BASE_CLASS_FOLDER:
        classes = [join(existing(path), name) for name in context.files.names(path)]
        found = list(affected_by(classes, context.files))
    elif is_base_class(path):
        found = list(affected_by([existing(path)], context.files))
    else:
        found = find_inputs(path, [*given, *options.spack_repos] if os.path.isdir(path) else ())
    if not found:
        raise InputError(path, "nothing to lint: no recipe uses this")
    return found


def _touched(paths: list[str], context: Context) -> set[Input]:
    found = _with_users(affected_by(paths, context.files), paths, os.curdir, [context])
    return {each for each in found if each.path[:2] == ".." or is_reached(each.path, os.curdir)}


def _with_users(own: set[Input], paths: list[str], root: str, sides: list[Context]) -> set[Input]:
    """With the conda recipes that use one of the files from outside their folders."""
    context = sides[0]
    found = own | may_source(paths, root, context.files)
    found |= pinned_by(paths, context.options.variant_configs, root)
    # No conda recipe reads these, and a Spack repository is slow to list.
    others = [p for p in paths if os.path.basename(p) != SPACK_RECIPE and not is_base_class(p)]
    return found | borrowers(others, root, found, sides)


class _Side(NamedTuple):
    files: GitFiles
    earlier: Earlier
    #: Today's recipes that the changed files belong to, and their heirs.
    affected: set[Input]


class _Bases:
    """The base side of each repository that the paths lie in."""

    def __init__(self, context: Context, stack: ExitStack, report: Report) -> None:
        self._context, self._stack, self._report = context, stack, report
        self._by_top: dict[str, _Side] = {}

    @property
    def sides(self) -> list[Earlier]:
        return [side.earlier for side in self._by_top.values()]

    def changed_in(self, given: str) -> set[Input]:
        context = self._context
        path = os.path.relpath(os.path.realpath(existing(given)))
        is_searchable = os.path.isdir(path) and os.path.basename(path) not in (
            VARIANT_FOLDER,
            BASE_CLASS_FOLDER,
        )
        # Listing a large repository would take longer than linting what changed in it.
        has_recipes = is_searchable and next(search(path), None) is not None
        listed = set() if has_recipes else set(_all_in(path, context))
        if any(found.kind is Kind.BUILT for found in listed):
            return listed

        def in_scope(found: set[Input]) -> set[Input]:
            if not has_recipes:
                return found & listed
            inside = (each for each in found if context.files.is_inside(each.path, path))
            return {each for each in inside if is_reached(each.path, path)}

        files, earlier, affected = self._side_of(path)
        changed = [os.path.relpath(each) for each in files.changed]
        root = path if has_recipes else os.curdir
        now = _with_users(affected, changed, root, [context, earlier.context])
        if context.options.has_evidence and not in_scope(now):
            # What was built is held against its recipe, whether or not that has changed.
            now = set(_all_in(path, context))
        now = in_scope(now)
        self._report.undecided += not_checked_out(files, now, path)
        self._report.undecided += unread_submodules(files, path, context.options.exclude)
        gone = (each for each in changed if not os.path.lexists(each))
        earlier.recipes |= {found for found in now if files.is_file(found.path)}
        earlier.recipes |= in_scope({found for each in gone for found in owners(each, files)})
        return now

    def _side_of(self, path: str) -> _Side:
        from recipelint.readers.git import Changes, GitFiles, Repository

        context = self._context
        repository = Repository(path)
        if repository.top not in self._by_top:
            changed: Changes = {}
            affected: set[Input] = set()
            for some in repository.changes_since(repository.merge_base(context.options.base or "")):
                changed |= some
                affected |= affected_by([os.path.relpath(each) for each in some], context.files)
            # A pinning that was fetched for the run is no change, and serves both sides.
            pinning = context.options.variant_configs
            for each in map(os.path.realpath, pinning):
                if changed.get(each, True) is None and not repository.is_tracked(each):
                    del changed[each]
            files = self._stack.enter_context(closing(GitFiles(repository, changed, context.files)))
            # The variants may have had other names then, and a log tells only of today's recipe.
            pinning = tuple(filter(files.is_file, pinning))
            options = structs.replace(context.options, variant=None, variant_configs=pinning)
            earlier = Earlier(
                structs.replace(context, options=options, files=files, shared={}, logs=())
            )
            self._by_top[repository.top] = _Side(files, earlier, affected)
        return self._by_top[repository.top]
