from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import own_versions, releases, requirements
from recipelint.knowledge import Knowledge
from recipelint.model.directives import Requirement
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.versions import is_bounded, is_release

_SHORTEST_SERIES = 4


@rule("unpinned-version", Severity.WARNING)
def unpinned_version(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Each earlier release pins a dependency, and the newest was left out.

    After two such releases the pins are more likely to have been dropped, unless the dependency
    is still there and has the package's own version numbers.
    """
    for name, listed in recipe.directives.requirements.items():
        if len(listed) < _SHORTEST_SERIES:
            continue
        pins = [each for each in listed if each.constraint and is_bounded(each.constraint)]
        ordered = releases(recipe) if len({p.constraint for p in pins}) >= _SHORTEST_SERIES else []
        if len(ordered) < 2:
            continue
        newest = ordered[-1]
        covers = [(each, own_versions(recipe, each)) for each in listed if each.constraint]
        everything = recipe.directives.versions_in(":")
        bounds = (v for each, v in covers if v != everything or each in pins)
        if any(versions is None or newest in versions for versions in bounds):
            continue
        is_required = any(newest in (own_versions(recipe, each) or ()) for each in listed)
        pinned = {version: each for each, v in covers if each in pins for version in v or ()}
        previous = next((each for each in reversed(ordered) if each in pinned), "")
        if not (last := pinned.get(previous)):
            continue
        # A pin under a variant is not missed where that variant does not exist.
        if not _has_its_variants(last, newest, recipe):
            continue
        is_in_step = is_required and last.constraint.removeprefix("=") == previous
        if previous == ordered[-2] or is_in_step:
            has_heir = any(_starts_at(each, newest, recipe) for each in requirements(recipe))
            yield Finding(
                f"{name} is pinned for each release up to {previous}, and not for {newest}",
                last.at,
                f"Add the pin for {newest}",
                severity=Severity.NOTE if has_heir and not is_required else None,
            )


def _starts_at(requirement: Requirement, version: str, recipe: SpackRecipe) -> bool:
    """A dependency that is new in this release shows that someone went through them for it."""
    versions = own_versions(recipe, requirement) or ()
    return [each for each in versions if is_release(each)] == [version]


def _has_its_variants(pin: Requirement, version: str, recipe: SpackRecipe) -> bool:
    on = (f"+{n}" for spec in pin.whens or () for n, value in spec.root.settings if value is True)
    spec = " ".join((f"@={version}", *on))
    return recipe.directives.space.possible(recipe.directives.condition(spec))
