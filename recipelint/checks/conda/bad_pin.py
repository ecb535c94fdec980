from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.edits import Replace, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import nearest, suggesting
from recipelint.model.text import is_literal


@rule("bad-pin", Severity.ERROR)
def no_such_output(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    outputs = recipe.rendered.output_names
    for name, at in recipe.rendered.pinned_outputs if all(map(is_literal, outputs)) else ():
        if is_literal(name) and name.lower() not in map(str.lower, outputs):
            meant = nearest(name, outputs, len(name) // 3)
            yield Finding(
                f"pin_subpackage names {name}, which this recipe does not build{suggesting(meant)}",
                at,
                "Name one of the recipe's outputs, or use pin_compatible for a host dependency",
            )


@rule("bad-pin", Severity.ERROR)
def other_builders_keyword(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    own = knowledge.conda.builders.habits[recipe.builder].pin_keywords
    for call in recipe.free_names:
        for keyword in call.keywords if call.name == "pin_subpackage" else ():
            if keyword in own:
                yield Finding(
                    f"{recipe.builder}'s {call.name} takes no {keyword}",
                    call.at,
                    f"Write {own[keyword]}",
                    mend=unsafe(Replace(call.at._replace(width=0), keyword, own[keyword])),
                )
