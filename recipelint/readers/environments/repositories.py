"""The repositories of an environment, and what they tell of the Spack that uses them."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from recipelint.model.places import Gap, InputError
from recipelint.readers.conda.nodes import child, items, scalars
from recipelint.readers.environments.scopes import Scopes, not_at_hand
from recipelint.readers.files import Files, join
from recipelint.readers.spack.repository import Repository

_IN_SPACK = re.compile(r"(.*)/var/spack/(?:repos|environments)/[^/]+")


class Listed(Struct, frozen=True):
    folders: tuple[str, ...]
    #: Those that are not on this machine, and that `--spack-repo` does not seem to name either.
    absent: tuple[Gap, ...]
    #: Those of them that are a site's, and so may add or override any recipe.
    absent_sites: tuple[Gap, ...]


def repositories_in(folders: Sequence[str], files: Files) -> list[Repository]:
    found: list[Repository] = []
    for folder in folders:
        with suppress(InputError):  # reported when the recipes are looked for
            found += Repository.under(files, folder)
    return found


def spack_root(folder: str, given: Sequence[Repository]) -> str | None:
    """The Spack that holds the environment, or else one of the repositories that were named."""
    for path in (folder, *(each.root for each in given)):
        found = _IN_SPACK.fullmatch(os.path.abspath(path))
        if found and os.path.isfile(join(found[1], "bin/spack")):
            return found[1]
    return None


def are_before_spack_1(repositories: Sequence[Repository]) -> bool | None:
    """Spack 1 still reads a site's old layout, so only that of the built-in one tells."""
    if any(each.needs_spack_1 for each in repositories):
        return False
    return any(each.namespace == "builtin" for each in repositories) or None


def listed_in(scopes: Scopes, given: Sequence[Repository]) -> Listed:
    """A list before Spack 1.0, and since then a mapping whose entries may be clones."""
    folders: list[str] = []
    absent: dict[Gap, set[str]] = {}
    for scope in scopes:
        entries = scope.entries("repos") or [("", each) for each in items(scope.get("repos"))]
        for key, entry in entries:
            for written in scalars(child(entry, "destination") or child(entry, "git") or entry):
                if (path := scopes.path(written.text, scope)) and os.path.exists(path):
                    below = [join(path, each.text) for each in scalars(child(entry, "paths"))]
                    folders += below or [path]
                else:
                    name = os.path.basename(written.text.rstrip("/")).removesuffix(".git")
                    absent[not_at_hand(written, scope, "it")] = {key, name} - {""}
    known = {os.path.realpath(folder) for folder in folders}
    spare = [each for each in given if os.path.realpath(each.root) not in known]
    gaps = tuple(_not_among(absent, spare))
    sites = tuple(gap for gap in gaps if "builtin" not in absent[gap])
    return Listed(tuple(dict.fromkeys(folders)), gaps, sites)


def _not_among(absent: dict[Gap, set[str]], given: Sequence[Repository]) -> Iterator[Gap]:
    """One that is written as a variable has no name, and any site's repository may be it."""
    names = {each.namespace for each in given}
    names.update(os.path.basename(os.path.abspath(each.root)) for each in given)
    sites = sum(each.namespace != "builtin" for each in given)
    for gap, called in absent.items():
        is_nameless = all("$" in name for name in called)
        if is_nameless and sites:
            sites -= 1
        elif not called & names:
            yield gap
