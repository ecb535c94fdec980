"""A Spack repository's layout, and what a plain search of its recipes' text can tell."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from recipelint.model.places import InputError
from recipelint.readers.files import Files, Overlay, join

RECIPE = "package.py"

_USUAL_PLACES = ("", "repos/spack_repo/*", "spack_repo/*", "repos/*", "var/spack/repos/*")
_DEPENDS = re.compile(
    rb"^( +)(?:with (.*)|(?:for|if|def) |"
    rb"""(?:\w*depends_on|extends)\(\s*f?["'](\w[\w-]*)([^"']*)(.*))""",
    re.MULTILINE,
)
_WHEN = re.compile(rb"""when[=(]f?["']([^"'^%]*)""")
_DEFAULT = re.compile(rb"""variant\(\s*["']([\w-]+)["'],\s*(?:default=(False))?""")
_BUILD_ONLY = re.compile(rb"type=(?:.(?:build|test)|\((?:.(?:build|test).,? ?)+\))")
_PROVIDES = re.compile(rb"provides\(([^)]*?)(?:when=|\))")
_QUOTED_NAME = re.compile(rb"""["'](\w[\w-]*)""")
_IMPORT = re.compile(
    rb"^[ \t]*(?:from[ \t]+(\S+)[ \t]+import[ \t]+(\([^)]*\)|.*)|import[ \t]+(\S+))", re.M
)
_SHARED = "build_systems"

#: By folder, the virtuals that a recipe provides and the recipes that it imports, if it has any.
_Scan = dict[str, tuple[list[str], list[str]]]
#: Making one reads every recipe, so all who use one `Files` share it.
_SCANS: WeakKeyDictionary[Files, dict[str, _Scan]] = WeakKeyDictionary()


class Need(NamedTuple):
    """A dependency, the switches asked of it, and those off by default that it takes to need it."""

    name: str
    asked: frozenset[str] = frozenset()
    only_with: frozenset[str] = frozenset()
    #: All the switches that it takes to need it, whatever their defaults.
    switches: frozenset[str] = frozenset()


def package_name(folder: str) -> str:
    """`py_numpy` holds py-numpy, and `_7zip` holds 7zip."""
    return folder.lstrip("_").replace("_", "-")


class Repository:
    """`root` holds `packages/`."""

    def __init__(self, files: Files, root: str) -> None:
        self.files = files
        self.root = root
        self._packages = join(root, "packages")

    @staticmethod
    def root_of(path: str) -> str | None:
        """The repository that a recipe or a shared module lies in, going by its path."""
        parts = path.rsplit(os.sep, 3)
        if len(parts) == 4 and parts[1] == "packages" and parts[0]:
            return parts[0]
        folder = os.path.dirname(path)
        whole = (
            folder if folder.count(os.sep) > 1 and ".." not in folder else os.path.abspath(folder)
        )
        if os.path.basename(os.path.dirname(whole)) == "packages":
            return join(folder, "..", "..")
        return join(folder, "..") if os.path.basename(whole) == _SHARED else None

    @classmethod
    def under(cls, files: Files, folder: str) -> list[Repository]:
        """The repositories that a user means by a folder: itself, or those of a checkout."""
        roots = []
        for place in _USUAL_PLACES:
            parent = join(folder, place.removesuffix("*") or ".")
            roots += [join(parent, name) for name in files.names(parent)] if place else [parent]
        found = [cls(files, root) for root in roots if "packages" in files.names(root)]
        if not found:
            raise InputError(folder, "not a Spack repository: no packages folder in or under it")
        return found

    @cached_property
    def namespace(self) -> str:
        found = re.search(rb"namespace:\s*['\"]?([\w.]+)", self._read(join(self.root, "repo.yaml")))
        return found[1].decode() if found else os.path.basename(os.path.abspath(self.root))

    def recipe(self, name: str) -> str | None:
        underscored = name.replace("-", "_")
        for folder in dict.fromkeys((underscored, package_name(name), f"_{underscored}")):
            path = join(self.root, "packages", folder, RECIPE)
            if self.files.is_file(path):
                return path
        return None

    def _read(self, path: str) -> bytes:
        try:
            return self.files.read(path) or b""
        except InputError:
            return b""  # reported when that file is linted

    def text(self, name: str) -> bytes | None:
        path = self.recipe(name)
        return None if path is None else self._read(path)

    def _folders(self) -> list[str]:
        return self.files.names(self._packages)

    def _path(self, folder: str) -> str:
        return f"{self._packages}{os.sep}{folder}{os.sep}{RECIPE}"

    def _scan(self) -> _Scan:
        scans = _SCANS.setdefault(self.files, {})
        if self.root in scans:
            return scans[self.root]
        if departures := isinstance(self.files, Overlay) and self.files.departures():
            others, changed = departures
            packages = os.path.realpath(self._packages)
            near = (os.path.dirname(path) for path in changed)
            folders = [os.path.basename(p) for p in near if os.path.dirname(p) == packages]
            known = Repository(others, self.root)._scan()
        else:
            folders, known = self._folders(), {}
        found = known | {name: _facts(self._read(self._path(name))) for name in folders}
        scans[self.root] = {name: facts for name, facts in found.items() if any(facts)}
        return scans[self.root]

    @cached_property
    def _index(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """The providers of each virtual, and the recipes that import each package."""
        providers, heirs = defaultdict(list), defaultdict(list)
        for folder, (virtuals, imports) in sorted(self._scan().items()):
            for virtual in virtuals:
                providers[virtual].append(package_name(folder))
            for module in imports:
                heirs[module].append(self._path(folder))
        return providers, heirs

    def providers(self, virtual: str) -> list[str]:
        return self._index[0].get(virtual, [])

    def heirs(self, name: str) -> list[str]:
        """The recipes that import a package's recipe."""
        return self._index[1].get(name, [])

    def importers(self) -> dict[str, list[str]]:
        """The files that import each recipe or shared module."""
        shared = join(self.root, _SHARED)
        paths = [join(shared, name) for name in self.files.names(shared) if name.endswith(".py")]
        found = defaultdict(list)
        for path in (*paths, *map(self._path, self._folders())):
            for module in _imports(self._read(path)):
                found[module].append(path)
        return found


def _facts(text: bytes) -> tuple[list[str], list[str]]:
    listed = _PROVIDES.findall(text) if b"provides(" in text else ()
    virtuals = [name.decode() for each in listed for name in _QUOTED_NAME.findall(each)]
    head = text[: text.find(b"\nclass ")]
    inherits = b"packages." in head or b"spack.pkg." in head or b"from .." in head
    return virtuals, list(_imports(head)) if inherits else []


def _imports(text: bytes) -> Iterator[str]:
    """The packages that a file imports, and its shared modules as `build_systems/name`."""
    for origin, names, plain in _IMPORT.findall(text):
        dotted = (origin or plain).decode(errors="replace")
        parts = dotted.strip(".").split(".")
        if parts[-1] == _SHARED or dotted == ".":
            yield from (f"{_SHARED}/{name.decode()}" for name in re.findall(rb"\w+", names))
        elif _SHARED in parts or re.fullmatch(r"\.\w+", dotted):
            yield f"{_SHARED}/{parts[-1]}"
        elif parts[-1] == "package" and len(parts) > 1 and parts[0] != "spack":
            yield package_name(parts[-2])
        elif parts[:2] == ["spack", "pkg"]:
            yield package_name(parts[-1])


@lru_cache(maxsize=512)  # Both sides of a comparison search the same recipes.
def runtime_dependencies(text: bytes, inherited: tuple[str, ...]) -> tuple[Need, ...]:
    """What a recipe's text may depend on, other than only to build or test.

    `inherited` names the switches that its base classes leave off.
    """
    defaults = dict.fromkeys(inherited, b"False")
    defaults |= {name.decode(): default for name, default in _DEFAULT.findall(text)}
    off = {name for name, default in defaults.items() if default == b"False"}
    needs = []
    blocks: list[tuple[int, bytes]] = []
    for indent, block, name, spec, rest in _DEPENDS.findall(text):
        blocks = [each for each in blocks if each[0] < len(indent)]
        if block:
            blocks.append((len(indent), block))
            continue
        keywords = b" ".join((rest, *(each[1] for each in blocks)))
        if name and not _BUILD_ONLY.search(keywords):
            whens = b" ".join(_WHEN.findall(keywords)).decode(errors="replace")
            asked = turned_on(spec.decode(errors="replace"))
            switches = turned_on(whens)
            needs.append(Need(name.decode(), asked, switches & off, switches))
    return tuple(needs)


def turned_on(spec: str) -> frozenset[str]:
    return frozenset(re.findall(r"\+([\w-]+)", spec))


def parents(text: bytes) -> list[str]:
    """The recipes that a recipe imports."""
    return [name for name in _imports(text[: text.find(b"\nclass ")]) if "/" not in name]


def base_classes(text: bytes) -> list[str]:
    listed = b" ".join(re.findall(rb"^class \w+\(([^)]*)", text, re.MULTILINE))
    return [name.decode() for name in re.findall(rb"\w+", listed)]


def _module_of(path: str) -> str:
    folder, name = os.path.split(os.path.abspath(path))
    if name == RECIPE:
        return package_name(os.path.basename(folder))
    return f"{_SHARED}/{name.removesuffix('.py')}"


def users_of(changed: Iterable[str], files: Files, other_roots: Sequence[str] = ()) -> list[str]:
    """The recipes that import any of these recipes or base classes, directly or not."""
    by_root: dict[str, list[str]] = defaultdict(list)
    for path in changed:
        if path.endswith(".py") and (root := Repository.root_of(path)):
            by_root[root].append(path)
    users: set[str] = set()
    for root, waiting in by_root.items():
        repositories = [Repository(files, each) for each in (root, *other_roots)]
        shared = any(os.path.basename(path) != RECIPE for path in waiting)
        importers = [each.importers() if shared else each._index[1] for each in repositories]
        while waiting:
            module = _module_of(waiting.pop())
            found = {path for index in importers for path in index.get(module, ())} - users
            users |= found
            waiting += found
    return sorted(path for path in users if os.path.basename(path) == RECIPE)
