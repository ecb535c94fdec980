from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._supplies import Supplies
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.setups import Setup


@rule("missing-run-exports", Severity.WARNING)
def missing_run_exports(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """With several outputs it is not known which one the tests are for, nor which should export."""
    recipe, tested = setup.recipe, setup.recipe.tested_library
    if not (setup.has_conventions and tested) or recipe.has_run_exports or setup.build.noarch:
        return
    if len(recipe.rendered.output_names) == 1 and Supplies(setup.in_build, knowledge).languages:
        pin = setup.spell(f"{{{{ pin_subpackage('{setup.build.name}') }}}}")
        yield Finding(
            f"{setup.build.name} has a shared library and headers, and no run_exports",
            setup.build.at,
            f"Add run_exports with {pin}",
            (Related("the tests look for the library", tested),),
            setup.variants,
        )
