"""Which configurations a package allows: its conflicts, requirements and conditional values."""

from collections.abc import Iterator
from itertools import combinations

from recipelint.model.axes import COMPILER, PLATFORM, About, Axis, dependency_axis
from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of, any_of, is_known
from recipelint.model.specs import SpecNode
from recipelint.readers.spack.configurations import NONE, Configurations
from recipelint.readers.spack.specs import SpecError, parse_spec

#: Past this many alternatives, `requires` is taken to allow several of them at once.
_FEW_SPECS = 16


def constraints(space: Configurations) -> Iterator[Condition]:
    """One that could not be read in full is left out: it would block every example."""
    rules = [*_declared(space), *_dependencies(space), *_values(space), *_toolchain(space)]
    return (rule for rule in rules if rule is not NEVER and is_known(rule))


def _declared(space: Configurations) -> Iterator[Condition]:
    declared = space.package.declared
    for conflict in declared.get("conflicts", ()):
        yield ~(space.when(conflict) & space.of(conflict.get(0, "conflict_spec")))
    for requirement in declared.get("requires", ()):
        specs = [space.of(spec) for spec in requirement.values]
        yield ~space.when(requirement) | any_of(specs)
        if requirement.keywords.get("policy", "one_of") == "one_of" and len(specs) <= _FEW_SPECS:
            yield from (~(space.when(requirement) & a & b) for a, b in combinations(specs, 2))


def _values(space: Configurations) -> Iterator[Condition]:
    for name, definitions in space.package.variants.items():
        values = None if space.is_switch(name) else space.values(name)
        if not values:
            continue
        replaced = NEVER
        for definition in reversed(definitions):
            declared = space.when(definition.declaration)
            for value in values:
                allowed = (definition.values or {}).get(value, False)
                if allowed != "":
                    yield ~(declared & ~replaced & space.has(name, value) & ~space.of(allowed))
            replaced |= declared
        if definitions[-1].multi and any(
            a.about is About.MEMBER and a.name == name for a in space.axes
        ):
            yield any_of(space.picks(name, value) for value in reversed(values))
            sets = [group for group in definitions[-1].groups if group != [NONE]]
            groups = [any_of(space.picks(name, v) for v in g) for g in sets if len(sets) > 1]
            yield from (~(one & other) for one, other in combinations(groups, 2))


def _dependencies(space: Configurations) -> Iterator[Condition]:
    """What `depends_on` asks of a dependency, for those that some test looks into."""
    tested = {name for axis in space.axes if (name := axis.dependency)}
    for name in sorted(tested & space.package.dependencies.keys()):
        owner = dependency_axis(name)
        for declaration in space.package.dependencies[name]:
            try:
                root = parse_spec(declaration.values[0], space.package.legacy).root
            except SpecError:
                continue
            versions = root.versions if Axis(About.VERSION, owner=owner) in space.axes else ""
            asked = [
                s for s in root.settings if Axis(About.SWITCH, s[0], owner=owner) in space.axes
            ]
            details = space.details(owner, SpecNode(name, versions, tuple(asked)))
            if details is not ALWAYS:
                yield ~space.when(declaration) | details
    for virtual, providers in space.spack.virtuals.items():
        chosen = [space.present(name) for name in providers if dependency_axis(name) in space.axes]
        yield from (~(one & other) for one, other in combinations(chosen, 2))
        if virtual == "mpi" and virtual in space.package.dependencies:
            yield all_of(~each for each in chosen) | space.present(virtual)


def _toolchain(space: Configurations) -> Iterator[Condition]:
    if COMPILER in space.axes and PLATFORM in space.axes:
        for compiler, platform in space.spack.native_compilers.items():
            yield ~space.compiler(compiler) | space.of(f"platform={platform}")
