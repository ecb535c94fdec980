"""Finds where an environment's packages are installed."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from recipelint.model.environments import Concrete
from recipelint.model.places import Gap, Place
from recipelint.readers.built.records import read_record
from recipelint.readers.built.views import members_of, prefix_of
from recipelint.readers.conda.nodes import child, items, scalars
from recipelint.readers.environments.scopes import Scopes
from recipelint.readers.files import Files, join

_INDEX = ".spack-db/index.json"
_PADDING = "__spack_path_placeholder__"
_REMEDY = "name the store with --built, or run `spack lint` where it is installed"


def find_installed(
    scopes: Scopes, concrete: Sequence[Concrete], files: Files
) -> tuple[tuple[str, ...], tuple[Gap, ...]]:
    """The prefixes, and the signs of others that are installed and were not found.

    Concretizing and installing leave the same files in the environment, but for its views.
    """
    wanted = {each.hash: each.name for each in concrete if not each.is_external}
    recorded: dict[str, str] = {}
    listed = _stores(scopes) if wanted else []
    for store in dict.fromkeys(filter(None, listed)):
        recorded = _recorded(store, wanted, files) | recorded
    found, gaps = [], []
    # A view need not hold every package, so the store that it leads to is asked for the others.
    lacking = {name for key, name in wanted.items() if key not in recorded}
    stores: dict[str, None] = {}
    for view in dict.fromkeys(_views(scopes)) if lacking else ():
        for member in members_of(view):
            if os.path.basename(member) not in lacking:
                continue
            if prefix := prefix_of(member):
                above = (str(p) for p in Path(prefix).absolute().parents if (p / _INDEX).is_file())
                if store := next(above, ""):
                    stores[os.path.relpath(store)] = None
                else:
                    found.append(prefix)
            elif os.path.isfile(join(member, "spec.json")):
                found.append(view)  # copies, which can be read without the store
            else:
                reason = f"this view leads to packages that are not at hand; {_REMEDY}"
                gaps.append(Gap(reason, Place(view)))
    for store in stores:
        recorded = _recorded(store, wanted, files) | recorded
    found += (os.path.relpath(path) for path in recorded.values() if os.path.isdir(path))
    if gone := [path for path in recorded.values() if not os.path.isdir(path)]:
        more = f", like {len(gone) - 1} more," if len(gone) > 1 else ""
        reason = f"{gone[0]}{more} is installed by the store's index, and is not there; {_REMEDY}"
        gaps.append(Gap(reason, Place(scopes.own.path)))
    # Where a view is asked for, its absence shows that nothing was installed.
    if listed and listed[0] is None and not (found or gaps or _keeps_view(scopes)):
        reason = "it has no view and its store was not found, so nothing installed was read"
        gaps.append(Gap(f"{reason}; {_REMEDY}", Place(scopes.own.path)))
    return tuple(dict.fromkeys(found)), tuple(dict.fromkeys(gaps))


def _keeps_view(scopes: Scopes) -> bool:
    """By default it does, and else the first scope that speaks of views decides."""
    view = next(filter(None, (scope.get("view") for scope in scopes)), None)
    return [each.text.lower() for each in scalars(view)] not in (["false"], ["no"], ["off"])


def _stores(scopes: Scopes) -> list[str | None]:
    """Its own, or else Spack's default, and then those upstream; None for one not at hand."""
    trees = ((scope.get("config", "install_tree"), scope) for scope in scopes)
    own = [(each.text, s) for tree, s in trees for each in scalars(child(tree, "root") or tree)]
    upstream = [
        (each.text, scope)
        for scope in scopes
        for _, entry in scope.entries("upstreams")
        for each in scalars(child(entry, "install_tree"))
    ]
    listed = (*(own[:1] or [("$spack/opt/spack", scopes.own)]), *upstream)
    return [scopes.path(*each) for each in listed]


def _views(scopes: Scopes) -> Iterator[str]:
    written = [(".spack-env/view", scopes.own)]
    for scope in scopes:
        for view in [each for _, each in scope.entries("view")] or items(scope.get("view")):
            written += [(each.text, scope) for each in scalars(child(view, "root") or view)]
    for path in filter(None, (scopes.path(*each) for each in written)):
        # The view is a link, by its full path, into a folder beside it. Moving them breaks it.
        folder, name = os.path.split(path)
        yield path if os.path.exists(path) else join(folder, f"._{name}")


def _recorded(store: str, wanted: dict[str, str], files: Files) -> dict[str, str]:
    """Each hash's prefix by the store's own index, since a site may lay them out as it likes."""
    while not files.is_file(index := join(store, _INDEX)):
        padding = [name for name in files.names(store) if _PADDING.startswith(name)]
        if not padding:
            return {}
        store = join(store, padding[0])
    installs = read_record(index, files).child("database").child("installs")
    records = ((key, installs.child(key)) for key in wanted)
    return {key: record.text("path") for key, record in records if record.data.get("installed")}
