"""The chain that a recipe's promises follow: switch, feature, dependency, library, evidence."""

from __future__ import annotations

import re
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from msgspec import Struct

from recipelint.model.flags import Flag, State

if TYPE_CHECKING:
    from recipelint.model.builds import Build

NOTHING = re.compile("(?!)")


class Feature(Struct, frozen=True, eq=False):
    """Something that many projects switch, and that is more than one package: CUDA, MPI.

    The keys are described in docs/built.md.
    """

    name: str
    title: str
    options: re.Pattern[str] = NOTHING
    choices: re.Pattern[str] = NOTHING
    #: The requirement that gives it to a conda variant, and the words that its flags have in them.
    dependency: re.Pattern[str] = NOTHING
    words: re.Pattern[str] = NOTHING
    marks: tuple[str, ...] = ()
    gpu: bool = False
    packages: tuple[str, ...] = ()
    metapackages: tuple[str, ...] = ()
    device_package: str = ""
    version_packages: tuple[str, ...] = ()
    version_key: str = ""
    architecture_options: tuple[str, ...] = ()

    def is_packaged_as(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self.packages)

    def state_by(self, flag: Flag) -> State | None:
        """What a flag or a Spack variant makes of it; None if that is about something else."""
        if flag.key.startswith("+"):
            return flag.state if flag.option == self.name else None
        if self.choices.fullmatch(f"{flag.option}={flag.value}".replace("-", "_")):
            return State.ON
        if flag.name.startswith("-D"):
            # A CMake variable that holds a path or a name is no switch, whatever it is called.
            is_unread = flag.value is not None and flag.value.literal is None
            is_switch = is_unread or flag.meaning.spelt is not State.UNKNOWN
        else:
            is_switch = flag.key.startswith(("--with-", "--enable-"))
        is_for_it = is_switch and self.options.fullmatch(flag.option.replace("-", "_"))
        return flag.meaning.asked if is_for_it else None


class Claim(StrEnum):
    """What a switch says of the dependency that it names."""

    #: The package uses it, or does not: `--with-zlib`.
    USE = "use"
    #: Which copy to use, if the build needs one at all: `-DUSE_SYSTEM_ZLIB=ON`.
    COPY = "copy"
    #: One part of the project uses it, and says nothing of the others: `-DBUILD_PNG_PLUGIN=ON`.
    PART = "part"


class Switch(Struct, frozen=True):
    flag: Flag
    #: Whether the dependency is to be used, so `-DDISABLE_ZLIB=ON` is off.
    state: State
    #: What it may be about, the likeliest first.
    subjects: tuple[str, ...]
    claim: Claim = Claim.USE
    feature: Feature | None = None
    #: Whether it points at the dependency's own copy, so that a bundled one will not do.
    is_external: bool = False


class Ecosystem(StrEnum):
    CONDA = "conda"
    SPACK = "spack"

    @classmethod
    def of(cls, build: Build) -> Ecosystem:
        return cls.CONDA if build.variant else cls.SPACK


class Need(StrEnum):
    """What a build may look for in a dependency."""

    #: As `#include` writes it: `libxml/parser.h`.
    HEADER = "headers"
    #: The name given to `find_package`, in any case.
    CMAKE = "cmake"
    PKG_CONFIG = "pkg_config"
    #: `-lz`, `z`, `libz.so.1`, `libz.1.dylib` or `zlib.dll`.
    LIBRARY = "libraries"
    #: The name given to `import`.
    PYTHON = "python"


class Kind(StrEnum):
    #: Libraries and their headers, be some of them in a package that it is split into.
    LIBRARY = "library"
    #: Libraries whose headers are in another package.
    RUNTIME = "runtime"
    HEADERS = "headers"
    #: Programs, and nothing to link or include.
    TOOL = "tool"
    PYTHON = "python"
    #: Data, or a package that only selects others.
    OTHER = "other"


class KnownPackage(Struct, frozen=True, eq=False):
    """What a package ships, together with the packages of its own recipe that it installs."""

    #: conda-forge's name.
    name: str
    #: Spack's name, which is a virtual's where recipes use one. Empty if it is not known.
    spack: str
    kind: Kind
    #: Each by its `library_key`.
    libraries: tuple[str, ...] = ()
    #: A name that ends in `/` stands for all that is in the folder.
    headers: tuple[str, ...] = ()
    cmake: tuple[str, ...] = ()
    pkg_config: tuple[str, ...] = ()
    has_programs: bool = False
    has_static: bool = False
    #: For a `RUNTIME` package, the one with its headers.
    development: str = ""
    #: The packages of its own recipe that it installs, and those of them that hold its libraries.
    parts: tuple[str, ...] = ()
    runtime: tuple[str, ...] = ()
    #: Its other direct dependencies, less the compilers' run-time libraries.
    requires: tuple[str, ...] = ()

    def name_in(self, ecosystem: Ecosystem) -> str:
        return self.name if ecosystem is Ecosystem.CONDA else self.spack


class KnownLibrary(Struct, frozen=True, eq=False):
    """A shared library of a known package. Libraries are named by `library_key`."""

    name: str
    package: str
    #: What it links, less the C and C++ run-time libraries.
    needs: tuple[str, ...]
    #: A few of its symbols: those that other libraries use most.
    symbols: tuple[str, ...]
