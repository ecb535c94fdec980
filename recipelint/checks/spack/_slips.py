"""Makes a finding of something that the reader recorded."""

from recipelint.model.conditions import ALWAYS, Condition
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Slip, SpackRecipe


def example_of(recipe: SpackRecipe, when: Condition) -> tuple[str, ...]:
    label = None if when is ALWAYS else recipe.build.label(when)
    return (label,) if label else ()


def report(
    recipe: SpackRecipe, slip: Slip, message: str, fix: str, severity: Severity | None = None
) -> Finding:
    """For a fault in the code itself, which stands whether or not an example spec is found."""
    return Finding(message, slip.at, fix, variants=example_of(recipe, slip.when), severity=severity)
