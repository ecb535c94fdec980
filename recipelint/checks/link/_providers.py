"""Who could define the symbols that a file's own load lacks."""

from collections.abc import Iterator
from functools import cached_property

from recipelint.knowledge.libraries import Libraries, Supplier
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Member, Reach
from recipelint.loader.symbols import bare
from recipelint.model.binaries import Binary
from recipelint.model.packages import Package

_OPENERS = frozenset({"dlopen", "dlmopen", "lt_dlopen", "lt_dlopenext", "g_module_open"})


class Providers:
    def __init__(self, built: Built, libraries: Libraries) -> None:
        self._built = built
        self._libraries = libraries
        self._symbols = built.site.symbols

    def is_extension(self, binary: Binary) -> bool:
        """Whether it is for a host whose symbols are all known, such as an interpreter."""
        names = (name for group in binary.exports for name in group.names.each())
        entries = [host.entry for host in self._libraries.hosts]
        return any(entry.fullmatch(name) for name in names for entry in entries)

    def not_from_hosts(self, binary: Binary, missing: set[str]) -> set[str]:
        """Those that no program which might load the file would serve."""
        if binary.is_program:
            return missing
        hosts = self._libraries.hosts
        missing = {s for s in missing if not any(h.symbols.fullmatch(bare(s)) for h in hosts)}
        for program in self._own_hosts if missing else ():
            if program.is_program:
                missing = missing - self._symbols.served_by(program)
        if not missing or self._built.is_public(binary):
            return missing
        # No host is without the C library's parts.
        known = {s: self._libraries.defining(bare(s)) for s in missing}
        missing = {s for s, k in known.items() if not k or k.supplier is not Supplier.LIBC}
        for load in self._built.loads.values() if missing else ():
            if load.root is not binary and load.holds(binary):
                missing = self._symbols.without(missing, load)
        if not missing or self.is_extension(binary):
            return missing
        # That some program of the package uses a GPU does not make it this plugin's host.
        of_gpu = {s for s in missing if (library := known[s]) and library.is_for_gpu}
        missing -= of_gpu
        for host in self._own_hosts:
            missing = self._symbols.without(missing, self._built.loads[host])
        for host in self._foreign_hosts if missing else ():
            missing = missing - self._symbols.served_by(host)
        return missing | of_gpu

    @cached_property
    def _own_hosts(self) -> list[Binary]:
        return [binary for binary in self._built.binaries if not self._built.is_plugin(binary)]

    @cached_property
    def _foreign_hosts(self) -> list[Binary]:
        """The programs of its dependencies, and those of their libraries that open plugins."""
        binaries = (b for p in self._dependencies for b in self._built.site.binaries_of(p))
        return [b for b in binaries if b.is_program or not _OPENERS.isdisjoint(b.imported())]

    @property
    def _dependencies(self) -> list[Package]:
        built = self._built
        if built.package.has_metadata:
            return list(built.closure.given)
        trees = built.loader.trees
        return [p for p in built.site.everyone if p.tree in trees and p is not built.package]

    def may_lack_host(self) -> bool:
        if self._built.package.has_metadata:
            return bool(absent_dependencies(self._built, self._libraries))
        return not self._own_hosts and not self._foreign_hosts

    def unknown_in(self, load: Load) -> list[Member]:
        """Libraries of which nothing is known, not even what they load."""
        return [
            m for m in load.members if not m.binary and (not m.known or m.reach is Reach.CORRUPT)
        ]

    def is_described(self, load: Load) -> bool:
        return all(library.is_described for library in self._symbols.unseen(load))

    def best(self, load: Load, missing: set[str]) -> tuple[Binary, set[str]] | None:
        """The given library that defines most of the symbols, and those that it defines."""
        served = (
            (binary, missing & self._symbols.served_by(binary))
            for binary in dict.fromkeys(self._in_reach(load))
            if binary.target == load.root.target and not binary.is_program
        )
        return max(
            (pair for pair in served if pair[1]),
            key=lambda pair: (len(pair[1]), self._built.is_supplied(pair[0])),
            default=None,
        )

    def _in_reach(self, load: Load) -> Iterator[Binary]:
        loader = self._built.loader
        searched = load.members[0].searched
        for tree in loader.trees:
            for name, paths in tree.libraries.items():
                for path in paths if name.startswith("lib") else ():
                    location = loader.layout.location(tree, path)
                    is_public = self._libraries.paths.public.search(folder_of(path))
                    if is_public or folder_of(location) in searched:
                        entry = loader.layout.entry(location)
                        if isinstance(entry, Binary):
                            yield entry


def absent_dependencies(built: Built, libraries: Libraries) -> list[str]:
    """The run dependencies that were not given, and whose contents are not known either."""
    names = (requirement.name for requirement in built.closure.absent)
    return [name for name in names if name not in libraries.described_packages]
