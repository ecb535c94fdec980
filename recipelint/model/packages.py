"""Built files, and what their packager recorded about them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from recipelint.model.binaries import Binary, Corrupt, Entry, StaticLibrary
from recipelint.model.builds import Recipe
from recipelint.model.places import Place

if TYPE_CHECKING:
    from recipelint.model.logs import Log


class Origin(StrEnum):
    CONDA = "conda"
    SPACK = "spack"
    #: A folder or archive with no metadata.
    PLAIN = "plain"
    #: Single files, so that what lies beside them is not known.
    LOOSE = "loose"


@dataclass(frozen=True, eq=False)
class Tree:
    """The files of one input, by their path below its root. Folders are implied."""

    #: The root as the report shows it.
    shown: str
    #: The absolute paths that stand for the root: where it lies, and where it was built for.
    roots: tuple[str, ...]
    entries: Mapping[str, Entry]
    #: The links, known without reading any file.
    links: Mapping[str, str]
    logs: tuple[Log, ...] = ()

    def place(self, path: str) -> Place:
        return Place(path if self.shown == "." else f"{self.shown}/{path}")

    @cached_property
    def libraries(self) -> Mapping[str, list[str]]:
        """The paths of whatever is named like a shared library, by file name."""
        found = defaultdict(list)
        for path in self.entries:
            if ".so" in (name := path.rpartition("/")[2]):
                found[name].append(path)
        return dict(found)


class Requirement(NamedTuple):
    """A run dependency. For Spack the constraint is the one version that was used."""

    name: str
    constraint: str = ""
    #: Spack's hash, and the prefix of a package that Spack did not build.
    hash: str = ""
    external: str = ""


@dataclass(frozen=True, eq=False)
class Package:
    """The packages of one environment share a tree."""

    tree: Tree
    origin: Origin
    #: Its own paths in the tree.
    files: tuple[str, ...]
    #: Where its metadata is, or else its root.
    at: Place
    name: str = ""
    version: str = ""
    #: conda's build string, or Spack's hash.
    build_id: str = ""
    #: conda's subdir, such as `linux-64`.
    platform: str = ""
    requires: tuple[Requirement, ...] = ()
    #: conda's `constrains`: what it can use and does not install.
    optional: tuple[Requirement, ...] = ()
    #: conda's variant keys, or Spack's variants with several values joined by commas.
    settings: Mapping[str, str] = field(default_factory=dict)
    #: The concrete Spack spec, as `--spec` takes it.
    spec: str = ""
    #: The recipe files that it carries, by their path in the tree.
    records: Mapping[str, bytes] = field(default_factory=dict)
    #: That recipe, if it has been read already.
    recipe: Recipe | None = None
    #: Whether it is one of many in an environment, which keeps no recipes.
    installed: bool = False

    @property
    def has_metadata(self) -> bool:
        return self.origin in (Origin.CONDA, Origin.SPACK)

    @property
    def has_code(self) -> bool:
        return any(isinstance(e, Binary | StaticLibrary | Corrupt) for _, e in self.entries())

    def entries(self) -> Iterator[tuple[str, Entry]]:
        return ((path, self.tree.entries[path]) for path in self.files)
