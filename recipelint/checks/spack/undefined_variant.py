from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.spack import Oddity, SpackRecipe
from recipelint.model.spelling import did_you_mean

_RESERVED = ("platform", "target", "os", "arch")


@rule("undefined-variant", Severity.ERROR)
def undefined_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding | Undecided]:
    """A test of a variant that does not exist is never true, and reading one raises."""
    for slip in recipe.slips_of(Oddity.UNKNOWN_VARIANT, Oddity.UNKNOWN_VARIANT_TRIED):
        name = slip.subject
        if slip.detail:
            ours = name in recipe.variants
            fix = (
                f"Put it before {slip.detail}: what follows ^ or % is that dependency's"
                if ours
                else f"Name a variant that {slip.detail} declares"
            )
            yield report(
                recipe, slip, f"{slip.detail} has no variant {name}", fix, Severity.WARNING
            )
        elif not recipe.complete:
            yield Undecided(f"{name} may be a variant of a base class that was not read", slip.at)
        elif not recipe.surroundings.heirs_name(name):
            hint = did_you_mean(name, (*recipe.variants, *_RESERVED))
            message = f"{recipe.build.name} has no variant {name}{hint}"
            fix = "Correct the name, declare the variant, or remove its use"
            tried = slip.kind is Oddity.UNKNOWN_VARIANT_TRIED and not hint
            yield report(recipe, slip, message, fix, Severity.NOTE if tried else None)


@rule("undefined-variant", Severity.ERROR)
def undefined_value(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for slip in recipe.slips_of(Oddity.UNKNOWN_VALUE) if recipe.complete else ():
        name, value = slip.subject, slip.detail
        values = (
            recipe.variants[name].values if name in recipe.variants else knowledge.spack.platforms
        )
        if name in _RESERVED[1:]:
            message = f"{value} is a platform, so {name}={value} never matches"
            fix = f"Write platform={value}"
        elif not values:
            message = f"{name} is a switch, so it is never the string {value}"
            fix = f"Test +{name} or ~{name}"
        elif value in ("True", "False"):
            message = f"{name} is not a switch, so +{name} and ~{name} never match"
            fix = f"Test one of its values, as in {name}={values[0]}"
        else:
            message = f"{name} has no value {value}{did_you_mean(value, values)}"
            fix = (
                f"Use one of {', '.join(values)}"
                if len(values) <= 12
                else "Use a value that the variant allows"
            )
        yield report(recipe, slip, message, fix)
