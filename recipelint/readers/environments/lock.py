"""spack.lock: the concrete specs, and the roots that they were made for."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from recipelint.knowledge import Knowledge
from recipelint.model.environments import Concrete
from recipelint.model.places import InputError
from recipelint.model.specs import Spec
from recipelint.readers.built.records import Fields, read_record
from recipelint.readers.built.spack import spec_of
from recipelint.readers.environments.matching import joined, may_satisfy, size_of, sorted_spec
from recipelint.readers.files import Files
from recipelint.readers.spack.specs import SpecError, parse_spec

MAX_STEPS = 5_000_000
#: Those of Spack 0.17 to 0.23, and of 1.x.
_OLD_VERSIONS, _NEW_VERSIONS = ("3", "4", "5"), ("6", "7")
_NAME = re.compile(r"(?:[\w-]+\.)*([\w-]*)")


class Lock:
    def __init__(self, path: str, files: Files) -> None:
        lock = read_record(path, files)
        version = lock.child("_meta").text("lockfile-version")
        if version not in (*_OLD_VERSIONS, *_NEW_VERSIONS):
            remedy = "concretize it again, with Spack 0.17 or newer"
            raise InputError(path, f"lockfile version {version or '?'} is not read; {remedy}")
        self.is_before_spack_1 = version in _OLD_VERSIONS
        included = lock.child("include_concrete")
        parts = [lock, *map(included.child, included.data)]
        self.concrete = tuple(_concrete(parts))
        self._path, self._steps = path, 0
        self._unread: set[str] = set()
        self._roots: dict[str, dict[Spec, None]] = defaultdict(dict)
        for text in (root.text("spec") for part in parts for root in part.children("roots")):
            try:
                spec = sorted_spec(joined([parse_spec(text, self.is_before_spack_1)]))
                self._roots[spec.root.name][spec] = None
            except SpecError:
                self._unread.update(_NAME.findall(text)[:1])

    def may_have(self, root: Spec, knowledge: Knowledge) -> bool:
        """Whether it was concretized with such a root. Spack keeps each in its own spelling."""
        alike = self._roots[name := root.root.name]
        if not name or name in self._unread or sorted_spec(root) in alike:
            return True
        for spec in alike:
            self._steps += size_of(spec) * size_of(root)
            if self._steps > MAX_STEPS:
                raise InputError(self._path, f"its roots take over {MAX_STEPS:,} steps to match")
            if may_satisfy(spec, root, knowledge):
                return True
        return False


def _concrete(parts: Iterable[Fields]) -> Iterator[Concrete]:
    listed = (each.child("concrete_specs") for each in parts)
    nodes = {key: specs.child(key) for specs in listed for key in specs.data}
    for key, node in nodes.items():
        name, namespace = node.text("name"), node.text("namespace")
        is_external, prefix = bool(node.data.get("external")), node.child("external").text("path")
        spec = spec_of(node, nodes)
        yield Concrete(name, node.text("version"), namespace, key, spec, is_external, prefix)
