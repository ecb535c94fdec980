"""Write rules/packages/*.tsv from published conda packages.

Usage: python scripts/list_packages.py RANKED SPACK_PACKAGES FOLDER...

RANKED comes from rank_requirements.py and gives the order of the rows. SPACK_PACKAGES is the
`packages` folder of Spack's repository. Each FOLDER is an unpacked linux-64 or noarch package, as
`micromamba create --download-only` leaves them in its cache.
"""

import json
import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from recipelint.knowledge import Knowledge, builtin_rules
from recipelint.model.binaries import Binary, library_key
from recipelint.readers.built.entries import read_from_disk

MOST_HEADERS = 48
MOST_SYMBOLS = 5
LONGEST_SYMBOL = 40
TOP = r"(?:targets/[^/]+/)?"
SHARED = re.compile(rf"{TOP}lib(?:64)?/(lib[^/]+\.so[.\d]*)")
STATIC = re.compile(rf"{TOP}lib(?:64)?/(lib[^/]+\.a)")
HEADER = re.compile(rf"{TOP}include/(.+)")
CMAKE = re.compile(
    r"(?!.*(?:/Modules/|/Templates/|Tests|Plugin|Private))(?:.*/)?([^/]+?)(?:Config|-config)\.cmake"
)
PKG_CONFIG = re.compile(r"(?:lib|share)/pkgconfig/([^/]+)\.pc")
MODULE = re.compile(r"(?:lib/python[^/]+/)?site-packages/([A-Za-z]\w*)(?:/.*\.py|\.py|\..*so)")
# Folders that are put on the include path: `eigen3` for Eigen/Dense, `glib-2.0` for glib.h.
VERSIONED = re.compile(r"[\w+]+-[\d.]+|eigen3|opencv\d|qt\d?|python3.*|suitesparse")
COMMON_HEADER = re.compile(
    r"(config|version|export|common|types|utils?|debug|errors?|api|defs|macros|log|math|string"
    r"|io|core|base|internal|private|detail|include|src|test|sys|linux|python)(\.\w+|/)"
)
# What nearly every package requires.
RUNTIME = re.compile(r"__\w+|lib(gcc|stdcxx|gfortran)(-ng|5)?|python_abi")
COMMON_MODULES = {"test", "tests", "docs", "examples", "benchmarks", "tools", "scripts"}
# What every C++ library may hold a copy of: the standard library's templates, and type tables.
INLINED = re.compile(r"_Z(T|G|Z|N?K?S[tsa]|n[wa]|d[la]|N9__gnu)|_[^Z]")


class Published:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        index = json.loads((folder / "info/index.json").read_text())
        self.name, self.version, self.build = index["name"], index["version"], index["build"]
        self.depends = index.get("depends", [])
        paths = json.loads((folder / "info/paths.json").read_text())["paths"]
        self.files = sorted(path["_path"] for path in paths)

    def matching(self, pattern: re.Pattern[str]) -> list[str]:
        return sorted({match[1] for match in map(pattern.fullmatch, self.files) if match})

    def has_entry_points(self) -> bool:
        link = self.folder / "info/link.json"
        return link.exists() and bool(
            json.loads(link.read_text()).get("noarch", {}).get("entry_points")
        )

    def parts(self) -> set[str]:
        """The dependencies that come from its own recipe, going by their pin."""
        file = self.folder / "info/run_exports.json"
        exports = json.loads(file.read_text()) if file.exists() else {}
        specs = (*self.depends, *exports.get("weak", ()), *exports.get("strong", ()))
        # The same version, or the same build number on a build that is named outright.
        version, number = map(re.escape, (self.version, self.build.rpartition("_")[2]))
        pin = re.compile(rf" (>=|=*){version}([,* ]|\.\*|$)| h[0-9a-f]{{7}}_(?=\d{{3}}){number}$")
        return {spec.split()[0] for spec in specs if pin.search(spec)} - {self.name, "python"}

    @cached_property
    def libraries(self) -> dict[str, Binary | str]:
        """By key. A numbered link to another library, as libblas.so.3 is, gives that one's key."""
        found: dict[str, Binary | str] = {}
        for path in filter(SHARED.fullmatch, self.files):
            file = self.folder / path
            if not file.is_symlink():
                entry = read_from_disk(str(file), path, ())
                if isinstance(entry, Binary):
                    found[library_key(entry.soname or path)] = entry
            elif ".so." in path and not file.exists():
                target = library_key(file.readlink().name)
                if target != library_key(path):
                    found[library_key(path)] = target
        return found

    def links(self) -> set[str]:
        """The other names that `-l` takes."""
        names = map(library_key, (*self.matching(SHARED), *self.matching(STATIC)))
        return set(names) - self.libraries.keys()

    @cached_property
    def headers(self) -> set[str]:
        """As `#include` would write them."""
        found = {path for path in self.matching(HEADER) if not path.endswith((".txt", ".md"))}
        roots = {top for path in found if VERSIONED.fullmatch(top := path.partition("/")[0])}
        for name in filter(PKG_CONFIG.fullmatch, self.files):
            if (file := self.folder / name).is_file():
                text = file.read_text(errors="replace")
                roots.update(re.findall(r"(?:-I\$\{includedir\}|/include)/([\w.+-]+)", text))
        below = {p.partition("/")[2] for p in found if p.partition("/")[0] in roots}
        return (found | below) - {""}


def shortest_headers(packages: list[Published]) -> dict[str, list[str]]:
    """A folder stands for all that is in it, unless several packages put files there."""
    owners = defaultdict(set)
    for package in packages:
        for folder in {f for header in package.headers for f in folders_of(header)}:
            owners[folder].add(package.name)
    found = {}
    for package in packages:
        names = {
            next((f for f in folders_of(header) if len(owners[f]) == 1), header)
            for header in package.headers
        }
        telling = [name for name in names if not COMMON_HEADER.fullmatch(name)]
        telling.sort(
            key=lambda name: (name.rstrip("/").count("/"), name[-1] != "/", len(name), name)
        )
        # Where many share a folder, the folder still says more than nothing.
        shared = {posixpath.dirname(name.rstrip("/")) for name in telling[MOST_HEADERS:]} - {""}
        rest = sorted((f"{folder}/" for folder in shared), key=lambda name: (len(name), name))
        found[package.name] = sorted({*telling[:MOST_HEADERS], *rest[:MOST_HEADERS]})
    return found


def folders_of(path: str) -> Iterator[str]:
    return (path[: match.end()] for match in re.finditer("/", path))


def spack_name(name: str, is_python: bool, names: set[str]) -> str:
    name = name.replace("_", "-").removeprefix("xorg-")
    short = re.sub(r"-(devel|dev|headers|cpp)$", "", name)
    forms = (f"py-{name}", name) if is_python else (name, short, short.removeprefix("lib"))
    return next((form for form in forms if form in names), "")


def package_rows(packages: list[Published], spack: set[str]) -> Iterator[Iterable[object]]:
    headers = shortest_headers(packages)
    for package in packages:
        modules = [name for name in package.matching(MODULE) if name not in COMMON_MODULES]
        programs = [path for path in package.files if path.startswith(("bin/", "sbin/"))]
        traits = {
            "programs": any(not re.search(r"[-_]config$|/\.", path) for path in programs)
            or package.has_entry_points(),
            "static": bool(package.matching(STATIC)),
        }
        required = {spec.split()[0] for spec in package.depends}
        is_python = bool(modules) and not package.libraries and not headers[package.name]
        yield (
            package.name,
            package.version,
            spack_name(package.name, is_python or package.name.startswith("pybind11"), spack),
            [trait for trait, holds in traits.items() if holds],
            sorted(package.parts()),
            sorted(name for name in required - package.parts() if not RUNTIME.fullmatch(name)),
            sorted(package.libraries),
            sorted(package.links()),
            headers[package.name],
            package.matching(CMAKE) if not is_python else [],
            package.matching(PKG_CONFIG),
            modules,
        )


def library_rows(packages: list[Published]) -> Iterator[Iterable[object]]:
    """A library is known by those of its symbols that other libraries use most."""
    toolchain = Knowledge().libraries
    binaries = [b for p in packages for b in p.libraries.values() if isinstance(b, Binary)]
    uses = Counter(name for binary in binaries for name in binary.imported())
    definers = defaultdict(set)
    for binary in binaries:
        key = library_key(binary.name)
        for name in binary.exported():
            if len(name) <= LONGEST_SYMBOL:
                definers[name].add(key)
    libc = toolchain.named("libc")
    for package in packages:
        for key, binary in sorted(package.libraries.items()):
            if isinstance(binary, str):
                yield key, package.name, [binary], []
                continue
            names = [
                name
                for name in set(binary.exported()) - binary.versions
                if len(name) > 5 and len(definers.get(name, ())) == 1 and not INLINED.match(name)
            ]
            starts = Counter(name[:3] for name in names)
            names.sort(key=lambda name: (-uses[name], -starts[name[:3]], len(name), name))
            own = [name for name in names[: 4 * MOST_SYMBOLS] if not (libc and libc.defines(name))]
            needs = (name for name in binary.needed if not is_everywhere(name))
            yield key, package.name, sorted(set(map(library_key, needs))), own[:MOST_SYMBOLS]


def is_everywhere(name: str) -> bool:
    return library_key(name) in ("c", "m", "dl", "rt", "pthread", "gcc_s", "stdc++", "ld-linux-x86")


def write(name: str, columns: str, rows: Iterable[Iterable[object]]) -> None:
    lines = ["# Written by scripts/list_packages.py from conda-forge's packages. Do not edit."]
    lines.append("\t".join(columns.split()))
    for row in rows:
        cells = (" ".join(cell) if isinstance(cell, list) else str(cell) for cell in row)
        lines.append("\t".join(cells).rstrip("\t"))
    (builtin_rules() / "packages" / name).write_text("\n".join(lines) + "\n")


def main() -> None:
    ranked, spack, *folders = sys.argv[1:]
    ranks = {name: rank for rank, name in enumerate(Path(ranked).read_text().split())}
    packages = [Published(Path(folder)) for folder in folders]
    packages.sort(key=lambda package: (ranks.get(package.name, len(ranks)), package.name))
    names = {path.name.lstrip("_").replace("_", "-") for path in Path(spack).iterdir()}
    write(
        "packages.tsv",
        "name version spack traits parts requires libraries links headers cmake pkg_config python",
        package_rows(packages, names),
    )
    write("libraries.tsv", "library package needs symbols", library_rows(packages))


if __name__ == "__main__":
    main()
