"""A Spack environment: what its spack.yaml asks for, and what its spack.lock settled on."""

from collections.abc import Collection, Mapping

from msgspec import Struct

from recipelint.model.places import Gap, Place
from recipelint.model.spack_index import Index
from recipelint.model.specs import SpecNode


class Asked(Struct, frozen=True):
    """A spec in spack.yaml."""

    #: Its packages. Spack 1 gave the variants after `%compiler` to the compiler, so where the
    #: Spack is not known there may be two readings.
    readings: tuple[tuple[SpecNode, ...], ...]
    text: str
    at: Place
    #: False for a setting under `packages`, which holds only if something needs the package.
    is_root: bool


class Concrete(Struct, frozen=True):
    name: str
    version: str
    namespace: str
    hash: str
    #: As `--spec` takes it.
    spec: str
    is_external: bool
    #: An external's prefix, unless it is known only by its module.
    prefix: str


class Environment(Struct, frozen=True):
    #: spack.yaml if there is one, and else spack.lock.
    path: str
    sources: Mapping[str, str]
    #: None if it has not been concretized.
    concrete: tuple[Concrete, ...] | None
    #: By package, those of its externals and the like. An empty one stands for any.
    own_versions: Mapping[str, Collection[str]]
    asked: tuple[Asked, ...] = ()
    #: The names of the roots that the lock, if there is one, was not made for.
    unlocked: tuple[str, ...] = ()
    #: Folders, the first of which goes before the others.
    repos: tuple[str, ...] = ()
    #: Repositories and includes that are not at hand, and may bring any recipe.
    hidden: tuple[Gap, ...] = ()
    #: Its packages' prefixes, or a view that has copies of them.
    installed: tuple[str, ...] = ()
    #: Signs of installed packages that were not found.
    not_found: tuple[Gap, ...] = ()
    gaps: tuple[Gap, ...] = ()


class AskedPackage(Struct, frozen=True):
    """One package that spack.yaml names, with the recipes to hold it against."""

    node: SpecNode
    asked: Asked
    recipes: Index
    own_versions: Collection[str]

    def place_of(self, word: str) -> Place:
        at, start = self.asked.at, self.asked.text.find(word)
        if start < 0 or at.column is None or at.width != len(self.asked.text):
            return at
        return at._replace(column=at.column + start, width=len(word))


class Stage(Struct, frozen=True):
    """The folder in which Spack built a package. A part that it lacks is empty."""

    path: str
    package: str
    source: str
    logs: tuple[str, ...]
