"""Who could define the symbols that a file's own load lacks."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from recipelint.checks.link._hosts import Hosts, host_of, is_extension
from recipelint.knowledge.libraries import Host, Libraries, Supplier
from recipelint.loader.built import Built
from recipelint.loader.layout import folder_of
from recipelint.loader.loads import Load, Member, Reach
from recipelint.loader.symbols import bare
from recipelint.model.binaries import Binary, Format

_MOST_NAMED = 4


class Providers:
    def __init__(self, built: Built, libraries: Libraries) -> None:
        self._built = built
        self._libraries = libraries
        self._symbols = built.site.symbols
        self._hosts = Hosts(built)
        self._definers: dict[tuple[str, ...], dict[str, list[Binary]]] = {}

    def host_of(self, binary: Binary) -> Host | None:
        return host_of(binary, self._libraries)

    def is_extension(self, binary: Binary) -> bool:
        return is_extension(binary, self._libraries)

    def is_plugin(self, binary: Binary) -> bool:
        """Also one that is named and placed as a public library is."""
        return self._built.is_plugin(binary) or bool(not binary.is_program and self.host_of(binary))

    def not_from_hosts(self, binary: Binary, missing: set[str]) -> set[str]:
        """Those that no program which might load the file would serve."""
        if binary.is_program:
            return missing
        missing = {s for s in missing if not self._libraries.is_from_a_host(bare(s))}
        missing = missing.difference(self._served_by_programs) if missing else missing
        if not missing or not self.is_plugin(binary):
            return missing
        # No host is without the C library's parts.
        known = {s: self._libraries.defining(bare(s)) for s in missing}
        missing = {s for s, k in known.items() if not k or k.supplier is not Supplier.LIBC}
        for load in self._built.users_of(binary):
            missing = self._symbols.without(missing, load)
        if not missing or self.is_extension(binary):
            return missing
        # That some program of the package uses a GPU does not make it this plugin's host.
        of_gpu = {s for s in missing if (library := known[s]) and library.is_for_gpu}
        missing = self._hosts.not_from_others(binary, self._hosts.not_from_own(missing - of_gpu))
        if from_programs := missing and missing & self._hosts.from_programs_beside:
            # A program may export its own copy of a library that the plugin should have linked.
            given = self.given(self._built.loads[binary], from_programs)
            linkable = set() if self.host_of(binary) else set[str]().union(*given.values())
            missing = missing - (from_programs - linkable)
        return missing | of_gpu

    @cached_property
    def _served_by_programs(self) -> set[str]:
        programs = (binary for binary in self._built.binaries if binary.is_program)
        return set[str]().union(*map(self._symbols.served_by, programs))

    def excuse(self, binary: Binary, missing: set[str], provider: Binary | None) -> str:
        """Why a library that cannot load by itself works all the same, in its usual use."""
        loads = self._built.loads
        if binary.is_program:
            return ""
        if provider in loads and loads[provider].holds(binary):
            return "the two need each other"
        users = self._built.users_of(binary)
        by_hosts = self._hosts.not_from_own(missing) if users else missing
        if users and not any(
            self._symbols.without(by_hosts if self._built.is_plugin(u.root) else missing, u)
            for u in users
        ):
            return "the package's own files load it together with what it lacks"
        is_for_plugins = users and all(self._built.is_plugin(u.root) for u in users)
        if is_for_plugins and not self._hosts.not_from_other_plugins(by_hosts):
            return "only plugins load it, and it works once another plugin has loaded the rest"
        if provider and len(_exported(binary) & _exported(provider)) > len(_exported(binary)) // 2:
            return "it looks made for preloading"
        if provider and self.is_plugin(binary) and not self.is_extension(binary):
            return "it works only in a program that has loaded that library, and none is shown to"
        return ""

    def leans_on_plugins(self, missing: set[str]) -> bool:
        """Whether the package's other plugins bring all of them, and it has a host for those."""
        return not self._hosts.not_from_other_plugins(missing)

    def may_lack_host(self, plugin: Binary) -> bool:
        """A host may also be a package that depends on this one."""
        return self._has_no_sure_host or self.host_of(plugin) is not None

    @cached_property
    def _has_no_sure_host(self) -> bool:
        built = self._built
        return bool(absent_dependencies(built, self._libraries)) or all(
            map(built.is_plugin, built.binaries)
        )

    def unknown_in(self, load: Load) -> list[Member]:
        """Libraries of which nothing is known, not even what they load."""
        return [member for member in load.members if self._is_unknown(member, load.root)]

    def _is_unknown(self, member: Member, root: Binary) -> bool:
        if member.reach is Reach.STRAY:
            return self._built.may_yet_be_found(member)
        # Had a system library defined the symbol, the linker would have bound it there.
        if member.binary or (member.reach is Reach.SYSTEM and root.format is not Format.ELF):
            return False
        return not member.known or member.reach is Reach.CORRUPT

    def is_described(self, load: Load) -> bool:
        return all(library.is_described for library in self._symbols.unseen(load))

    def given(self, load: Load, missing: set[str]) -> dict[Binary, set[str]]:
        """The few given libraries that between them define most of the symbols."""
        found: dict[Binary, set[str]] = {}
        while len(found) < _MOST_NAMED and (best := self._best(load, missing)):
            found[best[0]] = best[1]
            missing = missing - best[1]
        return found

    def _best(self, load: Load, missing: set[str]) -> tuple[Binary, set[str]] | None:
        """The given library that defines most of the symbols, and those that it defines."""
        searched = (*load.members[0].searched, folder_of(load.members[0].location))
        if searched not in self._definers:
            self._definers[searched] = defaultdict(list)
            for binary in dict.fromkeys(self._in_reach(searched)):
                for symbol in self._symbols.served_by(binary) if not binary.is_program else ():
                    self._definers[searched][symbol].append(binary)
        served: dict[Binary, set[str]] = defaultdict(set)
        for symbol in sorted(missing):
            for binary in self._definers[searched].get(symbol, ()):
                if binary.for_target(load.root.target):
                    served[binary].add(symbol)
        return max(
            served.items(),
            key=lambda pair: (len(pair[1]), self._built.is_supplied(pair[0])),
            default=None,
        )

    def _in_reach(self, searched: tuple[str, ...]) -> Iterator[Binary]:
        loader = self._built.loader
        for tree in loader.trees:
            for name, paths in tree.libraries.items():
                for path in paths if name.startswith("lib") or name.endswith(".dll") else ():
                    location = loader.layout.location(tree, path)
                    is_public = self._libraries.paths.public.search(folder_of(path))
                    if is_public or folder_of(location) in searched:
                        entry = loader.layout.entry(location)
                        if isinstance(entry, Binary) and not self._only_interposes(entry):
                            yield entry

    def _only_interposes(self, binary: Binary) -> bool:
        """A compiler's sanitizers define the C and C++ libraries' symbols, to stand in for them."""
        known = self._libraries.named(binary.name)
        return known is not None and known.supplier is Supplier.TOOLCHAIN and not known.is_described


def _exported(binary: Binary) -> set[str]:
    """Without the names that the linker gives every library."""
    return {name for name in binary.exported() if not name.startswith("_")}


def absent_dependencies(built: Built, libraries: Libraries) -> list[str]:
    """The run dependencies that were not given, and whose contents are not known either."""
    names = (requirement.name for requirement in built.closure.absent)
    return [name for name in names if name not in libraries.described_packages]
