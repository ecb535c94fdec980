"""The flag rules, where they need a script's assignments or all variants at once."""

from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.flags.contradictory_flags import contradictions
from recipelint.checks.flags.malformed_flag import BATCH_VARIABLE
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity


@rule("contradictory-flags", Severity.WARNING)
def contradictory_in_every_variant(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return contradictions(recipe.builds)


@rule("malformed-flag", Severity.ERROR)
def batch_variable_exported(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        for assignment in trace.assignments:
            for piece in assignment.new if is_reached(assignment.when) else ():
                found = "%" in piece.text and BATCH_VARIABLE.search(piece.text)
                if found and piece.at in trace.exported and piece not in assignment.old:
                    message = f"{assignment.name} holds {found[1]}, which only Windows expands"
                    yield Finding(
                        message, piece.at, f"Write ${found[1].strip('%')}", variants=variants
                    )
