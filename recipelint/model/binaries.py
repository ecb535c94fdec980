"""A program or shared library, whatever its format: what it needs, defines, uses and searches."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from enum import StrEnum

from msgspec import Struct, field, structs

from recipelint.model.places import Place

_OPENERS = frozenset({
    "dlopen", "dlmopen", "lt_dlopen", "lt_dlopenext", "g_module_open",
    "LoadLibraryA", "LoadLibraryW", "LoadLibraryExA", "LoadLibraryExW",
})  # fmt: skip
_SUFFIX = re.compile(r"(\.\d+)*\.dylib$|\.(?i:dll|pyd|lib)$|\.a$|\.so.*")
# What follows a library's name on one system or another: `-1.0-0`, `64_12`, a wheel's `-040039e1`.
_RELEASE = re.compile(r"(?:64_\d{1,4}|[-_.]\d{1,8}|-[0-9a-f]{8,32}|[-_]x64){1,6}$")


class Format(StrEnum):
    ELF = "ELF"
    MACHO = "Mach-O"
    PE = "PE"


class Target(Struct, frozen=True):
    """The loader passes over a library whose target differs from the program's."""

    bits: int
    little_endian: bool
    #: As ELF names it, in every format: `x86_64`, `aarch64`.
    machine: str
    format: Format = Format.ELF


class Need(Struct, frozen=True):
    """The library that defined some symbols at link time, and their version.

    ELF records the library only along with a version. Mach-O and PE record it with none.
    """

    library: str
    version: str = ""


#: For symbols that any loaded library may define.
ANYWHERE = Need("")
#: For those that a Mach-O plugin takes from the program that opens it.
HOST = Need("the program")


class Names(str):
    """Symbol names joined by NUL: a tenth of the memory of a set, and quick to pickle.

    They are spelt as in C, so without Mach-O's leading underscore. A PE ordinal is `#12`.
    """

    __slots__ = ()

    @classmethod
    def of(cls, names: list[str]) -> Names:
        return cls("\0".join(names))

    def each(self) -> list[str]:
        return self.split("\0") if self else []

    def has(self, name: str) -> bool:
        return name in self and f"\0{name}\0" in f"\0{self}\0"


class ExportGroup(Struct, frozen=True):
    """Symbols of one version, or of none. `default` ones also serve unversioned references."""

    version: str
    default: bool
    names: Names
    #: Inline functions and templates, of which each user has its own copy.
    weak: bool = False


class Paging(Struct, frozen=True):
    """How well an ELF file's segments lie in it for being mapped into memory."""

    #: The largest page size with which every segment's address and offset agree.
    largest_page: int = 1 << 30
    #: Whether they also agree to the alignment that each segment states.
    is_as_stated: bool = True


class Binary(Struct, frozen=True, eq=False):
    """A dynamically linked program or shared library."""

    #: Below the root of its input.
    path: str
    at: Place
    target: Target
    is_program: bool = False
    #: The name that those who link it will ask for: a SONAME, an install name or a DLL's name.
    soname: str = ""
    #: PT_INTERP: the loader that the kernel starts for it.
    interpreter: str = ""

    #: The libraries that it links, as it spells them: `libz.so.1`, `@rpath/libz.1.dylib`.
    #: A DLL's name is always in lower case.
    needed: tuple[str, ...] = ()
    #: Those of them that it starts without: weak, delay-loaded and auxiliary ones.
    optional: frozenset[str] = frozenset()
    #: Those of them whose symbols it offers as its own.
    reexported: frozenset[str] = frozenset()
    #: Other libraries' names among its strings, as for `dlopen`. None if it was not searched.
    mentioned: frozenset[str] | None = None

    #: DT_RPATH or LC_RPATH, which the libraries it loads inherit. Empty if there is a DT_RUNPATH.
    rpath: tuple[str, ...] = ()
    runpath: tuple[str, ...] | None = None

    #: The symbols that it cannot load without. Every version that it needs is a key.
    imports: Mapping[Need, Names] = field(default_factory=dict)
    weak_imports: Names = field(default_factory=Names)
    exports: tuple[ExportGroup, ...] = ()
    #: What it defines and may not export. None if it is stripped, or they were not read.
    private: Names | None = None
    versions: frozenset[str] = frozenset()
    #: The exports that another library serves, with that library and its name for them.
    forwarded: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    #: The numbers by which a DLL's exports may also be imported.
    ordinals: range = range(0)
    #: Whether the linker recorded the library of each symbol that it found.
    two_level: bool = False

    #: The oldest macOS that it runs on, such as `11.0`.
    min_os: str = ""
    paging: Paging = field(default_factory=Paging)
    #: A universal file's code for further machines.
    slices: tuple[Binary, ...] = ()
    executable_stack: bool = False
    #: The fat binaries' contents, such as `sm_90a` and `compute_80`; None if they cannot be read.
    gpu_code: frozenset[str] | None = frozenset()
    #: Which of the tell-tale strings in `rules/libraries/` it holds.
    marks: frozenset[str] = frozenset()
    #: Equal for hard links to one file.
    identity: str = ""

    @property
    def name(self) -> str:
        return file_name(self.path)

    @property
    def format(self) -> Format:
        return self.target.format

    @property
    def search_path(self) -> tuple[str, ...]:
        return self.rpath if self.runpath is None else self.runpath

    @property
    def opens_plugins(self) -> bool:
        return any(names.has(name) for names in self.imports.values() for name in _OPENERS)

    def for_target(self, target: Target) -> Binary | None:
        return next((each for each in (self, *self.slices) if each.target == target), None)

    def moved(self, path: str, at: Place, identity: str) -> Binary:
        slices = tuple(each.moved(path, at, identity) for each in self.slices)
        return structs.replace(self, path=path, at=at, identity=identity, slices=slices)

    def imported(self) -> Iterator[str]:
        return (name for names in self.imports.values() for name in names.each())

    def used(self) -> Iterator[str]:
        """Also the symbols that it can do without."""
        yield from self.imported()
        yield from self.weak_imports.each()

    def exported(self) -> Iterator[str]:
        return (name for group in self.exports for name in group.names.each())

    def defines(self, symbol: str) -> bool:
        return any(group.names.has(symbol) for group in self.exports)


class StaticLibrary(Struct, frozen=True):
    marks: frozenset[str]
    #: The symbols that its index lists; None if it has none, or was not searched.
    names: Names | None = None
    #: That of its first object.
    target: Target | None = None


class StaticProgram(Struct, frozen=True):
    """It loads nothing, and may hold a copy of any library."""

    target: Target


class Inert(Struct, frozen=True):
    """An object file, debugging data, a DLL of resources or code for a device."""

    format: Format


class Corrupt(Struct, frozen=True):
    """A file that starts as a binary does, or is named as one, and cannot be read."""

    reason: str
    format: Format = Format.ELF


class Link(Struct, frozen=True):
    target: str


class Other(StrEnum):
    """A file with nothing in it for the loader."""

    DATA = "data"
    #: Code in a format that is not read, such as WebAssembly.
    FOREIGN = "foreign"
    #: An archive that is not opened.
    PACKED = "packed"


Entry = Binary | StaticLibrary | StaticProgram | Inert | Corrupt | Link | Other


def format_of(entry: Entry) -> Format | None:
    """Of a file that was read as a binary."""
    if isinstance(entry, Binary | StaticProgram):
        return entry.target.format
    return entry.format if isinstance(entry, Inert) else None


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def is_anchored(path: str) -> bool:
    """Whether a path starts from a file's own place, as `$ORIGIN/..` and `@rpath/x` do."""
    return path.startswith(("$", "@"))


def is_named_shared(name: str) -> bool:
    """Whether a file's name is that of a shared library or a plugin, on any system."""
    return ".so." in name or name.lower().endswith((".so", ".dylib", ".dll", ".pyd"))


def library_stem(name: str) -> str:
    """`libfoo` for `/lib/libfoo.so.1`, `libfoo.a`, `@rpath/libfoo.1.dylib` and `libfoo.dll`."""
    return _SUFFIX.sub("", file_name(name)[-255:], count=1)


def library_key(name: str) -> str:
    """One name for a library on every system and in every release.

    `pango` for `libpango-1.0.so.0`, `libpango-1.0.0.dylib` and `pango-1.0-0.dll`.
    """
    return _RELEASE.sub("", library_stem(name).lower()).removeprefix("lib")
