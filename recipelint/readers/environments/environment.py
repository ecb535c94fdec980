"""A whole environment: its manifest, its concrete specs, and where they are installed."""

from collections import defaultdict
from collections.abc import Sequence

from recipelint.knowledge import Knowledge
from recipelint.model.environments import Environment
from recipelint.readers.environments import repositories
from recipelint.readers.environments.installed import find_installed
from recipelint.readers.environments.lock import Lock
from recipelint.readers.environments.manifest import Manifest
from recipelint.readers.environments.scopes import Scopes
from recipelint.readers.environments.spec_lists import SpecLists, spec_of
from recipelint.readers.files import Files, join

MANIFEST, LOCK = "spack.yaml", "spack.lock"


def read_environment(
    folder: str, files: Files, other_repos: Sequence[str], knowledge: Knowledge
) -> Environment:
    path, lock_path = join(folder, MANIFEST), join(folder, LOCK)
    lock = Lock(lock_path, files) if files.is_file(lock_path) else None
    concrete = lock.concrete if lock else None
    if not files.is_file(path):
        return Environment(lock_path, {}, concrete, {})
    given = repositories.repositories_in(other_repos, files)
    scopes = Scopes(path, files, repositories.spack_root(folder, given))
    repos = repositories.listed_in(scopes, given)
    legacy = _syntaxes(lock, [*repos.folders, *other_repos], files)
    lists, manifest = SpecLists(scopes, legacy, knowledge), Manifest(scopes, legacy)
    asked = tuple(manifest.asked(lists.roots))
    roots = (spec_of(root, lock.is_before_spack_1 if lock else legacy[0]) for root in lists.roots)
    unlocked = (root.root.name for root in roots if not (lock and lock.may_have(root, knowledge)))
    versions = defaultdict(set)
    for name, version in (*manifest.own_versions(), *((c.name, c.version) for c in concrete or ())):
        versions[name].add(version)
    gaps = [*scopes.unread, *lists.gaps, *manifest.gaps]
    # A lock shows which definitions held, and with --spack-repo a missing recipe is told of.
    gaps += [*(() if lock else lists.conditional), *(() if other_repos else repos.absent)]
    installed, not_found = find_installed(scopes, concrete or (), files)
    return Environment(
        path,
        {scope.path: scope.text for scope in scopes},
        concrete,
        versions,
        asked,
        tuple(dict.fromkeys(filter(None, unlocked))),
        repos.folders,
        (*repos.absent_sites, *scopes.unread),
        installed,
        not_found,
        tuple(gaps),
    )


def _syntaxes(lock: Lock | None, repos: Sequence[str], files: Files) -> list[bool]:
    """Whether specs are read as before Spack 1: both ways, if the signs are none or disagree."""
    by_layout = repositories.are_before_spack_1(repositories.repositories_in(repos, files))
    signs = (by_layout, lock.is_before_spack_1 if lock else None)
    return sorted({sign for sign in signs if sign is not None} or {True, False}, reverse=True)
