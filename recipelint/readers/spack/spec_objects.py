"""`spec`, and what methods get from it: dependencies, variants, versions and prefixes."""

from __future__ import annotations

import ast
from collections.abc import Sequence

from recipelint.model.axes import PLATFORM, VERSION, dependency_axis
from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of, one_of
from recipelint.model.syntax import Node
from recipelint.model.text import hole, is_literal, symbol
from recipelint.model.values import Kind
from recipelint.model.versions import version_key
from recipelint.readers.spack.evaluation import Evaluation
from recipelint.readers.spack.python import strings
from recipelint.readers.spack.python.machine import Machine
from recipelint.readers.spack.python.operators import ORDERINGS
from recipelint.readers.spack.python.values import (
    Arguments,
    Item,
    Native,
    Object,
    Unknown,
    Value,
    boolean,
)
from recipelint.readers.spack.variant_objects import OtherVariants, Variants

_LISTS = ("directories", "names", "basenames", "libraries")
_FLAG_STRINGS = ("ld_flags", "link_flags", "search_flags", "cpp_flags", "include_flags")


def folder(label: str) -> strings.Path:
    return strings.Path(symbol(f"{{{label}}}"))


class Symbolic(Object):
    """Something that a build fills in, and that holds no surprise: a path, a compiler, a flag."""

    seen_as = Kind.SYMBOL

    def __init__(self, label: str) -> None:
        self.label = label

    @property
    def title(self) -> str:
        return self.label

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        label = f"{self.label}.{name}"
        if name in _LISTS:
            return _Paths(label)
        if name in _FLAG_STRINGS:
            return hole(f"{{{label}}}")
        if hasattr(str, name):
            return strings.attribute(m, self.text(m, node), name, node)
        return folder(label) if name in ("prefix", "path", "source_path") else Symbolic(label)

    def call(self, m: Machine, args: Arguments) -> Value:
        if self.label.endswith((".joined", ".up_to")):
            given = ", ".join(repr(v) for v in args.values if isinstance(v, str | int))
            return Symbolic(f"{self.label}({given})")
        return super().call(m, args)

    def lookup(self, m: Machine, key: Value, node: Node) -> Value:
        return folder(f"{self.label}[{key}]") if type(key) is int else Unknown(m, node)

    def truth(self, m: Machine, node: Node) -> Condition:
        return m.unread(self.label, 0)

    def text(self, m: Machine, node: Node) -> Value:
        return symbol(f"{{{self.label}}}")


class _Paths(Symbolic):
    seen_as = Kind.PATHS

    @property
    def stands_for(self) -> str:
        return f"{{{self.label}}}"

    def text(self, m: Machine, node: Node) -> Value:
        return strings.printed(m, self, node)

    def members(self, m: Machine, node: Node) -> Sequence[Item]:
        return [m.item(folder(f"{self.label}[*]"), node)]


class Name(Symbolic):
    """A name that tests compare with strings: a provider's, a compiler's, a platform's."""

    def __init__(self, label: str, spec: str) -> None:
        super().__init__(label)
        self.spec = spec

    def compare(self, m: Machine, op: type[ast.cmpop], other: Value, node: Node) -> Condition:
        if op is ast.Eq and isinstance(m, Evaluation) and isinstance(other, str) and other:
            return m.space.of(self.spec + other)
        return m.undecided(node)

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        return self if name in ("family", "name") else super().attribute(m, name, node)


class Compiler(Symbolic):
    seen_as = Kind.COMPILER

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        return Name("compiler.name", "%") if name == "name" else super().attribute(m, name, node)


class Literal(Symbolic):
    """`Version("1.2")`."""

    def text(self, m: Machine, node: Node) -> Value:
        return self.label

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        return Unknown(m, node)

    def compare(self, m: Machine, op: type[ast.cmpop], other: Value, node: Node) -> Condition:
        if isinstance(other, Literal):
            same = ORDERINGS[op](version_key(self.label), version_key(other.label))
            return ALWAYS if same else NEVER
        return m.undecided(node)


class _Version(Symbolic):
    seen_as = Kind.VERSION

    def __init__(self, subject: str) -> None:
        super().__init__(f"{subject}.version".lstrip("."))
        self.subject = subject

    def compare(self, m: Machine, op: type[ast.cmpop], other: Value, node: Node) -> Condition:
        assert isinstance(m, Evaluation)
        if not isinstance(other, Literal):
            return m.undecided(node)
        if self.subject and op in (ast.GtE, ast.Lt):
            newer = m.space.axes.ranges(dependency_axis(self.subject), f"{other.label}:")
            return newer if op is ast.GtE else ~newer
        if self.subject or VERSION not in m.space.axes:
            return m.undecided(node)
        bound, versions = version_key(other.label), m.space.axes[VERSION].values
        return one_of(VERSION, (v for v in versions if ORDERINGS[op](version_key(v), bound)))

    def text(self, m: Machine, node: Node) -> Value:
        assert isinstance(m, Evaluation)
        pinned = "" if self.subject else m.space.pinned.versions.lstrip("=")
        return pinned if pinned and not set(pinned) & set(":,") else super().text(m, node)


class SpecObject(Object):
    """The package's own spec, or that of the dependency `subject`."""

    seen_as = Kind.SPEC

    def __init__(self, subject: str = "") -> None:
        self.subject = subject

    @property
    def title(self) -> str:
        return self.subject

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        assert isinstance(m, Evaluation)
        subject = self.subject
        label = f"{subject}.{name}".lstrip(".")
        if name in ("satisfies", "intersects"):
            return Native(self._satisfies)
        if name in ("prefix", "home"):
            return folder(label)
        if name == "version":
            return _Version(subject)
        if name == "name":
            return Name(label, "^") if subject else m.package.name
        if name == "variants":
            return OtherVariants(subject) if subject else Variants()
        if name in ("platform", "os", "target"):
            return Name(name, f"{name}=")
        if name == "architecture":
            return _Architecture(subject)
        if name == "compiler":
            return Compiler(name)
        if name == "format":
            return Native(_format)
        if name in ("package", "compiler_flags", "extra_attributes") or hasattr(dict, name):
            return Unknown(m, node)
        return Symbolic(label)

    def _satisfies(self, m: Evaluation, args: Arguments) -> Value:
        def test(text: Value) -> Value:
            return boolean(m.satisfies(text, args.node, self.subject))

        return m.each(args.get(0), test, args.node)

    def contains(self, m: Machine, value: Value, node: Node) -> Condition:
        assert isinstance(m, Evaluation)
        return m.satisfies(value, node, self.subject, anywhere=True)

    def lookup(self, m: Machine, key: Value, node: Node) -> Value:
        assert isinstance(m, Evaluation)
        if not isinstance(key, str) or not is_literal(key):
            return Unknown(m, node)
        name = key.partition(":")[0]
        if not self.subject:
            if name == m.package.name:
                return self
            m.look_up_dependency(name, node)
        return SpecObject(name)

    def text(self, m: Machine, node: Node) -> Value:
        return strings.printed(m, self, node)


class _Architecture(SpecObject):
    """It is tested as a spec is, and prints as `platform-os-target`."""

    def text(self, m: Machine, node: Node) -> Value:
        return Symbolic(f"{self.subject}.architecture".lstrip(".")).text(m, node)


def _format(m: Machine, args: Arguments) -> Value:
    return hole(f"{{{m.source.label(args.node)}}}")


def version_literal(m: Machine, args: Arguments) -> Value:
    text = args.get(0)
    plain = isinstance(text, str) and is_literal(text) and not set(text) & set(":,")
    return Literal(text) if plain else Unknown(m, args.node)


class HostPlatform(Symbolic):
    """`sys.platform` or `platform.system()`. Every package has the axis that it tests."""

    def _is(self, word: Value) -> Condition:
        name = {"win32": "windows", "win": "windows", "linux2": "linux"}.get(
            word.lower(), word.lower()
        )
        return one_of(PLATFORM, [name])

    def compare(self, m: Machine, op: type[ast.cmpop], other: Value, node: Node) -> Condition:
        return self._is(other) if op is ast.Eq and isinstance(other, str) else m.undecided(node)

    def contains(self, m: Machine, value: Value, node: Node) -> Condition:
        return self.compare(m, ast.Eq, value, node)

    def call(self, m: Machine, args: Arguments) -> Value:
        words = [each for each in args.values if isinstance(each, str)]
        return boolean(any_of(map(self._is, words))) if words else self

    def attribute(self, m: Machine, name: str, node: Node) -> Value:
        return self if name in ("startswith", "lower") else Unknown(m, node)
