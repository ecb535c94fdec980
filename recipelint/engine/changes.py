"""Works out which recipes a set of changed files can affect."""

import os
from collections.abc import Collection, Iterator, Sequence
from typing import TYPE_CHECKING

from recipelint.engine.inputs import (
    SPACK_RECIPE,
    VARIANT_FOLDER,
    Input,
    Kind,
    is_base_class,
    is_searched,
    owners,
    search,
)
from recipelint.engine.settings import matches
from recipelint.model.findings import NOT_READ, Undecided
from recipelint.model.places import Place
from recipelint.readers.files import Files, join

if TYPE_CHECKING:
    from recipelint.readers.git import GitFiles

_READ_BY_RECIPES = (".sh", ".bash", ".bat", ".yaml", ".yml", ".py", ".patch")
_SHARED_BY_RECIPES = (".sh", ".bash", ".jinja", "conda_build_config.yaml")


def affected_by(paths: Collection[str], files: Files) -> set[Input]:
    """Each file's own recipe, and the Spack recipes that inherit from it."""
    found = {recipe for path in paths for recipe in owners(path, files)}
    classes = [p for p in paths if is_base_class(p) or os.path.basename(p) == SPACK_RECIPE]
    if classes:
        from recipelint.readers.spack.repository import users_of

        found.update(Input(Kind.SPACK, join(path)) for path in users_of(classes, files))
    return found


def may_source(paths: Collection[str], root: str, files: Files) -> set[Input]:
    """A script that belongs to no recipe could be read by any conda recipe beside it."""
    shared = (p for p in paths if p.endswith(_SHARED_BY_RECIPES) and _is_in_view(p))
    if not any(not owners(path, files) for path in shared):
        return set()
    return {found for found in search(root) if found.kind is Kind.CONDA}


def pinned_by(paths: Collection[str], pinning: Collection[str], root: str) -> set[Input]:
    """A channel's variant file counts for every conda recipe, whatever its name and place."""
    if not pinning or set(map(os.path.realpath, pinning)).isdisjoint(map(os.path.realpath, paths)):
        return set()
    return {found for found in search(root) if found.kind is Kind.CONDA}


def unread_submodules(files: "GitFiles", root: str, exclude: Sequence[str]) -> Iterator[Undecided]:
    for path, problem in files.repository.unread.items():
        is_wanted = files.is_inside(path, root) and _is_in_view(os.path.relpath(path, root))
        if is_wanted and not matches(path, exclude):
            reason = f"this submodule has changed, and {problem}"
            yield Undecided(reason, Place(os.path.relpath(path)), NOT_READ)


def _is_in_view(path: str) -> bool:
    return all(
        name in (os.pardir, VARIANT_FOLDER) or is_searched(name) for name in path.split(os.sep)
    )


def not_checked_out(
    files: "GitFiles", recipes: Collection[Input], root: str
) -> Iterator[Undecided]:
    """What a sparse checkout lacks of a change below `root`, and of the recipes that it affects."""
    folders = {os.path.dirname(os.path.abspath(found.path)) for found in recipes}
    folders |= {join(folder, os.pardir, VARIANT_FOLDER) for folder in folders}
    for path in files.repository.left_out():
        is_changed = path in files.changed and files.is_inside(path, root)
        may_matter = path.endswith(_READ_BY_RECIPES) and _is_in_view(os.path.relpath(path, root))
        if os.path.dirname(path) in folders or (is_changed and may_matter):
            reason = "it is outside the sparse checkout; add it with `git sparse-checkout add`"
            yield Undecided(reason, Place(os.path.relpath(path)), NOT_READ)


def merged_into(commit: str) -> str | None:
    """If HEAD in the working directory is a merge of this commit, the other side of that merge."""
    from recipelint.readers.git import Repository

    repository = Repository(os.curdir)
    return repository.commit("HEAD^1") if repository.commit("HEAD^2") == commit else None


def contains(commit: str) -> bool:
    """Whether HEAD in the working directory is this commit, or a merge of it."""
    from recipelint.readers.git import Repository

    return commit in map(Repository(os.curdir).commit, ("HEAD", "HEAD^2"))
