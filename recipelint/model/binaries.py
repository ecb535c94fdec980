"""What the dynamic loader sees of one ELF file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from recipelint.model.places import Place

_OPENERS = frozenset({"dlopen", "dlmopen", "lt_dlopen", "lt_dlopenext", "g_module_open"})


class Target(NamedTuple):
    """The loader passes over a library whose target differs from the program's."""

    bits: int
    little_endian: bool
    machine: str


class VersionNeed(NamedTuple):
    """A symbol version, and the library that defined it at link time."""

    library: str
    version: str


UNVERSIONED = VersionNeed("", "")


class Names(str):
    """Symbol names joined by NUL: a tenth of the memory of a set, and quick to pickle."""

    __slots__ = ()

    def each(self) -> list[str]:
        return self.split("\0") if self else []


class ExportGroup(NamedTuple):
    """Symbols of one version, or of none. `default` ones also serve unversioned references."""

    version: str
    default: bool
    names: Names


@dataclass(frozen=True, slots=True, eq=False)
class Binary:
    """A dynamically linked program or shared library."""

    #: Below the root of its input.
    path: str
    at: Place
    target: Target
    is_program: bool = False
    soname: str = ""
    needed: tuple[str, ...] = ()
    #: DT_RPATH, which the libraries it loads inherit. Empty if there is a DT_RUNPATH.
    rpath: tuple[str, ...] = ()
    runpath: tuple[str, ...] | None = None
    #: The symbols that it cannot load without. Every version that it needs is a key.
    imports: Mapping[VersionNeed, Names] = field(default_factory=dict)
    weak_imports: Names = field(default_factory=Names)
    exports: tuple[ExportGroup, ...] = ()
    versions: frozenset[str] = frozenset()
    executable_stack: bool = False
    #: The fat binaries' contents, such as `sm_90a` and `compute_80`; None if they cannot be read.
    gpu_code: frozenset[str] | None = frozenset()
    #: Which of the tell-tale strings in `rules/libraries/` it holds.
    marks: frozenset[str] = frozenset()
    #: Equal for hard links to one file.
    identity: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def search_path(self) -> tuple[str, ...]:
        return self.rpath if self.runpath is None else self.runpath

    @property
    def opens_plugins(self) -> bool:
        return not _OPENERS.isdisjoint(self.imported())

    def imported(self) -> Iterator[str]:
        return (name for names in self.imports.values() for name in names.each())

    def exported(self) -> Iterator[str]:
        return (name for group in self.exports for name in group.names.each())


class StaticLibrary(NamedTuple):
    marks: frozenset[str]


class Corrupt(NamedTuple):
    """A file that starts as ELF does and cannot be read."""

    reason: str


class Link(NamedTuple):
    target: str


class Other(StrEnum):
    """A file with nothing in it for the loader."""

    DATA = "data"
    #: A static program, an object file, debugging data or code for a device.
    INERT = "inert"
    #: Mach-O or PE.
    FOREIGN = "foreign"


Entry = Binary | StaticLibrary | Corrupt | Link | Other


def library_stem(name: str) -> str:
    """`libfoo` for `/lib/libfoo.so.1` and for `libfoo.a`."""
    return name.rpartition("/")[2].partition(".so")[0].removesuffix(".a")
