"""Which of a file's symbols the libraries in a load define."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from recipelint.knowledge.libraries import Libraries, Library
from recipelint.loader.loads import Load, Member
from recipelint.model.binaries import Binary, Need

_MOST_FOLLOWED = 200


def bare(symbol: str) -> str:
    """A symbol here is `name` or `name@VERSION`."""
    return symbol.partition("@")[0]


def not_matched(symbols: set[str], libraries: Iterable[Library]) -> set[str]:
    for library in libraries:
        symbols = {symbol for symbol in symbols if not library.matches(bare(symbol))}
    return symbols


def is_bound(need: Need) -> bool:
    """Whether its symbols are looked for in one library only, as Mach-O and PE have it."""
    return bool(need.library) and not need.version


def _spelt(need: Need, names: list[str]) -> list[str]:
    return [f"{name}@{need.version}" for name in names] if need.version else names


class Symbols:
    """Keeps of each library's many exports only those that one of the checked files asks for."""

    def __init__(self, checked: Iterable[Binary], libraries: Libraries) -> None:
        self._libraries = libraries
        asked: dict[str, set[str]] = defaultdict(set)
        for binary in checked:
            for need, names in binary.imports.items():
                if not is_bound(need):
                    asked[need.version].update(names.each())
        self._versions: dict[str, list[str]] = defaultdict(list)
        for version, wanted in asked.items():
            for name in wanted:
                self._versions[name].append(version)
        self._served: dict[Binary, frozenset[str]] = {}

    def served_by(self, binary: Binary) -> frozenset[str]:
        if binary not in self._served:
            self._served[binary] = frozenset(self._serves(binary))
        return self._served[binary]

    def _serves(self, binary: Binary) -> Iterator[str]:
        for group in binary.exports:
            for name in self._versions.keys() & group.names.each():
                for version in self._versions[name]:
                    if not version:
                        if group.default:
                            yield name
                    elif version == group.version or (group.default and not group.version):
                        yield f"{name}@{version}"

    def missing(self, load: Load) -> set[str]:
        """The root's symbols that nothing in its load is known to define."""
        wanted: set[str] = set()
        for need, names in load.root.imports.items():
            # The linker saw a versioned symbol in that library, so one that is not given has it.
            source = load.by_name.get(need.library)
            if not is_bound(need) and (source is None or source.binary):
                wanted.update(_spelt(need, names.each()))
        return self.without(wanted, load)

    def not_in_their_library(self, load: Load) -> Iterator[tuple[Member, Binary, list[str]]]:
        """Each given library that lacks symbols which the root is bound to it for."""
        for need, names in load.root.imports.items():
            source = load.by_name.get(need.library) if is_bound(need) else None
            if source and source.binary:
                lacked = [name for name in names.each() if self._lacks(source.binary, name, load)]
                if lacked:
                    yield source, source.binary, lacked

    def _lacks(self, library: Binary, name: str, load: Load) -> bool:
        """It may hand the symbol on, and a library that is not given is taken to have it."""
        pending = [(library, name)]
        for binary, symbol in islice(pending, _MOST_FOLLOWED):
            if symbol in binary.forwarded:
                onward = [binary.forwarded[symbol]]
            elif _has(binary, symbol):
                return False
            else:
                onward = [(other, symbol) for other in sorted(binary.reexported)]
            for other, theirs in onward[:_MOST_FOLLOWED]:
                source = load.by_name.get(other)
                if source is None or source.binary is None:
                    return False
                if (source.binary, theirs) not in pending:
                    pending.append((source.binary, theirs))
        return len(pending) <= _MOST_FOLLOWED

    def without(self, wanted: set[str], load: Load) -> set[str]:
        """Those of the symbols that the load does not define."""
        for binary in load.binaries:
            if wanted:
                wanted = wanted.difference(self.served_by(binary))
        return not_matched(wanted, self.unseen(load)) if wanted else wanted

    def unseen(self, load: Load) -> list[Library]:
        """The known libraries that are loaded but not given, and those that they load."""
        found = [m.known for m in load.members if m.known and not m.binary]
        for library in found:
            loaded = map(self._libraries.named, library.loads)
            found += [other for other in loaded if other and other not in found]
        return found


def _has(binary: Binary, symbol: str) -> bool:
    if symbol[:1] == "#" and symbol[1:].isdecimal():
        return int(symbol[1:6]) in binary.ordinals
    return symbol in _exports(binary)


@lru_cache(maxsize=32)
def _exports(binary: Binary) -> frozenset[str]:
    """A set takes ten times the memory of the names, so only those in use are kept."""
    return frozenset(binary.exported())


def missing_versions(load: Load) -> Iterator[tuple[Need, Binary]]:
    """The loader refuses these before it looks at any symbol."""
    for need in load.root.imports:
        source = load.by_name.get(need.library)
        library = source.binary if source else None
        if library and library.versions and need.version not in library.versions:
            yield need, library
