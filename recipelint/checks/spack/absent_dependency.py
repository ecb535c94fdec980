"""`spec["name"]` raises unless the spec has that dependency, of its own or through another."""

from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import example_of
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.conditions import NEVER, ON, Condition, any_of, switch
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.spack import Lookup, SpackRecipe
from recipelint.model.spelling import nearest
from recipelint.model.text import is_literal


def _alone(
    recipe: SpackRecipe, lookup: Lookup, through: tuple[Role, ...]
) -> tuple[Condition, bool]:
    """When the lookup is reached and nothing could supply the package; and whether that is sure."""
    build, sure = recipe.build, True
    goal = lookup.when & ~lookup.present
    asked: set[str] = set()
    while (choice := build.space.example(goal)) is not None:
        whole = {**build.space.preferred(), **choice}
        there = [
            (each.name, each.when)
            for each in build.dependencies
            if each.name not in asked and each.when.given(whole) is not NEVER
            if each.role in through or each.name in recipe.surroundings.providers(lookup.name)
        ]
        tested = [axis for axis, value in choice.items() if axis[0] == "^" and value == ON]
        there += [(axis[1:], switch(axis)) for axis in tested if axis[1:] not in asked]
        for name, _ in there:
            brings = recipe.surroundings.brings(name, lookup.name)
            if brings:
                others = (each.when for each in build.dependencies if each.name == name)
                goal &= ~any_of(others) & ~switch(f"^{name}")
                asked.add(name)
                break
            sure &= brings is False
        else:
            return goal, sure
    return NEVER, True


def _outcome(
    recipe: SpackRecipe, lookup: Lookup, message: str, fix: str
) -> Iterator[Finding | Undecided]:
    goal, sure = _alone(recipe, lookup, (Role.HOST, Role.RUN))
    if not (label := recipe.build.label(goal)):
        return
    if not sure or not recipe.complete:
        remedy = "name the repositories that it builds on with --spack-repo"
        yield Undecided(f"{lookup.name} may come with another dependency; {remedy}", lookup.at)
        return
    # Whether a build tool's own dependencies can be looked up differs between Spack's versions.
    severity = Severity.WARNING if _alone(recipe, lookup, tuple(Role))[0] is NEVER else None
    if severity is None or _is_declared(lookup):
        yield Finding(message, lookup.at, fix, variants=(label,), severity=severity)


def _is_declared(lookup: Lookup) -> bool:
    return f"^{lookup.name}" not in lookup.present.axes


@rule("unguarded-dependency", Severity.ERROR)
def unguarded_dependency(
    recipe: SpackRecipe, knowledge: Knowledge
) -> Iterator[Finding | Undecided]:
    for lookup in filter(_is_declared, recipe.dependency_lookups):
        if recipe.build.space.example(lookup.when & ~lookup.present) is not None:
            message = f'spec["{lookup.name}"] is read for specs that do not depend on {lookup.name}'
            fix = f'Read it only under spec.satisfies("^{lookup.name}"), or widen its depends_on'
            yield from _outcome(recipe, lookup, message, fix)


@rule("unknown-dependency", Severity.ERROR)
def unknown_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding | Undecided]:
    for lookup in recipe.dependency_lookups:
        if _is_declared(lookup) or lookup.name in (
            *knowledge.spack.compilers,
            *knowledge.spack.implicit_dependencies,
        ):
            continue
        name, build = lookup.name, recipe.build
        declared = {dependency.name for dependency in build.dependencies}
        if not all(map(is_literal, declared)):
            continue
        virtuals = [
            v for v, among in knowledge.spack.virtuals.items() if v in declared and name in among
        ]
        if virtuals and not any(axis[0] in "^%" for axis in lookup.when.axes):
            others = declared - {*virtuals}
            label = build.label(lookup.when)
            if label and not any(
                recipe.surroundings.brings(other, name) for other in sorted(others)
            ):
                message = f'spec["{name}"] fails with any other provider of {virtuals[0]}'
                fix = f'Read spec["{virtuals[0]}"]'
                yield Finding(message, lookup.at, fix, variants=(label,), severity=Severity.WARNING)
            continue
        meant = nearest(name, declared) or next(
            (d for d in sorted(declared) if name.lower() in d), None
        )
        hint = f"; did you mean {meant}?" if meant else ""
        message = f'spec["{name}"] is read, but {build.name} does not depend on {name}{hint}'
        fix = "Correct the name, or add a depends_on"
        if not lookup.computed and (
            name != name.lower() or recipe.surroundings.is_package(name) is False
        ):
            yield Finding(message, lookup.at, fix, variants=example_of(recipe, lookup.when))
        elif not recipe.surroundings.heirs_name(name):
            yield from _outcome(recipe, lookup, message, fix)
