"""Whether one spec, as it is written, may ask for all that another does."""

from collections.abc import Iterable

from msgspec import structs

from recipelint.knowledge import Knowledge
from recipelint.model.specs import RESERVED, Spec, SpecNode
from recipelint.model.versions import in_range, is_plain_range


def joined(specs: Iterable[Spec]) -> Spec:
    """The spec that the cells of a matrix make together."""
    root = SpecNode()
    dependencies: dict[tuple[str, str], SpecNode] = {}
    for spec in specs:
        root = _both(root, spec.root)
        for node in spec.dependencies:
            key = node.sigil, node.name
            dependencies[key] = _both(dependencies[key], node) if key in dependencies else node
    return Spec(root, tuple(dependencies.values()))


def _both(one: SpecNode, other: SpecNode) -> SpecNode:
    return structs.replace(
        one,
        name=one.name or other.name,
        versions=other.versions or one.versions,
        settings=one.settings + other.settings,
    )


def may_satisfy(have: Spec, want: Spec, knowledge: Knowledge) -> bool:
    """False only where Spack would say no, whatever the recipes hold."""
    if not _may_meet(have.root, want.root, knowledge):
        return False
    compilers = knowledge.spack.compilers
    # After `%` may stand a toolchain's name, which Spack replaces.
    telling = (n for n in want.dependencies if n.name and (n.sigil == "^" or n.name in compilers))
    return all(any(_may_meet(h, node, knowledge) for h in have.dependencies) for node in telling)


def _may_meet(have: SpecNode, want: SpecNode, knowledge: Knowledge) -> bool:
    if want.name and want.name != have.name:
        aliases = knowledge.spack.compilers
        is_alias = want.sigil and aliases.get(want.name, want.name) == aliases.get(have.name)
        if not (is_alias or want.name in knowledge.spack_conventions.virtuals):
            return False
    if want.versions and not _may_lie_in(have.versions, want.versions):
        return False
    return all(_may_set(have, key, value) for key, value in want.settings)


def _may_lie_in(versions: str, ranges: str) -> bool:
    is_one = versions.lstrip("=")[:1].isdigit() and not set(versions) & set(":,")
    if is_one and versions != ranges and is_plain_range(ranges):
        return in_range(versions.lstrip("="), ranges)
    return bool(versions)


def _may_set(have: SpecNode, key: str, wanted: bool | tuple[str, ...]) -> bool:
    values = [value for name, value in have.settings if name == key]
    words = {word for value in values if not isinstance(value, bool) for word in value}
    if isinstance(wanted, bool):
        return wanted in values
    if key in RESERVED:
        # Spack respells the others, and `target=a` may be part of an `arch=`.
        is_plain = key in ("target", "os", "platform") and ":" not in "".join((*wanted, *words))
        return not (is_plain and words) or words >= set(wanted)
    return wanted == ("*",) or words >= set(wanted)


def size_of(spec: Spec) -> int:
    """Comparing two specs takes up to the product of their sizes."""
    return sum(1 + len(node.settings) for node in (spec.root, *spec.dependencies))


def sorted_spec(spec: Spec) -> Spec:
    """Equal for two that differ only in the order of their parts."""

    def ordered(node: SpecNode) -> SpecNode:
        return structs.replace(node, settings=tuple(sorted(node.settings, key=str)))

    return Spec(ordered(spec.root), tuple(sorted(map(ordered, spec.dependencies), key=str)))
