import ast
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, renaming, reported
from recipelint.knowledge import Knowledge
from recipelint.model.events import Join
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("unseparated-flags", Severity.WARNING)
def unseparated_flags(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return reported(recipe, _faults(recipe))


def _faults(recipe: SpackRecipe) -> Iterator[Fault]:
    for join in recipe.events(Join):
        if join.separator.literal != "":
            continue
        members = join.value.members()
        texts = [text for each in members for _, v in each.value.options() if (text := v.text)]
        flags = [text for text in texts if text.startswith("-") and not text.endswith(" ")]
        # One that is made in a loop over a variant's values stands for several.
        is_repeated = any(text.literal is None for text in flags) and isinstance(
            getattr(join.node, "args", [None])[0], ast.Call | ast.ListComp | ast.GeneratorExp
        )
        if flags and len(flags) == len(texts) >= len(members) and (len(members) > 1 or is_repeated):
            message = f"{join.code} puts no blank between the flags, so they become one"
            yield Fault(
                join, message, 'Join them with " "', mend=renaming(join, '"".join', '" ".join')
            )
