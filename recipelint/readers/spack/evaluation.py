"""The machine that follows one package's methods, and what it learns about variants and specs."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of
from recipelint.model.flags import Tool
from recipelint.model.spack import Lookup, Oddity
from recipelint.model.text import HOLE, SYMBOL, is_literal
from recipelint.readers.spack.configurations import Configurations
from recipelint.readers.spack.python.machine import Machine
from recipelint.readers.spack.python.source import Node, Source
from recipelint.readers.spack.python.values import Item, Items, Table, Value
from recipelint.readers.spack.specs import RESERVED, Spec, SpecError, parse_spec
from recipelint.readers.spack.specs import Node as SpecNode

#: Each lookup that is recorded costs the checks a search.
_LOOKUP_STEPS = 100
_MACHINE = ("os", "target", "arch")
_ON_SELF = ("spec", "pkg", "define", "define_from_variant", "with_or_without", "enable_or_disable")


class Evaluation(Machine):
    def __init__(
        self, space: Configurations, own: Source, lacks: Callable[[str, str], bool]
    ) -> None:
        super().__init__()
        self.space = space
        self.package = space.package
        self.own = self.source = own
        #: Whether another package certainly has no variant of some name.
        self._lacks = lacks
        self.read: set[str] = set()
        self.reads_unknown = False
        self.dependency_lookups: dict[tuple[str, Node, Condition], Lookup] = {}
        self.variant_lookups: dict[tuple[str, Node, Condition], Lookup] = {}
        #: Where changes to the environment go; None in a method that is no part of the build.
        self.environment: list[Item] | None = None
        #: Each run of a configuring tool by the recipe's own code, with its arguments.
        self.runs: list[tuple[Tool, Item, list[Item]]] = []
        #: What methods have assigned to `self`.
        self.attributes: dict[str, Value] = {}

    def lose_sight_of(self, values: Iterable[Value]) -> None:
        self.reads_unknown |= any(getattr(value, "subject", None) == "" for value in values)

    def meant_by(self, name: str) -> str:
        if name.endswith("_env") and "env" in self.frame.names:
            return "env"
        value = self.package.cls.names.get(name)
        own = isinstance(value, Items | Table)
        return f"self.{name}" if own or name in _ON_SELF else super().meant_by(name)

    def parsed(self, text: str, node: Node) -> Spec | None:
        if not is_literal(text):
            self.reads_unknown |= text.lstrip("+~")[:1] in (HOLE, SYMBOL)
            return None
        try:
            return parse_spec(text, self.package.legacy)
        except SpecError as error:
            self.note(Oddity.BAD_SPEC, node, text, str(error))
            return None

    def audit(self, spec: Spec, node: Node, subject: str = "") -> None:
        """Note each variant that a spec names and that its package does not have."""
        owner = spec.root.name or subject
        if owner in ("", self.package.name):
            for name, value in spec.root.settings:
                first = value[0] if name in _MACHINE and not isinstance(value, bool) else ""
                if first in self.space.spack.platforms:
                    self.note(Oddity.UNKNOWN_VALUE, node, name, first)
                if (name in RESERVED and name != "platform") or self.catching:
                    continue
                if name == "platform" or self.knows(name, node, tolerated=True):
                    for each in [value] if isinstance(value, bool) else value:
                        self.audit_value(name, each, node)
        else:
            for name, _ in spec.root.settings:
                self.audit_other(owner, name, node)
        for dependency in spec.dependencies:
            for name, _ in dependency.settings:
                self.audit_other(dependency.name, name, node)

    def audit_other(self, package: str, variant: str, node: Node) -> None:
        if variant not in RESERVED and self.source is self.own and self._lacks(package, variant):
            self.note(Oddity.UNKNOWN_VARIANT, node, variant, package)

    def knows(self, name: str, node: Node, tolerated: bool = False) -> bool:
        if name not in self.package.variants and name not in RESERVED and not self.catching:
            # A loop or helper may try one spec on each of many names, whether declared or not.
            tried = tolerated and name not in self.source.segment(node)
            self.note(Oddity.UNKNOWN_VARIANT_TRIED if tried else Oddity.UNKNOWN_VARIANT, node, name)
        return name in self.package.variants

    def audit_value(self, name: str, value: str | bool, node: Node) -> None:
        if name == "platform":
            allowed = value in (*self.space.spack.platforms, *self.space.spack.other_platforms)
        elif any(each.is_switch for each in self.package.variants[name]):
            allowed = isinstance(value, bool) or not self.space.is_switch(name)
        elif (values := self.space.values(name)) and isinstance(value, str):
            allowed = value in values
        else:
            allowed = values is None or str(value).lower() in map(str.lower, values)
        if not allowed and value != "*":
            self.note(Oddity.UNKNOWN_VALUE, node, name, str(value))

    def satisfies(
        self, text: Value, node: Node, subject: str = "", anywhere: bool = False
    ) -> Condition:
        """A test of the package's spec, or of its dependency `subject`. `in` looks `anywhere`."""
        spec = self.parsed(text, node) if isinstance(text, str) else None
        if spec is None:
            self.reads_unknown |= not isinstance(text, str) and not subject
            return self.undecided(node)
        space, root = self.space, spec.root
        self.steps += len(self.package.versions or ()) >> 4 if root.versions else 0
        self.audit(spec, node, subject)
        for other in spec.dependencies if not subject else ():
            if other.sigil == "^" and other.name and other.name not in self.package.dependencies:
                self.note(Oddity.UNDECLARED_TESTED, node, other.name)
        if not subject and root.name in ("", self.package.name):
            self.read.update(name for name, _ in root.settings)
            return space.of(str(text))
        if not subject and self._is_bare(root, anywhere):
            self.note(Oddity.BARE_NAME_IN if anywhere else Oddity.BARE_NAME, node, root.name, text)
            return self.undecided(node)
        if root.name in ("", subject):
            first = space.details(f"^{subject}", root)
        elif subject or anywhere:
            first = space.dependency(root)
        else:
            first = self.undecided(node)
        return all_of((first, *map(space.dependency, spec.dependencies)))

    def _is_bare(self, root: SpecNode, anywhere: bool) -> bool:
        name, package = root.name, self.package
        if anywhere:
            return name not in package.dependencies and (
                name in package.variants or name.replace(".", "").isdigit()
            )
        provided = (v for each in package.declared.get("provides", ()) for v in each.values)
        return not any(not isinstance(each, str) or each.startswith(name) for each in provided)

    def look_up(self, name: str, node: Node, variant: bool = False) -> None:
        """Record an index that raises if the dependency or variant is not there."""
        if self.catching or self.source is not self.own:
            return
        space = self.space
        present = space.exists(name) if variant else space.present(name)
        if present is not ALWAYS and (when := self.reached) & ~present is not NEVER:
            self.spend(_LOOKUP_STEPS)
            lookups = self.variant_lookups if variant else self.dependency_lookups
            lookups[name, node, when] = Lookup(
                name, self.source.place(node), when, present, name not in self.source.segment(node)
            )
