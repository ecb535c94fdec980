"""Joins a repository's recipelint.toml or pyproject.toml to the options of one run."""

import glob
import os
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec import structs

from recipelint.engine.context import Options
from recipelint.engine.inputs import folders_above
from recipelint.knowledge import Knowledge
from recipelint.knowledge.tables import Table, load_table
from recipelint.model.findings import Severity
from recipelint.model.places import InputError
from recipelint.model.spelling import did_you_mean
from recipelint.readers.files import DiskFiles, join, read_text

SETTINGS_VERSION = 1
OWN_FILE = "recipelint.toml"
SHARED_FILE = "pyproject.toml"
KEYS = (
    "version",
    "select",
    "ignore",
    "per-path-ignores",
    "exclude",
    "fail-on",
    "strict",
    "show-notes",
    "baseline",
    "rules",
    "spack-repos",
    "variant-configs",
    "conventions",
    "unsafe-fixes",
)
_CONVENTIONS = {"auto": None, "conda-forge": True, "none": False}


def matches(path: str, patterns: Sequence[str]) -> bool:
    """Whether a pattern names the path or a folder above it."""
    if not patterns:
        return False
    whole = os.path.abspath(path)
    return any(fnmatchcase(whole, p) or fnmatchcase(whole, f"{p}{os.sep}*") for p in patterns)


def with_settings(options: Options) -> Options:
    """The run's own options come first; lists of things to leave out or to add are joined."""
    for name, rules in (("--select", options.select), ("--ignore", options.ignore)):
        if problem := _unknown_rule(rules):
            raise InputError(name, problem)
    table = _load(options.config) if options.config else _find(options.paths)
    if table is None:
        return options
    if (version := table.get("version", int, SETTINGS_VERSION)) != SETTINGS_VERSION:
        raise table.error("version", f"is {version}, and this recipelint reads {SETTINGS_VERSION}")
    table.allow(*KEYS)
    folder = os.path.dirname(os.path.abspath(table.path))

    def paths(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(os.path.relpath(join(folder, name)) for name in names if name)

    def pattern(text: str) -> str:
        return join(glob.escape(folder), text)

    select, fail_on = _rules(table, "select"), _severity(table, "fail-on")
    ignored = (rule for rule in _rules(table, "ignore") if rule not in options.select)
    by_path = table.table("per-path-ignores")
    baseline = next(iter(paths([table.text("baseline", "")])), None)
    return structs.replace(
        options,
        select=options.select or select,
        ignore=(*options.ignore, *ignored),
        path_ignores=tuple((pattern(key), _rules(by_path, key)) for key in by_path),
        exclude=tuple(map(pattern, table.texts("exclude"))),
        fail_on=options.fail_on or fail_on,
        strict=table.get("strict", bool, False) or options.strict,
        show_notes=table.get("show-notes", bool, False) or options.show_notes,
        unsafe_fixes=table.get("unsafe-fixes", bool, False) or options.unsafe_fixes,
        baseline=baseline if options.baseline is None else options.baseline,
        rules=(*paths(table.texts("rules")), *options.rules),
        spack_repos=(*options.spack_repos, *paths(table.texts("spack-repos"))),
        variant_configs=(*paths(table.texts("variant-configs")), *options.variant_configs),
        conventions=_conventions(table, "conventions"),
    )


def _find(paths: Sequence[str]) -> Table | None:
    """The nearest settings above the inputs, or else above the working directory."""
    inputs = os.path.commonpath([os.path.abspath(path) for path in paths or [os.curdir]])
    for start in dict.fromkeys((inputs, os.getcwd())):
        for folder in folders_above(join(start, OWN_FILE)):
            if DiskFiles().read(own := join(folder, OWN_FILE)) is not None:
                return _load(own)
            shared = join(folder, SHARED_FILE)
            # Most such files are other tools' alone, and their faults are none of our business.
            mentions_us = b"tool.recipelint" in (DiskFiles().read(shared) or b"")
            if mentions_us and (table := _load(shared)).data:
                return table
    return None


def _load(path: str) -> Table:
    if read_text(DiskFiles([path]), path) is None:
        raise InputError(path, "no such file")
    table = load_table(Path(path))
    is_shared = os.path.basename(path) == SHARED_FILE
    return table.table("tool").table("recipelint") if is_shared else table


def _unknown_rule(names: Sequence[str]) -> str | None:
    pages = Knowledge().pages if names else {}
    unknown = next((name for name in names if name not in pages), None)
    return unknown and f"names no rule: {unknown}{did_you_mean(unknown, pages)}"


def _rules(table: Table, key: str) -> tuple[str, ...]:
    if problem := _unknown_rule(table.texts(key)):
        raise table.error(key, problem)
    return table.texts(key)


def _severity(table: Table, key: str) -> Severity:
    name = table.text(key, Severity.ERROR)
    names = [severity.value for severity in Severity]
    if name not in names:
        raise table.error(key, f"must be error, warning or note{did_you_mean(name, names)}")
    return Severity(name)


def _conventions(table: Table, key: str) -> bool | None:
    name = table.text(key, "auto")
    if name not in _CONVENTIONS:
        raise table.error(
            key, f"must be auto, conda-forge or none{did_you_mean(name, _CONVENTIONS)}"
        )
    return _CONVENTIONS[name]
