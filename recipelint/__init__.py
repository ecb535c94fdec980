"""A linter for Spack and conda build recipes. The names in `__all__` are its Python API."""

import os
from collections.abc import Iterable

from recipelint.model.edits import Edit
from recipelint.model.findings import Failure, Finding, Related, Report, Severity, Undecided
from recipelint.model.places import Place

__version__ = "0.1.0"
__all__ = [
    "Edit",
    "Failure",
    "Finding",
    "Place",
    "Related",
    "Report",
    "Severity",
    "Undecided",
    "check",
]

_Path = str | os.PathLike[str]
_Paths = _Path | Iterable[_Path]


def check(
    paths: _Paths = (),
    *,
    built: _Paths = (),
    prefixes: _Paths = (),
    previous: _Paths = (),
    logs: _Paths = (),
    source: _Path | None = None,
    variant: str | None = None,
    variant_configs: _Paths = (),
    spec: str | None = None,
    base: str | None = None,
    baseline: _Path | None = None,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
    rules: _Paths = (),
    spack_repos: _Paths = (),
    config: _Path | None = None,
    jobs: int | None = 1,
    fix: bool = False,
    diff: bool = False,
    unsafe_fixes: bool = False,
) -> Report:
    """What `recipelint check` would report, notes included. It prints nothing.

    Bad input raises nothing, and is listed in the report's `errors`. `jobs=None` uses all cores.
    With `fix` or `diff` it is the report on the mended recipes, which are in its `rewritten`.
    """
    from recipelint.engine.context import Options
    from recipelint.engine.run import run_check

    options = Options(
        paths=_several(paths),
        built=_several(built),
        prefixes=_several(prefixes),
        previous=_several(previous),
        logs=_several(logs),
        source=_one(source),
        variant=variant,
        variant_configs=_several(variant_configs),
        spec=spec,
        base=base,
        baseline=_one(baseline),
        select=_several(select),
        ignore=_several(ignore),
        rules=_several(rules),
        spack_repos=_several(spack_repos),
        config=_one(config),
        jobs=jobs,
        fix=fix and not diff,
        diff=diff,
        unsafe_fixes=unsafe_fixes,
    )
    return run_check(options)[1]


def _several(given: _Paths) -> tuple[str, ...]:
    paths = [given] if isinstance(given, str | os.PathLike) else given
    return tuple(os.fspath(path) for path in paths)


def _one(given: _Path | None) -> str | None:
    return None if given is None else os.fspath(given)
