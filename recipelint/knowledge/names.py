"""rules/chain/*.toml: the names that tie switches, packages and the two ecosystems together."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase

from msgspec import Struct

from recipelint.knowledge.switch_words import SwitchWords
from recipelint.knowledge.tables import Table
from recipelint.model.chain import Ecosystem, Kind, Need

# What conda-forge adds to a project's name, and what an option leaves out of it.
_DECORATION = re.compile(r"^(xorg-)?(lib(?=.{2}))?|(-(devel|dev|cpp|c|libs?|base|core|main)){1,3}$")
_RELEASE = re.compile(r"\d{1,8}$")

Lists = Mapping[str, tuple[str, ...]]


def plain(name: str) -> str:
    """What `libxml2-devel`, `LibXml2` and `xml2` have in common."""
    return _DECORATION.sub("", name.lower().replace("_", "-")).replace("-", "").replace(".", "")


def spellings(name: str) -> tuple[str, ...]:
    """Its plain name, and then that without a release's number."""
    word = plain(name)
    return tuple(dict.fromkeys((word, _RELEASE.sub("", word) or word)))


class Virtual(Struct, frozen=True, eq=False):
    """An interface with several implementations. The keys are described in docs/switches.md."""

    name: str
    title: str
    words: tuple[str, ...]
    conda: tuple[str, ...]
    providers: Mapping[Ecosystem, tuple[str, ...]]
    libraries: tuple[str, ...]
    symbols: tuple[str, ...]
    #: Globs for the symbols that a build without it defines for itself.
    stubs: tuple[str, ...]
    files: tuple[str, ...]
    features: tuple[str, ...]
    leaves_trace: bool
    needs_declaring: bool

    def is_met_by(self, name: str, ecosystem: Ecosystem) -> bool:
        if name in (self.conda if ecosystem is Ecosystem.CONDA else (self.name,)):
            return True
        return any(fnmatchcase(name, pattern) for pattern in self.providers[ecosystem])


class Names(Struct, frozen=True):
    """Packages go by conda-forge's names, and words by their `plain` form."""

    aliases: Lists
    virtuals: tuple[Virtual, ...]
    spack: Mapping[str, str]
    from_spack: Lists
    renamed: Lists
    kinds: Mapping[str, Kind]
    inline: frozenset[str]
    windows: Mapping[str, str]
    supplied: Mapping[Need, Lists]
    system: Mapping[Need, frozenset[str]]
    words: SwitchWords

    @classmethod
    def load(cls, files: Sequence[Table]) -> Names:
        for file in files:
            file.allow(*cls.__annotations__.keys() - {"from_spack"}, "features")
            file.table("kinds").allow(*Kind)
            file.table("supplied").allow(*Need)
            file.table("system").allow(*Need)
        tables = {
            name: f.table("virtuals").table(name) for f in files for name in f.table("virtuals")
        }
        virtuals = tuple(_virtual(name, table) for name, table in tables.items())
        aliases = {
            plain(word): each.conda for each in virtuals for word in (each.name, *each.words)
        }
        aliases |= {plain(word): names for word, names in _lists(files, "aliases").items()}
        from_spack = _lists(files, "spack")
        supplied = [file.table("supplied") for file in files]
        return cls(
            aliases,
            virtuals,
            {name: spack for spack, names in reversed(from_spack.items()) for name in names},
            from_spack,
            _lists(files, "renamed"),
            {name: Kind(kind) for kind, names in _lists(files, "kinds").items() for name in names},
            frozenset(name for file in files for name in file.texts("inline")),
            {dll: key for key, dlls in _lists(files, "windows").items() for dll in dlls},
            {need: _folded(need, _lists(supplied, need)) for need in Need},
            {need: _system(files, need) for need in Need},
            SwitchWords.load([file.table("words") for file in files]),
        )


def _lists(files: Sequence[Table], key: str) -> dict[str, tuple[str, ...]]:
    tables = (file.table(key) for file in files)
    return {name: table.texts(name) for table in tables for name in table}


def _folded(need: Need, lists: Lists) -> Lists:
    return {name.lower(): each for name, each in lists.items()} if need is Need.CMAKE else lists


def _system(files: Sequence[Table], need: Need) -> frozenset[str]:
    words = " ".join(file.table("system").text(need, "") for file in files)
    return frozenset((words.lower() if need is Need.CMAKE else words).split())


def _virtual(name: str, table: Table) -> Virtual:
    table.allow(*Virtual.__annotations__.keys() - {"name"})
    providers = table.table("providers").allow(*Ecosystem)
    return Virtual(
        name,
        table.text("title", ""),
        table.texts("words"),
        table.texts("conda"),
        {ecosystem: providers.texts(ecosystem) for ecosystem in Ecosystem},
        table.texts("libraries"),
        table.texts("symbols"),
        table.texts("stubs"),
        table.texts("files"),
        table.texts("features"),
        table.get("leaves_trace", bool, True),
        table.get("needs_declaring", bool, True),
    )
