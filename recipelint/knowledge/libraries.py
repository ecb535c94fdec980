"""What `rules/libraries/` knows of libraries that need not be at hand to be reasoned about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from fnmatch import translate
from functools import cached_property

from msgspec import Struct, field

from recipelint.knowledge.tables import Table
from recipelint.model.binaries import is_anchored, library_stem
from recipelint.model.chain import Feature as Feature
from recipelint.model.spelling import did_you_mean

_NOTHING = "(?!)"


class Supplier(StrEnum):
    LIBC = "libc"
    #: Only a node with the device has it.
    DRIVER = "driver"
    #: The operating system, for packages of either ecosystem.
    SYSTEM = "system"
    #: The compiler. conda packages it; elsewhere the system has it.
    TOOLCHAIN = "toolchain"
    PACKAGE = "package"


class Library(Struct, frozen=True, eq=False, dict=True):
    """One library under its several names, or a family. The keys are described in docs/built.md."""

    names: tuple[str, ...]
    supplier: Supplier
    feature: Feature | None
    symbols: re.Pattern[str] | None
    listed: str
    loads: tuple[str, ...]
    packages: tuple[str, ...]
    soname: str
    stubs: str
    runtime: str
    versioned_with_feature: bool
    layered: bool

    @property
    def link_flag(self) -> str:
        return link_flag(self.names[0])

    @property
    def is_for_gpu(self) -> bool:
        return self.feature is not None and self.feature.gpu

    @cached_property
    def _listed(self) -> frozenset[str]:
        return frozenset(self.listed.split())

    def matches(self, symbol: str) -> bool:
        """Whether the name is one of its kind, be it of a release newer than the list."""
        return symbol in self._listed or bool(self.symbols and self.symbols.fullmatch(symbol))

    def defines(self, symbol: str) -> bool:
        return symbol in self._listed if self.listed else self.matches(symbol)

    @property
    def is_described(self) -> bool:
        """Whether all that it defines is known."""
        return bool(self.listed or self.symbols)


class Host(Struct, frozen=True):
    """A program that serves its plugins these symbols, or any if they are not given.

    `entry` is a symbol by which its plugins are known.
    """

    symbols: re.Pattern[str] | None
    entry: re.Pattern[str]


class Paths(Struct, frozen=True):
    """Patterns, each to be searched for in a path."""

    passed_over: re.Pattern[str]
    public: re.Pattern[str]
    system: re.Pattern[str]
    stubs: re.Pattern[str]
    build_tree: re.Pattern[str]
    placeholder: re.Pattern[str]

    def is_of_the_build(self, needed: str) -> bool:
        """Whether a library is asked for by a path that worked only where it was linked."""
        folder, slash, _ = needed.rpartition("/")
        is_fixed = bool(slash) and not is_anchored(needed)
        return is_fixed and (needed[0] != "/" or bool(self.build_tree.search(folder)))


class LibcVersions(Struct, frozen=True):
    """`packages` state the oldest C library; `aliases` are versions with no number in them."""

    title: str
    prefix: str
    packages: tuple[str, ...]
    version_key: str
    aliases: Mapping[str, str]


class Libraries(Struct, frozen=True, dict=True):
    libraries: tuple[Library, ...]
    features: tuple[Feature, ...]
    hosts: tuple[Host, ...]
    paths: Paths
    libc: LibcVersions
    _by_symbol: dict[str, Library | None] = field(default_factory=dict)
    _definers: dict[str, Library | None] = field(default_factory=dict)
    _by_file: dict[str, Library | None] = field(default_factory=dict)
    _from_hosts: dict[str, bool] = field(default_factory=dict)

    @classmethod
    def load(cls, files: Sequence[Table], known: Iterable[Feature]) -> Libraries:
        for file in files:
            file.allow("library", "feature", "host", "paths", "libc", "defines")
        features = {feature.name: feature for feature in known}
        lists = [file.table("defines") for file in files]
        listed = {name: table.text(name) for table in lists for name in table}
        return cls(
            tuple(_library(t, features, listed) for f in files for t in f.tables("library")),
            tuple(features.values()),
            tuple(_host(table) for file in files for table in file.tables("host")),
            _paths(_last(files, "paths")),
            _libc(_last(files, "libc")),
        )

    @cached_property
    def _names(self) -> list[tuple[re.Pattern[str], Library]]:
        """The last entry for a name wins, so that a user's file can correct ours."""
        return [
            (re.compile("|".join(map(translate, library.names))), library)
            for library in reversed(self.libraries)
        ]

    def named(self, file_name: str) -> Library | None:
        """By a NEEDED entry or a file's name, with or without its version: `libcuda`."""
        if file_name not in self._by_file:
            stem = library_stem(file_name)
            found = (library for names, library in self._names if names.match(stem))
            self._by_file[file_name] = next(found, None)
        return self._by_file[file_name]

    def is_from_a_host(self, symbol: str) -> bool:
        """Whether a known program, such as an interpreter, serves it to what it loads."""
        if symbol not in self._from_hosts:
            served = (host.symbols.fullmatch(symbol) for host in self.hosts if host.symbols)
            self._from_hosts[symbol] = any(served)
        return self._from_hosts[symbol]

    def defining(self, symbol: str) -> Library | None:
        if symbol not in self._definers:
            found = (library for library in self.libraries if library.defines(symbol))
            self._definers[symbol] = next(found, None)
        return self._definers[symbol]

    def matching(self, symbol: str) -> Library | None:
        if symbol not in self._by_symbol:
            found = next((library for library in self.libraries if library.matches(symbol)), None)
            self._by_symbol[symbol] = found and (self.defining(symbol) or found)
        return self._by_symbol[symbol]

    def of(self, feature: Feature) -> list[Library]:
        return [library for library in self.libraries if library.feature is feature]

    @cached_property
    def marks(self) -> tuple[str, ...]:
        return tuple(mark for feature in self.features for mark in feature.marks)

    @cached_property
    def described_packages(self) -> frozenset[str]:
        """Packages known to bring only libraries that name them."""
        named = (name for library in self.libraries for name in library.packages)
        return frozenset(named).union(*(feature.metapackages for feature in self.features))


def link_flag(file_name: str) -> str:
    stem = library_stem(file_name)
    return f"-l{stem[3:]}" if stem.startswith("lib") else f"-l:{file_name}"


def _last(files: Sequence[Table], key: str) -> Table:
    return next((file for file in reversed(files) if key in file), files[-1]).table(key)


def _choice(table: Table, key: str, allowed: Iterable[str], default: str) -> str:
    value = table.text(key, default)
    if value != default and value not in allowed:
        raise table.error(key, f"has the unknown value {value}{did_you_mean(value, allowed)}")
    return value


def _library(table: Table, features: Mapping[str, Feature], listed: Mapping[str, str]) -> Library:
    table.allow(*Library.__annotations__.keys() - {"listed"})
    names = table.texts("names")
    if not names:
        raise table.error("names", "is missing")
    return Library(
        names=names,
        supplier=Supplier(_choice(table, "supplier", list(Supplier), Supplier.PACKAGE)),
        feature=features.get(_choice(table, "feature", features, "")),
        symbols=table.pattern("symbols") if "symbols" in table else None,
        listed=listed.get(names[0], ""),
        loads=table.texts("loads"),
        packages=table.texts("packages"),
        soname=table.text("soname", ""),
        stubs=table.text("stubs", ""),
        runtime=table.text("runtime", ""),
        versioned_with_feature=table.get("versioned_with_feature", bool, False),
        layered=table.get("layered", bool, False),
    )


def _host(table: Table) -> Host:
    table.allow(*Host.__annotations__)
    symbols = table.pattern("symbols") if "symbols" in table else None
    return Host(symbols, table.pattern("entry", _NOTHING))


def _paths(table: Table) -> Paths:
    table.allow(*Paths.__annotations__)
    return Paths(*map(table.pattern, Paths.__annotations__))


def _libc(table: Table) -> LibcVersions:
    table.allow(*LibcVersions.__annotations__)
    aliases = table.table("aliases")
    return LibcVersions(
        title=table.text("title"),
        prefix=table.text("prefix"),
        packages=table.texts("packages"),
        version_key=table.text("version_key"),
        aliases={name: aliases.text(name) for name in aliases},
    )
