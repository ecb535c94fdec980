from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._absent import variant_faults
from recipelint.checks.spack._directives import can_apply, requirements
from recipelint.checks.spack._faults import Fault, example_of, once_each, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import SpecUse
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("no-such-variant", Severity.ERROR)
def no_such_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A `depends_on` asks for a variant or a value that the dependency lacks."""
    return once_each(_asked(recipe, knowledge))


def _asked(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[tuple[str, Finding]]:
    for each in requirements(recipe):
        spec = each.spec
        if spec is None or not (spec.root.settings or spec.dependencies):
            continue
        for node in (spec.root, *spec.dependencies):
            for word, message, fix in variant_faults(recipe.index, node, knowledge):
                # `++name` is handed to whichever packages have that variant.
                is_handed_on = any(sign in (each.text or "") for sign in ("++", "~~", "=="))
                if not is_handed_on and can_apply(recipe, each):
                    example = example_of(recipe, each.when)
                    yield message, Finding(message, each.place_of(word), fix, variants=example)


@rule("no-such-variant", Severity.ERROR)
def value_tested(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return reported(recipe, _tested(recipe, knowledge))


def _tested(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    """A test of a variant that is missing altogether is `undefined-variant`."""
    for use in recipe.events(SpecUse):
        if use.spec and (use.spec.dependencies or use.subject):
            root = use.spec.root._replace(name=use.spec.root.name or use.subject)
            for node in (root, *use.spec.dependencies) if use.subject else use.spec.dependencies:
                for _, message, fix in variant_faults(
                    recipe.index, node, knowledge, only_values=True
                ):
                    fault, mark, hint = message.partition(";")
                    message = f"{fault}, so this never matches{mark}{hint}"
                    yield Fault(use, message, fix, Severity.WARNING)
