from collections.abc import Iterator, Sequence

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import requirements
from recipelint.knowledge import Knowledge
from recipelint.model.directives import Directive, DirectiveKind
from recipelint.model.edits import Replace, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.spack import SpackRecipe
from recipelint.model.versions import lies_far_above, narrowly_missed, version_key

_KINDS = (
    DirectiveKind.PATCH,
    DirectiveKind.CONFLICTS,
    DirectiveKind.VARIANT,
    DirectiveKind.RESOURCE,
    DirectiveKind.PROVIDES,
)


@rule("missed-version", Severity.WARNING)
def missed_version(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A `when=` misses the releases that it was written for."""
    directives = recipe.directives
    by_ranges: dict[str, list[Directive]] = {}
    for each in (*requirements(recipe), *(d for kind in _KINDS for d in directives.of(kind))):
        for spec in each.whens or ():
            if spec.root.versions and spec.root.name in ("", recipe.build.name):
                by_ranges.setdefault(spec.root.versions, []).append(each)
    numbered = (each for each in directives.versions if each[:1].isdigit())
    newest = max(numbered, key=version_key, default=None) if by_ranges else None
    for ranges, listed in by_ranges.items():
        each = listed[0]
        if missed := narrowly_missed(ranges, directives.versions):
            yield _just_below(listed, ranges, *missed)
        # An external installation may have a later version, and provide more.
        elif newest and each.kind is not DirectiveKind.PROVIDES and lies_far_above(ranges, newest):
            yield Finding(
                f"@{ranges} lies far above the newest release, {newest}",
                each.place_of(ranges),
                "Correct the number, or write ^name@... for a dependency's version",
            )
        elif newest and _has_lost_its_zero(ranges, newest, directives.versions):
            message = f"@{ranges} takes in every release; did you mean @:0.{ranges[1:]}?"
            yield Finding(message, each.place_of(ranges), f"Write @:0.{ranges[1:]}")


def _has_lost_its_zero(ranges: str, newest: str, versions: Sequence[str]) -> bool:
    """`@:17` in a package whose releases began with 0."""
    ceiling = ranges.removeprefix(":")
    if ceiling == ranges or not ceiling.isdecimal() or not lies_far_above(ceiling, newest):
        return False
    return any(version.startswith("0.") for version in versions)


def _just_below(listed: Sequence[Directive], ranges: str, bound: str, version: str) -> Finding:
    """To Spack 1.2 is older than 1.2.0, so `@1.2.0:` leaves it out."""
    places = [each.place_of(bound) for each in listed]
    lines = dict.fromkeys(Place(at.path, at.line) for at in places)
    # A lone 1.2 would take in 1.2.1 as well.
    whole = {bound: f"={version}", f"{bound}:{version}": version}
    old, new = (ranges, whole[ranges]) if ranges in whole else (bound, version)
    return Finding(
        f"@{ranges} leaves out version {version}, which to Spack is not {bound}",
        places[0],
        f"Write {new}",
        mend=unsafe(*(Replace(line, old, new) for line in lines)),
    )
