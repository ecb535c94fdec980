"""A crate's features, and the `-sys` crates that its lock file leads to."""

import re
from collections import defaultdict
from collections.abc import Iterator

from recipelint.knowledge.tables import Table, parse_table
from recipelint.model.wants import Sought, Want, Wants
from recipelint.readers.source.tree import Tree

_TOP, _LOCK = "Cargo.toml", "Cargo.lock"
_ASIDE = re.compile(r"(^|/)(examples?|tests?|fuzz|bench\w*|vendor|xtask)/")
_MOST_MANIFESTS = 200


def read(tree: Tree) -> Wants | None:
    if _TOP not in tree.texts:
        return None
    paths = [path for path, _ in tree.named(r"Cargo\.toml") if not _ASIDE.search(path)]
    top, found = _table(tree, _TOP), Wants()
    members = [top] if "package" in top else [_table(tree, p) for p in paths[:_MOST_MANIFESTS]]
    declared = [each for member in members for each in _dependencies(member)]
    if "package" in top:
        names = [*top.table("features"), *(name for name, is_optional in declared if is_optional)]
        found.features = dict.fromkeys((*names, "default"), tree.place(_TOP))
    names = [name for name, is_optional in declared if not is_optional]
    if _LOCK in tree.texts:
        found.wants += _reached(tree, names)
    else:
        found.wants += (Want(Sought.CRATE, _with_sys(name), tree.place(_TOP)) for name in names)
    return found


def _table(tree: Tree, path: str) -> Table:
    tree.spend(len(tree.texts[path]) // 10)
    return parse_table(tree.place(path).path, tree.texts[path])


def _dependencies(manifest: Table) -> Iterator[tuple[str, bool]]:
    """Each with whether a feature or an unusual platform decides it."""
    targets = manifest.table("target")
    scopes = [(targets.table(name), name == "cfg(unix)") for name in targets]
    for scope, is_usual in ((manifest, True), *scopes):
        for name, entry in scope.table("dependencies").data.items():
            is_optional = isinstance(entry, dict) and bool(entry.get("optional"))
            yield name, is_optional or not is_usual
            if isinstance(entry, dict) and "vendored" in str(entry.get("features")):
                yield f"{name.removesuffix('-sys')}-src", is_optional or not is_usual


def _with_sys(name: str) -> str:
    """With no lock file, a crate is taken to wrap the `-sys` crate of its name."""
    return name if name.endswith(("-sys", "-src")) else f"{name}-sys"


def _reached(tree: Tree, names: list[str]) -> Iterator[Want]:
    """Every crate that they lead to, since one may stand for a library or for a copy of it."""
    needs: dict[str, list[str]] = defaultdict(list)
    for package in _table(tree, _LOCK).tables("package"):
        needs[package.text("name")] += (each.split()[0] for each in package.texts("dependencies"))
    reached = dict.fromkeys(names)
    for name in names:
        further = [each for each in dict.fromkeys(needs.get(name, ())) if each not in reached]
        reached |= dict.fromkeys(further)
        names += further
    text = tree.texts[_LOCK]
    for name in (each for each in reached if each.endswith(("-sys", "-src"))):
        yield Want(Sought.CRATE, name, tree.place(_LOCK, max(text.find(f'name = "{name}"'), 0)))
