from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import requirements
from recipelint.knowledge import Knowledge
from recipelint.model.directives import DirectiveKind
from recipelint.model.edits import Replace, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.spack import SpackRecipe
from recipelint.model.versions import narrowly_missed

_KINDS = (
    DirectiveKind.PATCH,
    DirectiveKind.CONFLICTS,
    DirectiveKind.VARIANT,
    DirectiveKind.RESOURCE,
    DirectiveKind.PROVIDES,
)


@rule("missed-version", Severity.WARNING)
def missed_version(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """To Spack 1.2 is older than 1.2.0, so `@1.2.0:` leaves it out."""
    directives = recipe.directives
    seen = set()
    for each in (*requirements(recipe), *(d for kind in _KINDS for d in directives.of(kind))):
        for spec in each.whens or ():
            ranges = spec.root.versions
            if ranges and ranges not in seen:
                seen.add(ranges)
                if missed := narrowly_missed(ranges, directives.versions):
                    bound, version = missed
                    at = each.place_of(bound)
                    # A lone 1.2 would take in 1.2.1 as well.
                    whole = {bound: f"={version}", f"{bound}:{version}": version}
                    old, new = (ranges, whole[ranges]) if ranges in whole else (bound, version)
                    yield Finding(
                        f"@{ranges} leaves out version {version}, which to Spack is not {bound}",
                        at,
                        f"Write {new}",
                        mend=unsafe(Replace(Place(at.path, at.line), old, new)),
                    )
