"""rules/packages/*.tsv: what published packages ship. A row is split only when it is asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from recipelint.knowledge.names import Names
from recipelint.model.chain import Kind, KnownLibrary, KnownPackage, Need
from recipelint.model.places import InputError

PACKAGE_COLUMNS = (
    "name", "version", "spack", "traits", "parts", "requires",
    "libraries", "links", "headers", "cmake", "pkg_config", "python",
)  # fmt: skip
LIBRARY_COLUMNS = ("library", "package", "needs", "symbols")
_INDEX = {name: index for index, name in enumerate(PACKAGE_COLUMNS)}


class Catalog:
    """Packages are in order of use, so that the first that fits is the one to suggest."""

    def __init__(self, files: Sequence[Path], names: Names) -> None:
        self._files = files
        self._spack_names = names.spack
        self._kinds = names.kinds
        self._packages: dict[str, KnownPackage] = {}
        self._indexes: dict[str, dict[str, list[str]]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._rows

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __getitem__(self, name: str) -> KnownPackage:
        if name not in self._packages:
            self._packages[name] = self._package(name)
        return self._packages[name]

    def holding(self, need: Need, word: str) -> list[str]:
        """The packages that hold it themselves. Only a library's name and CMake's ignore case."""
        if need is Need.LIBRARY:
            return self._index("libraries").get(word, []) + self._index("links").get(word, [])
        return self._index(need).get(word.lower() if need is Need.CMAKE else word, [])

    def shipping(self, need: Need, holders: Sequence[str]) -> list[str]:
        """The holders, and the packages that stand for one and have no such thing of their own."""
        column = need.value
        return [
            name
            for name in self._installing(holders)
            if name in holders or not set(holders).isdisjoint(self._holders(name, column))
        ]

    def _installing(self, names: Sequence[str]) -> list[str]:
        """The packages, and those that are split into one of them."""
        found = list(dict.fromkeys(names))
        for name in found:
            found += [whole for whole in self._index("parts").get(name, ()) if whole not in found]
        return sorted(found, key=self._ranks.__getitem__)

    def with_parts(self, name: str) -> list[str]:
        found = [name]
        for each in found:
            found += [part for part in self.own(each, "parts") if part not in found]
        return found

    def own(self, name: str, column: str) -> list[str]:
        """One cell of a package's row; empty for a package that is not listed."""
        row, index = self._rows.get(name, ()), _INDEX[column]
        return row[index].split() if index < len(row) else []

    def spack_name(self, name: str) -> str:
        return self._spack_names.get(name, "".join(self.own(name, "spack")))

    def libraries(self, key: str) -> list[KnownLibrary]:
        """Several packages may ship a library of one name."""
        rows = ((*row, "", "", "") for row in self._library_rows.get(key, ()))
        return [KnownLibrary(key, r[1], tuple(r[2].split()), tuple(r[3].split())) for r in rows]

    @cached_property
    def _rows(self) -> dict[str, list[str]]:
        return {row[0]: row for row in self._read(PACKAGE_COLUMNS)}

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {name: rank for rank, name in enumerate(self._rows)}

    @cached_property
    def _library_rows(self) -> dict[str, list[list[str]]]:
        found = defaultdict(list)
        for row in self._read(LIBRARY_COLUMNS):
            found[row[0]].append(row)
        return found

    def _read(self, columns: tuple[str, ...]) -> Iterator[list[str]]:
        """The rows of each file whose first line, after comments, names these columns."""
        for path in self._files:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                lines = (line.rstrip() for line in file if line.strip() and line[0] != "#")
                header = tuple(next(lines, "").split("\t"))
                if header not in (PACKAGE_COLUMNS, LIBRARY_COLUMNS):
                    problem = "the first row must be that of packages.tsv or of libraries.tsv"
                    raise InputError(str(path), problem)
                if header == columns:
                    yield from (line.split("\t") for line in lines)

    def _index(self, column: str) -> dict[str, list[str]]:
        if column not in self._indexes:
            index = self._indexes[column] = defaultdict(list)
            for name in self._rows:
                for word in self.own(name, column):
                    index[word.lower() if column == Need.CMAKE else word].append(name)
        return self._indexes[column]

    def _holders(self, name: str, *columns: str) -> list[str]:
        """The nearest packages with something in these columns: itself, or else its parts."""
        found, seen = [], [name]
        for each in seen:
            if any(self.own(each, column) for column in columns):
                found.append(each)
            else:
                seen += [part for part in self.own(each, "parts") if part not in seen]
        return found

    def _shipped(self, name: str, column: str) -> tuple[str, ...]:
        holders = self._holders(name, column)
        return tuple(dict.fromkeys(word for each in holders for word in self.own(each, column)))

    def _package(self, name: str) -> KnownPackage:
        parts = self.with_parts(name)[1:]
        libraries = (*self._shipped(name, "libraries"), *self._shipped(name, "links"))
        traits = {trait for each in (name, *parts) for trait in self.own(each, "traits")}
        headers = self._shipped(name, "headers")
        wholes = [each for each in self._installing([name]) if each != name]
        development = next((each for each in wholes if self._is_for_building(each, name)), "")
        kind = self._kind(name, bool(libraries), bool(headers), bool(development))
        spack_names = map(self.spack_name, (name, *wholes, *parts))
        return KnownPackage(
            name,
            self._spack_names.get(name, next(filter(None, spack_names), "")),
            Kind.TOOL if kind is Kind.OTHER and "programs" in traits else kind,
            tuple(dict.fromkeys(libraries)),
            headers,
            self._shipped(name, "cmake"),
            self._shipped(name, "pkg_config"),
            "programs" in traits,
            "static" in traits,
            development if kind is Kind.RUNTIME else "",
            tuple(parts),
            tuple(each for each in self._holders(name, "libraries") if each != name),
            tuple(self.own(name, "requires")),
        )

    def _is_for_building(self, whole: str, part: str) -> bool:
        """Whether one adds headers to the other's libraries, and is no library of its own."""
        same = set(self._holders(whole, "libraries")) >= set(self._holders(part, "libraries"))
        return same and bool(self._holders(whole, "headers"))

    def _kind(self, name: str, has_libraries: bool, has_headers: bool, is_part: bool) -> Kind:
        if name in self._kinds:
            return self._kinds[name]
        if self.own(name, "python") and not self.own(name, "headers"):
            return Kind.PYTHON
        if has_libraries and not has_headers and is_part:
            return Kind.RUNTIME
        # A tool may have libraries for its own use, which nothing else can be built against.
        if has_libraries and (has_headers or "programs" not in self.own(name, "traits")):
            return Kind.LIBRARY
        return Kind.HEADERS if has_headers else Kind.OTHER
