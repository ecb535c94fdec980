"""What `rules/systems/` knows of Linux, macOS, Windows and wheels. Each file loads on first use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from recipelint.knowledge.tables import Table, load_table
from recipelint.model.constraints import Numbers, numbers


class LibcPart(Struct, frozen=True):
    name: str
    merged_in: Numbers
    symbols: re.Pattern[str]
    is_in_hosts: bool


class Linux(Struct, frozen=True):
    subfolders: re.Pattern[str]
    interpreter_folders: re.Pattern[str]
    lib: tuple[str, ...]
    platform: tuple[str, ...]
    pages: Mapping[str, list[int]]
    loading_no_part: re.Pattern[str]
    parts: tuple[LibcPart, ...]

    def page_sizes(self, machine: str) -> list[int]:
        return self.pages.get(machine) or self.pages.get("other") or [4096]


class MacOS(Struct, frozen=True):
    folders: re.Pattern[str]
    libraries: re.Pattern[str]
    version_packages: tuple[str, ...]
    version_keys: tuple[str, ...]
    first_versions: Mapping[str, str]

    def owns(self, path: str) -> bool:
        found = self.folders.match(path)
        return found is not None and path[found.end() :][:1] in ("", "/")


class Windows(Struct, frozen=True):
    path: tuple[str, ...]
    api_sets: re.Pattern[str]
    drivers: re.Pattern[str]
    runtime: re.Pattern[str]
    debug_runtime: re.Pattern[str]
    added_at_run_time: re.Pattern[str]
    libraries: frozenset[str]


class Wheels(Struct, frozen=True):
    #: By the kind of tag, the libraries that it allows, and the name of its C library.
    allowed: Mapping[str, frozenset[str]]
    c_libraries: Mapping[str, re.Pattern[str]]
    interpreter: re.Pattern[str]
    vendored: re.Pattern[str]
    newest: Mapping[Numbers, Mapping[str, str]]

    def newest_for(self, glibc: Numbers) -> Mapping[str, str]:
        return next((self.newest[each] for each in sorted(self.newest) if each >= glibc), {})


class Passing(Struct, frozen=True):
    """A kind of path that is gone once the build is over."""

    what: str
    path: re.Pattern[str]
    #: Whether files name it only to say where they came from, as often as not.
    is_source: bool


class Contents(Struct, frozen=True):
    programs: re.Pattern[str]
    shared: re.Pattern[str]
    names_a_machine: re.Pattern[str]
    installers: re.Pattern[str]
    records: re.Pattern[str]
    passing: tuple[Passing, ...]
    oldest_gpus: Mapping[str, Mapping[int, int]]


def _libc_part(table: Table) -> LibcPart:
    table.allow(*LibcPart.__struct_fields__)
    return LibcPart(
        table.text("name"),
        numbers(table.text("merged_in")),
        table.pattern("symbols"),
        table.get("is_in_hosts", bool, False),
    )


class Systems:
    def __init__(self, files: Iterable[Path]) -> None:
        self._files = {path.stem: path for path in files}

    def _load(self, name: str) -> Table:
        return load_table(self._files[name])

    @cached_property
    def linux(self) -> Linux:
        table = self._load("linux").allow(*Linux.__struct_fields__)
        pages = table.table("pages")
        return Linux(
            table.pattern("subfolders"),
            table.pattern("interpreter_folders"),
            table.texts("lib"),
            table.texts("platform"),
            {machine: _sizes(pages, machine) for machine in pages},
            table.pattern("loading_no_part"),
            tuple(map(_libc_part, table.tables("parts"))),
        )

    @cached_property
    def macos(self) -> MacOS:
        table = self._load("macos").allow(*MacOS.__struct_fields__)
        return MacOS(
            table.pattern("folders"),
            table.pattern("libraries"),
            table.texts("version_packages"),
            table.texts("version_keys"),
            _texts(table.table("first_versions")),
        )

    @cached_property
    def windows(self) -> Windows:
        table = self._load("windows").allow(*Windows.__struct_fields__)
        return Windows(
            table.texts("path"),
            table.pattern("api_sets"),
            table.pattern("drivers"),
            table.pattern("runtime"),
            table.pattern("debug_runtime"),
            table.pattern("added_at_run_time"),
            frozenset(table.text("libraries").split()),
        )

    @cached_property
    def wheels(self) -> Wheels:
        table = self._load("wheels")
        kinds, names, newest = map(table.table, ("c_libraries", "names", "newest"))
        table.allow(*kinds, "c_libraries", "names", "newest")
        return Wheels(
            {kind: frozenset(table.texts(kind)) for kind in kinds},
            {kind: kinds.pattern(kind) for kind in kinds},
            names.pattern("interpreter"),
            names.pattern("vendored"),
            {numbers(glibc): _texts(newest.table(glibc)) for glibc in newest},
        )

    @cached_property
    def contents(self) -> Contents:
        table = self._load("contents").allow(*Contents.__struct_fields__)
        kinds = (kind.allow(*Passing.__struct_fields__) for kind in table.tables("passing"))
        gpus = table.table("oldest_gpus")
        return Contents(
            table.pattern("programs"),
            table.pattern("shared"),
            table.pattern("names_a_machine"),
            table.pattern("installers"),
            table.pattern("records"),
            tuple(
                Passing(kind.text("what"), kind.pattern("path"), kind.get("is_source", bool, False))
                for kind in kinds
            ),
            {name: _by_version(gpus.table(name)) for name in gpus},
        )


def _by_version(table: Table) -> dict[int, int]:
    return {int(key): table.get(key, int) for key in table if key.isdecimal()}


def _texts(table: Table) -> dict[str, str]:
    return {key: table.text(key) for key in table}


def _sizes(table: Table, key: str) -> list[int]:
    sizes = table.get(key, list)
    if not all(isinstance(size, int) for size in sizes):
        raise table.error(key, "must be a list of whole numbers")
    return sizes
