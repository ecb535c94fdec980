"""What a package class and its ancestors declare, filed by kind."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from functools import cached_property

from recipelint.model.places import InputError
from recipelint.model.text import is_literal, literal_prefix
from recipelint.model.versions import BRANCHES, version_key
from recipelint.readers.spack.directives import Declaration
from recipelint.readers.spack.python.scopes import Class, Module
from recipelint.readers.spack.python.values import Value, options
from recipelint.readers.spack.repository import package_name
from recipelint.readers.spack.specs import SpecError, parse_spec
from recipelint.readers.spack.variants import Definition, as_word


class Package:
    def __init__(self, name: str, cls: Class, legacy: bool) -> None:
        self.name = name
        self.cls = cls
        self.legacy = legacy
        self.declared: dict[str, list[Declaration]] = defaultdict(list)
        for ancestor in reversed(cls.lineage):
            for declaration in ancestor.declarations:
                self.declared[declaration.kind].append(declaration)
        #: False if it may have variants that could not be read.
        self.complete = cls.complete
        self.variants: dict[str, list[Definition]] = {}
        for kind in ("variant", "build_system", "generator"):
            for declaration in self.declared.get(kind, ()):
                self._define(kind if kind != "variant" else declaration.get(0, "name"), declaration)

    @classmethod
    def of(cls, module: Module) -> Package:
        """The package of a recipe: the class named after its folder, or else the last one."""
        source = module.source
        name = package_name(os.path.basename(os.path.dirname(os.path.abspath(source.path))))
        classes = [c for c in module.classes if c.bases or not c.complete]
        named = [c for c in classes if c.name.lower().strip("_") == name.replace("-", "").lower()]
        if not named:
            named = [c for c in classes if any(each.declarations for each in c.lineage)]
            if not named:
                raise InputError(source.path, "not a Spack recipe: it defines no package class")
            name = re.sub(r"(?<=\w)(?=[A-Z])", "-", named[-1].name.strip("_")).lower()
        return cls(name, named[-1], "spack_repo" not in source.text)

    def _define(self, name: Value, declaration: Declaration) -> None:
        if not isinstance(name, str) or not is_literal(name):
            self.complete = False
            return
        earlier = self.variants.get(name, ())
        key = declaration.whens, declaration.guard
        kept = [d for d in earlier if (d.declaration.whens, d.declaration.guard) != key]
        if declaration.kind == "generator":
            declaration = declaration._replace(whens=("build_system=cmake",))
            kept = []
        self.variants[name] = [*kept, Definition(declaration)]

    @cached_property
    def versions(self) -> list[str] | None:
        """The one that Spack would pick first, then the others; None if some were not read."""
        ranks = {}
        for declaration in self.declared.get("version", ()):
            version, keywords = as_word(declaration.get(0, "ver")), declaration.keywords
            if version is None:
                return None
            ranks[version] = (
                keywords.get("preferred") is True,
                keywords.get("deprecated") is not True,
                version[:1].isdigit() and not version.endswith(BRANCHES),
                version_key(version),
            )
        return sorted(ranks, key=ranks.__getitem__, reverse=True) or None

    @cached_property
    def dependencies(self) -> dict[str, list[Declaration]]:
        """By name. Those whose name could not be read are under the empty name."""
        found = defaultdict(list)
        for kind in ("depends_on", "extends"):
            for declaration in self.declared.get(kind, ()):
                for when, spec in options(declaration.get(0, "spec")):
                    guarded = declaration._replace(values=[spec], guard=declaration.guard & when)
                    found[self._name_in(spec)].append(guarded)
        if "python" in found and "extends" in self.declared:
            found["python-venv"] += [d for d in found["python"] if d.kind == "extends"]
        return dict(found)

    def _name_in(self, spec: Value) -> str:
        if not isinstance(spec, str):
            return ""
        start = literal_prefix(spec)
        if start != spec:
            start = (
                start[: max(start.find(sign) for sign in "@ +~")]
                if set(start) & set("@ +~")
                else ""
            )
            start = start.partition("@")[0]
        try:
            return parse_spec(start, self.legacy).root.name
        except SpecError:
            return ""
