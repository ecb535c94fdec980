"""What one run was asked to do, and what its steps share."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from msgspec import Struct, field

from recipelint.checks import Group, Selection
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Failure, Finding, Report, Severity
from recipelint.model.places import InputError
from recipelint.model.switches import SwitchVerdict
from recipelint.readers.files import DiskFiles, Files

if TYPE_CHECKING:
    from recipelint.model.environments import Environment, Stage
    from recipelint.model.logs import Log

T = TypeVar("T")


class Tracker(Protocol):
    """Passes results through, and may show how far the work has come."""

    def __call__(self, results: Iterator[T], total: int, label: str) -> Iterator[T]: ...


def untracked(results: Iterator[T], total: int, label: str) -> Iterator[T]:
    return results


class Options(Struct, frozen=True, dict=True):
    #: With none, the working directory is searched.
    paths: tuple[str, ...] = ()
    built: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()
    #: The last release's packages or prefixes.
    previous: tuple[str, ...] = ()
    logs: tuple[str, ...] = ()
    source: str | None = None
    variant: str | None = None
    spec: str | None = None
    #: A channel's pinning, for recipes with no `.ci_support`.
    variant_configs: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    #: Repositories that a Spack site repository builds on.
    spack_repos: tuple[str, ...] = ()
    jobs: int | None = None
    base: str | None = None
    #: Whether `paths` are files that changed, which stand for the recipes that they affect.
    changed: bool = False
    #: Empty for none, whatever the settings say.
    baseline: str | None = None
    config: str | None = None
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    #: Glob patterns over absolute paths, and for `path_ignores` the rules to drop there.
    exclude: tuple[str, ...] = ()
    path_ignores: tuple[tuple[str, tuple[str, ...]], ...] = ()
    fail_on: Severity | None = None
    strict: bool = False
    show_notes: bool = False
    fix: bool = False
    #: Work out the fixes, and write none of them.
    diff: bool = False
    unsafe_fixes: bool = False
    #: Whether conda-forge's conventions apply; None for only to its own recipes.
    conventions: bool | None = None

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.select, self.ignore)

    @property
    def named(self) -> list[str]:
        """The paths that the user points to. A file stands for its folder."""
        own = () if self.changed else self.paths
        real = map(os.path.realpath, (*own, *self.spack_repos, *self.variant_configs))
        return [path if os.path.isdir(path) else os.path.dirname(path) for path in real]

    @property
    def has_evidence(self) -> bool:
        """Whether there is something besides the recipes to hold them against."""
        return bool(self.built or self.logs or self.source)


class Context(Struct, frozen=True):
    options: Options
    knowledge: Knowledge
    files: Files = field(default_factory=DiskFiles)
    #: Work that readers share between the inputs of one run, each under a key of its own.
    shared: dict[str, object] = field(default_factory=dict)
    track: Tracker = untracked
    #: Read once for all workers, since one may be huge or come on standard input.
    logs: tuple["Log", ...] = ()
    #: What the Spack environments and stages among the paths stand for.
    environments: tuple["Environment", ...] = ()
    stages: tuple["Stage", ...] = ()
    #: With `--base`, the same run over each repository as it was.
    bases: tuple["Context", ...] = ()

    def check(self, group: Group[T], subject: T, sources: Mapping[str, str]) -> Report:
        """Run a group of checks, keeping the text of the files that they point at."""
        report = Report()
        for outcome in group.run(subject, self.knowledge, self.options.selection):
            if isinstance(outcome, SwitchVerdict):
                report.switches.append(outcome)
                continue
            if not isinstance(outcome, Finding):
                report.undecided.append(outcome)
                continue
            report.findings.append(outcome)
            for place in (outcome.at, *(related.at for related in outcome.related)):
                if place.path in sources:
                    report.sources[place.path] = sources[place.path]
        return report


@contextmanager
def failures_into(report: Report, path: str) -> Iterator[None]:
    """One input that cannot be read, or that trips a fault of ours, must not hide the others."""
    try:
        yield
    except InputError as error:
        report.errors.append(Failure(error.path, error.message))
    except OSError as error:
        report.errors.append(Failure(str(error.filename or path), error.strerror or str(error)))
    except MemoryError:
        report.errors.append(Failure(path, "ran out of memory"))
    except RecursionError:
        report.errors.append(Failure(path, "nested deeper than can be read"))
    except Exception as error:
        if os.environ.get("RECIPELINT_DEBUG"):
            raise
        fault = f"internal error, please report it: {type(error).__name__}: {error}"
        report.errors.append(Failure(path, fault))
