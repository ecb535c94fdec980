"""Targets in `Makefile.am` that link a package's libraries without its library folders."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from recipelint.model.places import Place
from recipelint.model.source import DroppedFlags, option_key
from recipelint.readers.source.autoconf import Autoconf
from recipelint.readers.source.tree import Tree

FILES = r".*\.am|Makefile\.(mk|include|inc)"

_ASSIGNMENT = re.compile(r"^ *([\w@]+)[ \t]*[+:?]?=((?:.*\\\n)*.*)", re.MULTILINE)
_INCLUDE = re.compile(r"^include +(\S+)", re.MULTILINE)
_REFERENCE = re.compile(r"\$[({](\w+)[)}]|@(\w+)@")
_LINKS = re.compile(r"(?:(?!AM_)(.+)_|AM_)?(?:LIBADD|LDADD|LDFLAGS)|LIBS")

#: What each variable refers to, and where.
Variables = dict[str, dict[str, Place]]


def dropped_flags(tree: Tree, autoconf: Autoconf) -> Iterator[DroppedFlags]:
    lonely = autoconf.substituted() - autoconf.passed_on()
    switches = autoconf.switches() if lonely else {}
    for path, _ in tree.named(r"(GNU)?[Mm]akefile\.am") if lonely else ():
        variables: Variables = defaultdict(dict)
        if not _read(tree, path, path, variables, set()):
            continue
        found: dict[str, dict[str, Place]] = defaultdict(dict)
        for name in list(variables):
            if not (link := _LINKS.fullmatch(name)) or _is_archive(target := link[1] or ""):
                continue
            linked = _reach(tree, variables, name)
            for library, at in linked.items():
                prefix = library.removesuffix("_LIBS")
                wanted = f"{prefix}_LDFLAGS"
                is_dropped = prefix != library and wanted in lonely and wanted not in linked
                if is_dropped and wanted not in _link_flags(tree, variables, target):
                    found[prefix][re.sub(r"_la$", ".la", target) or "every program"] = at
        for prefix, targets in found.items():
            # A component's prefix, such as `accelerator_cuda`, ends in its option.
            names = product(("with", "enable"), (prefix, prefix.rpartition("_")[2]))
            named = {option_key(f"--{verb}-{name.lower()}") for verb, name in names}
            keys = frozenset(named | switches.get(prefix, set()))
            yield DroppedFlags(prefix, tuple(targets), next(iter(targets.values())), keys)


def _is_archive(target: str) -> bool:
    return target.endswith("_a")


def _link_flags(tree: Tree, variables: Variables, target: str) -> set[str]:
    """A target's own LDFLAGS replace AM_LDFLAGS. With no target, any program's will do."""
    if target:
        own = f"{target}_LDFLAGS"
        roots = [own if own in variables else "AM_LDFLAGS", f"{target}_LINK"]
    else:
        roots = [name for name in variables if name.endswith("_LDFLAGS")]
    roots += [f"{target}_LIBADD", f"{target}_LDADD", "LDADD"]
    return {name for root in (*roots, "LDFLAGS", "LIBS") for name in _reach(tree, variables, root)}


def _reach(tree: Tree, variables: Variables, root: str) -> dict[str, Place]:
    reached: dict[str, Place] = {}
    waiting = [root]
    while waiting:
        references = variables.get(waiting.pop(), {})
        tree.spend(1 + len(references))
        for name, at in references.items():
            if name not in reached:
                reached[name] = at
                waiting.append(name)
    return reached


def _read(tree: Tree, main: str, path: str, variables: Variables, seen: set[str]) -> bool:
    """False if a fragment that it includes, and that could hold the flags, is not at hand."""
    if path in seen:
        return True
    if path not in tree.texts or len(seen) > 500:
        return False
    seen.add(path)
    text = tree.texts[path]
    for found in _ASSIGNMENT.finditer(text):
        references = variables[found[1]]
        for reference in _REFERENCE.finditer(found[2].partition("#")[0]):
            name = reference[1] or reference[2]
            if name not in references:
                references[name] = tree.place(path, found.start(2) + reference.start())
    return all(
        _read(tree, main, _resolve(tree, main, path, name), variables, seen)
        for name in _INCLUDE.findall(text)
    )


def _resolve(tree: Tree, main: str, path: str, name: str) -> str:
    start, _, rest = name.partition("/")
    folder = posixpath.dirname(main)
    if "top_srcdir" in start:
        while folder and f"{folder}/configure.ac" not in tree.texts:
            folder = posixpath.dirname(folder)
    elif start in ("%D%", "%reldir%"):
        folder = posixpath.dirname(path)
    elif "srcdir" not in start:
        rest = name
    return posixpath.normpath(posixpath.join(folder, rest))
