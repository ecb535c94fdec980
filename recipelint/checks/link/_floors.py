"""The oldest C library or macOS that a package installs on, and the newest that it needs."""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from recipelint.checks.link._declared import declared_versions
from recipelint.knowledge.libraries import LibcVersions
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, Need
from recipelint.model.constraints import Numbers, lowest, numbers


class Floor(Struct, frozen=True):
    version: Numbers
    #: Who says so, as a clause.
    said: str
    #: Patterns for the recipe's line that sets it.
    words: tuple[str, ...] = ()


def libc_floor(built: Built) -> Floor | None:
    libc = built.site.libraries.libc
    return _floor(built, "manylinux", libc.packages, [libc.version_key])


def macos_floor(built: Built) -> Floor | None:
    macos = built.site.systems.macos
    return _floor(built, "macosx", macos.version_packages, macos.version_keys)


def _floor(
    built: Built, tag_kind: str, packages: Sequence[str], keys: Iterable[str]
) -> Floor | None:
    if tags := built.package.wheel_tags:
        found = [(numbers(t.floor), t.text) for t in tags if t.kind == tag_kind and t.floor]
        return Floor(min(found)[0], f"the wheel is tagged {min(found)[1]}") if found else None
    for key in keys:
        stated = declared_versions(built, packages, key)
        floor = max(stated, key=lambda each: lowest(each.constraint), default=None)
        if floor and (oldest := lowest(floor.constraint)):
            # A floor from the variant's key has no dependency of its name.
            named = [] if floor.name == key else [re.escape(floor.name) + r"\b"]
            return Floor(oldest, f"{floor} is declared", (*named, r"stdlib\(.c.\)"))
    return None


def libc_version(need: Need, libc: LibcVersions) -> Numbers:
    name = libc.aliases.get(need.version) or need.version.removeprefix(libc.prefix)
    return numbers(name) if need.version.startswith(libc.prefix) else ()


def newest_libc_need(binary: Binary, libc: LibcVersions) -> Need | None:
    return max(binary.imports, key=lambda need: libc_version(need, libc), default=None)
