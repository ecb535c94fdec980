from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, renaming, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import SpecUse
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("exact-target", Severity.WARNING)
def exact_target(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`target=aarch64` is the generic processor alone, and `target=aarch64:` the whole family."""
    return reported(recipe, _faults(recipe, knowledge))


def _faults(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    tests = [(use, target) for use in recipe.events(SpecUse) for target in _targets(use)]
    # A recipe that tells single processors apart may mean the generic one.
    if any(":" not in name and name not in knowledge.spack.target_families for _, name in tests):
        return
    for use, name in tests:
        if name in knowledge.spack_api.generic_targets and use.name != "requires":
            old, new = f"target={name}", f"target={name}:"
            yield Fault(
                use,
                f"{old} matches only the generic {name} processor, which few builds are for",
                f"Write {new} for the whole family",
                mend=renaming(use, old, new) if use.spells_out(old) else None,
            )


def _targets(use: SpecUse) -> Iterator[str]:
    for key, values in use.spec.root.settings if use.spec else ():
        if key == "target" and not isinstance(values, bool):
            yield from values
