"""Makes a finding of something that the reader recorded."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from recipelint.model.conditions import ALWAYS, Condition
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.spack import Slip, SpackRecipe


def example_of(recipe: SpackRecipe, when: Condition) -> tuple[str, ...]:
    label = None if when is ALWAYS else recipe.build.label(when)
    return (label,) if label else ()


def report(
    recipe: SpackRecipe, slip: Slip, message: str, fix: str, severity: Severity | None = None
) -> Finding:
    """For a fault in the code itself, which stands whether or not an example spec is found."""
    return Finding(message, slip.at, fix, variants=example_of(recipe, slip.when), severity=severity)


def once_each(found: Iterable[tuple[str, Finding]]) -> Iterator[Finding]:
    """One finding for each name, with its other places as related ones."""
    by_name: dict[str, list[Finding]] = {}
    for name, finding in found:
        by_name.setdefault(name, []).append(finding)
    for findings in by_name.values():
        first, *others = sorted(findings, key=lambda f: (f.severity is not None, f.at))
        places = dict.fromkeys(each.at for each in others if each.at != first.at)
        also = (Related("and here", place) for place in places)
        yield replace(first, related=(*first.related, *also))
