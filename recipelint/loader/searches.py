"""Where each system's loader looks for a library."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from recipelint.knowledge.libraries import Libraries, Library, Supplier
from recipelint.knowledge.systems import Systems
from recipelint.loader.layout import Layout, folder_of
from recipelint.loader.members import Member
from recipelint.model.binaries import Binary, file_name
from recipelint.model.packages import Tree

_ORIGIN = re.compile(r"\$(ORIGIN\b|\{ORIGIN\})")
_LIB = re.compile(r"\$(LIB\b|\{LIB\})")
_PLATFORM = re.compile(r"\$(PLATFORM\b|\{PLATFORM\})")
_RPATH = "@rpath/"


class Search(ABC):
    """`own_toolchain` is whether packages bring the compilers' libraries, as conda's do."""

    #: Whether it gives up at a file of the name that is no library.
    stops_at_any_file = False

    def __init__(
        self,
        layout: Layout,
        trees: Sequence[Tree],
        libraries: Libraries,
        systems: Systems,
        own_toolchain: bool,
    ) -> None:
        self._layout = layout
        self._trees = trees
        self._libraries = libraries
        self._systems = systems
        self._own_toolchain = own_toolchain

    def home(self, root: Binary, location: str) -> str:
        """The program's folder, if the search depends on it."""
        return ""

    def opened_as(self, path: str) -> str:
        """The path from which a library's own folder is reckoned."""
        return path

    def own_folders(self, binary: Binary, location: str, home: str) -> Iterator[str]:
        for entry in binary.search_path:
            yield from self.folders(entry, location, home)

    def folders(self, entry: str, location: str, home: str) -> Iterator[str]:
        """What an entry of a search path stands for; nothing if that is the working folder."""
        for path in self._expanded(entry, location, home):
            resolved = self._layout.resolve(path)
            yield path if resolved is None else resolved

    def _expanded(self, entry: str, location: str, home: str) -> list[str]:
        return [entry] if entry.startswith("/") else []

    @abstractmethod
    def candidates(self, name: str, needer: Member, home: str) -> Iterable[str]:
        """The paths that are tried, in order."""

    def known(self, name: str) -> Library | None:
        """What is known of Linux's own libraries does not hold for others of their name."""
        library = self._libraries.named(name)
        return None if library and library.supplier in (Supplier.LIBC, Supplier.SYSTEM) else library

    @abstractmethod
    def is_from_system(self, name: str, needer: Member) -> bool:
        """Whether a machine has the library, if no package does."""

    def also_looks_in(self, name: str, location: str, binary: Binary, needer: Member) -> bool:
        """Whether a library outside the folders that are searched is found all the same."""
        return False


class Glibc(Search):
    stops_at_any_file = True

    def _expanded(self, entry: str, location: str, home: str) -> list[str]:
        paths = [_ORIGIN.sub(lambda _: folder_of(location), entry) if "$" in entry else entry]
        if "$" in paths[0]:
            linux = self._systems.linux
            choices = product(linux.lib, linux.platform)
            paths = [_PLATFORM.sub(cpu, _LIB.sub(lib, paths[0])) for lib, cpu in choices]
        return [path for path in dict.fromkeys(paths) if path.startswith("/")]

    def candidates(self, name: str, needer: Member, home: str) -> Iterable[str]:
        if "/" in name:
            return self._expanded(name, needer.location, home)
        return self._layout.holding(name, needer.searched)

    def known(self, name: str) -> Library | None:
        return self._libraries.named(name)

    def is_from_system(self, name: str, needer: Member) -> bool:
        library = self.known(name)
        if self._libraries.paths.is_of_the_build(name):
            return False
        if library and library.supplier is Supplier.TOOLCHAIN:
            return not self._own_toolchain
        return library is not None and library.supplier is not Supplier.PACKAGE

    def also_looks_in(self, name: str, location: str, binary: Binary, needer: Member) -> bool:
        """In a subfolder for the processor, the system's own folders or a staged copy of /usr."""
        if "/" in name:
            # A path is opened as it stands, so only a copy that is staged for that place will do.
            return name == f"/{binary.path}" and not self._own_toolchain
        subfolders = self._systems.linux.subfolders
        if subfolders.sub("", folder_of(location)) in needer.searched:
            return True
        staged = f"/{binary.path}" if binary.path.startswith("usr/") else location
        return bool(self._libraries.paths.system.search(subfolders.sub("", folder_of(staged))))


class Dyld(Search):
    def home(self, root: Binary, location: str) -> str:
        """A library is taken to be loaded by a program of its prefix."""
        return folder_of(location) if root.is_program else f"{self._layout.root}/bin"

    def opened_as(self, path: str) -> str:
        return self._layout.resolve(path) or path

    def _expanded(self, entry: str, location: str, home: str) -> list[str]:
        anchor, slash, rest = entry.partition("/")
        start = {"@loader_path": folder_of(location), "@executable_path": home, "": ""}.get(anchor)
        return [] if start is None or not entry else [start + slash + rest]

    def candidates(self, name: str, needer: Member, home: str) -> Iterable[str]:
        if name.startswith(_RPATH) or "/" not in name:
            return (f"{folder}/{name.removeprefix(_RPATH)}" for folder in needer.searched)
        return self._expanded(name, needer.location, home)

    def is_from_system(self, name: str, needer: Member) -> bool:
        macos = self._systems.macos
        if not name.startswith(_RPATH):
            return macos.owns(name)
        is_searched = any(map(macos.owns, needer.searched))
        return is_searched and bool(macos.libraries.fullmatch(file_name(name)))


class Windows(Search):
    """The program's folder, then the system's, then those of an activated conda environment.

    Python and most hosts of plugins have the plugin's own folder take the program's place.
    """

    def home(self, root: Binary, location: str) -> str:
        return folder_of(location)

    def own_folders(self, binary: Binary, location: str, home: str) -> Iterator[str]:
        yield home
        for folder in self._systems.windows.path:
            yield f"{self._layout.root}/{folder}".rstrip("/")

    def candidates(self, name: str, needer: Member, home: str) -> Iterable[str]:
        windows = self._systems.windows
        if windows.api_sets.fullmatch(name):
            return ()
        lying = {
            folder_of(location := self._layout.location(tree, path)).lower(): location
            for tree in reversed(self._trees)
            for path in tree.libraries.get(name, ())
        }
        return [lying[folder] for folder in map(str.lower, needer.searched) if folder in lying]

    def is_from_system(self, name: str, needer: Member) -> bool:
        """A program is asked for by its plugins, and is running by then."""
        windows = self._systems.windows
        if windows.runtime.fullmatch(name) and not windows.debug_runtime.fullmatch(name):
            return not self._own_toolchain
        patterns = (windows.api_sets, windows.drivers, windows.debug_runtime)
        return (
            name.removesuffix(".dll") in windows.libraries
            or name.endswith(".exe")
            or any(pattern.fullmatch(name) for pattern in patterns)
            or ((library := self.known(name)) is not None and library.supplier is Supplier.DRIVER)
        )
