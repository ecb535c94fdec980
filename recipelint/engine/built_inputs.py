"""Reads built files into packages, on all cores."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from recipelint.engine.carried import with_recipe
from recipelint.engine.context import Context, failures_into
from recipelint.engine.parallel import map_in_order
from recipelint.model.binaries import Entry
from recipelint.model.findings import Report
from recipelint.model.packages import Package
from recipelint.model.places import InputError
from recipelint.readers.built.entries import read_from_disk
from recipelint.readers.built.folders import DiskEntries, Unread, read_folder, read_loose_files
from recipelint.readers.built.sources import Form, Source, find_sources

#: Rough times, by which the work is shared among the cores.
_FILE_MILLISECONDS = 0.5
_ARCHIVE_BYTES_A_MILLISECOND = 15_000


def read_packages(
    paths: Sequence[str], context: Context, report: Report, with_records: bool = False
) -> list[Package]:
    """Files in folders are listed, and left to be read when something asks for them.

    `with_records` also reads the logs and recipes that packages carry.
    """
    marks = context.knowledge.libraries.marks
    sources: dict[str, Source] = {}
    for path in paths:
        with failures_into(report, path):
            for source in find_sources(path):
                # A view leads into a store that may be given too.
                key = os.path.realpath(source.path) if source.form is Form.FOLDER else source.path
                sources[key] = source if source.view or key not in sources else sources[key]
    by_form = {form: [s for s in sources.values() if s.form is form] for form in Form}

    packages = read_loose_files((source.path for source in by_form[Form.FILE]), marks)
    for source in by_form[Form.FOLDER]:
        with failures_into(report, source.path):
            packages += read_folder(source, marks, with_records)
    archives = [source.path for source in by_form[Form.ARCHIVE]]
    for found, failures in _read_archives(archives, context, with_records):
        packages += found
        report.add(failures)
    return packages


def packages_by_path(
    paths: Sequence[str], context: Context, report: Report
) -> dict[str, list[Package]]:
    """With their records, and only for the paths that could be read. Archives are read at once."""
    archives = [path for path in dict.fromkeys(paths) if _is_one_archive(path)]
    found: dict[str, list[Package]] = {}
    read = dict(zip(archives, _read_archives(archives, context, True), strict=True))
    for path in dict.fromkeys(paths):
        packages, failures = read.get(path) or (None, Report())
        if packages is None:
            packages = read_packages([path], context, failures, with_records=True)
        report.add(failures)
        if packages or not failures.errors:
            found[path] = packages
    return found


def _is_one_archive(path: str) -> bool:
    with suppress(InputError, OSError):
        return os.path.isfile(path) and [s.form for s in find_sources(path)] == [Form.ARCHIVE]
    return False


def _read_archives(
    paths: Sequence[str], context: Context, with_records: bool
) -> Iterator[tuple[list[Package], Report]]:
    costs = [os.path.getsize(path) / _ARCHIVE_BYTES_A_MILLISECOND for path in paths]
    return map_in_order(partial(_read_archive, with_records), paths, context, "packages", costs)


def read_files(packages: Sequence[Package], context: Context, with_marks: set[Package]) -> None:
    """Read all the packages' files now. Searching them for strings is the slower part."""
    pending = [
        (entries, unread)
        for package in packages
        if isinstance(entries := package.tree.entries, DiskEntries)
        for unread in entries.unread(package.files, package in with_marks)
    ]
    files = [unread for _, unread in pending]
    results = map_in_order(_read_file, files, context, "files", [_FILE_MILLISECONDS] * len(files))
    for entry, (entries, (_, path, _)) in zip(results, pending, strict=True):
        entries.fill(path, entry)


def _read_file(unread: Unread, context: Context) -> Entry:
    return read_from_disk(*unread)


def _read_archive(with_records: bool, path: str, context: Context) -> tuple[list[Package], Report]:
    from recipelint.readers.built.archives import read_archive

    report = Report()
    with failures_into(report, path):
        package = read_archive(path, context.knowledge.libraries.marks, with_records)
        return [with_recipe(package, context) if with_records else package], report
    return [], report
