"""`spec["name"]` raises unless the spec has that dependency, of its own or through another."""

from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import example_of, once_each, report
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build, Role
from recipelint.model.conditions import NEVER, ON, Choice, Condition, all_of, any_of, switch
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.space import Space
from recipelint.model.spack import Lookup, Oddity, SpackRecipe
from recipelint.model.spelling import nearest

Outcome = Finding | Undecided


@rule("unguarded-dependency", Severity.ERROR)
def unguarded_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Outcome]:
    """It is declared, but not for every spec that gets here."""
    outcomes = []
    for lookup in recipe.dependency_lookups:
        if lookup.name in recipe.surroundings.dependency_names():
            message = f'spec["{lookup.name}"] is read for specs that do not depend on {lookup.name}'
            fix = f'Read it only under spec.satisfies("^{lookup.name}"), or widen its depends_on'
            outcomes.append((lookup.name, _outcome(recipe, lookup, message, fix)))
    return _merged(outcomes)


@rule("unknown-dependency", Severity.ERROR)
def unknown_dependency(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Outcome]:
    """It is not declared at all."""
    spack = knowledge.spack
    return _merged(
        [
            (lookup.name, _undeclared(recipe, lookup, knowledge))
            for lookup in recipe.dependency_lookups
            if recipe.surroundings.dependency_names().isdisjoint((lookup.name, ""))
            if lookup.name not in (*spack.compilers, *spack.implicit_dependencies)
        ]
    )


@rule("unknown-dependency", Severity.ERROR)
def unknown_package_tested(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A test of a misspelt or renamed dependency. Any other name may be a site's own package."""
    for slip in recipe.slips_of(Oddity.UNDECLARED_TESTED):
        name, declared = slip.subject, sorted(recipe.surroundings.dependency_names())
        renamed = (d for d in declared if d.startswith(f"{name}-") or d.replace("-", "") == name)
        meant = next(renamed, None) or nearest(name, declared, 1 + len(name) // 8)
        if meant and recipe.surroundings.is_unknown(name):
            message = f"there is no package {name}, so ^{name} never matches; did you mean {meant}?"
            yield report(recipe, slip, message, f"Write ^{meant}", Severity.WARNING)


def _merged(outcomes: list[tuple[str, Outcome | None]]) -> Iterator[Outcome]:
    yield from once_each((name, each) for name, each in outcomes if isinstance(each, Finding))
    yield from (each for _, each in outcomes if isinstance(each, Undecided))


def _undeclared(recipe: SpackRecipe, lookup: Lookup, knowledge: Knowledge) -> Outcome | None:
    name, declared = lookup.name, sorted(recipe.surroundings.dependency_names())
    around = recipe.surroundings
    virtual = next((v for v in declared if name in knowledge.spack.virtuals.get(v, ())), None)
    if virtual:
        untested = all_of(
            ~switch(axis) for axis in lookup.when.axes if axis[0] == "^" and "@" not in axis
        )
        goal, _ = _alone(recipe, lookup._replace(when=lookup.when & untested), tuple(Role), False)
        if "%" in lookup.when.axes or not (label := recipe.build.label(goal)):
            return None
        message = f'spec["{name}"] fails with any other provider of {virtual}'
        fix = f'Read spec["{virtual}"]'
        return Finding(message, lookup.at, fix, variants=(label,), severity=Severity.WARNING)
    meant = nearest(name, declared) or next((d for d in declared if name.lower() in d), None)
    hint = f"; did you mean {meant}?" if meant else ""
    message = f'spec["{name}"] is read, but {recipe.build.name} does not depend on {name}{hint}'
    fix = "Correct the name, or add a depends_on"
    if not lookup.computed and (name != name.lower() or around.is_unknown(name)):
        return Finding(message, lookup.at, fix, variants=example_of(recipe, lookup.when))
    outcome = _outcome(recipe, lookup, message, fix)
    doubtful = isinstance(outcome, Finding) and (outcome.severity or around.heirs_name(name))
    return None if doubtful else outcome


def _outcome(recipe: SpackRecipe, lookup: Lookup, message: str, fix: str) -> Outcome | None:
    # The two cheap ways to a no come first.
    if not Space(recipe.build.space.axes).possible(lookup.when & ~lookup.present):
        return None
    if recipe.surroundings.always_supplied(lookup.name):
        return None
    goal, others = _alone(recipe, lookup, (Role.HOST, Role.RUN))
    if not (label := recipe.build.label(goal)):
        return None
    # No spec gets past a test of a package that does not exist.
    tested = set(others) - recipe.surroundings.dependency_names()
    if any(map(recipe.surroundings.is_unknown, sorted(tested))):
        return None
    if not recipe.surroundings.at_hand(others) or not recipe.complete:
        remedy = "name the repositories that it builds on with --spack-repo"
        return Undecided(f"{lookup.name} may come with another dependency; {remedy}", lookup.at)
    # A build tool may bring it along, but not every version of Spack would find it there.
    severity = Severity.WARNING if _alone(recipe, lookup, tuple(Role))[0] is NEVER else None
    return Finding(message, lookup.at, fix, variants=(label,), severity=severity)


def _alone(
    recipe: SpackRecipe, lookup: Lookup, through: tuple[Role, ...], virtuals: bool = True
) -> tuple[Condition, list[str]]:
    """When it is reached and no dependency in these roles supplies it, and which are there."""
    build = recipe.build
    goal = lookup.when & ~lookup.present
    excluded = {lookup.name}
    usable: dict[str, dict[Condition, str]] = {}
    while (choice := build.space.example(goal)) is not None:
        usable = usable or _constraints_by_name(build, through)
        asked = _asked(usable, {**build.space.preferred(), **choice})
        # A dependency that a test looks into is taken to be there, as the test wants it.
        for axis in (axis for axis, value in choice.items() if axis[0] == "^" and value == ON):
            tested, _, variant = axis[1:].partition(" ")
            asked[tested] = f"{asked.get(tested, '')} +{variant}"
        asked = {name: spec for name, spec in asked.items() if name not in excluded}
        name = recipe.surroundings.supplier(asked, lookup.name, virtuals)
        if name is None:
            return goal, list(asked)
        if name not in usable and f"^{name}" not in choice:
            break  # only its variants are tested
        goal &= ~any_of(usable.get(name, ())) & ~switch(f"^{name}")
        excluded.add(name)
    return NEVER, []


def _asked(usable: dict[str, dict[Condition, str]], choice: Choice) -> dict[str, str]:
    """The dependencies that a configuration may have, each with what it asks of them."""
    holding = {
        name: [spec for when, spec in specs.items() if when.given(choice) is not NEVER]
        for name, specs in usable.items()
    }
    return {name: " ".join(specs) for name, specs in holding.items() if specs}


def _constraints_by_name(build: Build, roles: tuple[Role, ...]) -> dict[str, dict[Condition, str]]:
    found: dict[str, dict[Condition, str]] = {}
    for each in build.dependencies:
        if each.role in roles:
            specs = found.setdefault(each.name, {})
            specs[each.when] = f"{specs.get(each.when, '')} {each.constraint}"
    return found
