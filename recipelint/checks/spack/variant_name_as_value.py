import ast
import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, renaming, reported
from recipelint.knowledge import Knowledge
from recipelint.knowledge.switch_words import SwitchWords
from recipelint.model.events import Call
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind

_A_SWITCH = re.compile("ENABLE|WITH_|USE_|BUILD_(?!TYPE)", re.IGNORECASE)
_A_CHOICE = re.compile("(BACKEND|SUFFIX|PREFIX|NAME|MODE)$", re.IGNORECASE)


@rule("variant-name-as-value", Severity.ERROR)
def variant_name_as_value(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`define` passes its value as it is; only `define_from_variant` looks a variant up."""
    return reported(recipe, _faults(recipe, knowledge.chain.names.words))


def _faults(recipe: SpackRecipe, words: SwitchWords) -> Iterator[Fault]:
    for call in recipe.events(Call, "define"):
        written = call.node.args[-1:]
        if call.function.kind is not Kind.HELPER or ast.Constant not in map(type, written):
            continue
        option, value = call.argument(0, "cmake_var"), call.argument(1, "value")
        if not (option and option.text and value and (word := value.literal)):
            continue
        name = word.lstrip("+~")
        # Under a test of that variant, its name is a fair value: `GPU_API=cuda` for `+cuda`.
        if name not in recipe.variants or any(name in str(axis) for axis in call.site.path.axes):
            continue
        key = str(option.text)
        if name in recipe.read and word == name and _A_CHOICE.search(key):
            continue
        is_about_it = words.core(name).subject in words.core(key).subject
        is_unread_switch = name not in recipe.read and recipe.variants[name].values == ()
        if is_about_it or is_unread_switch or word != name or _A_SWITCH.search(key):
            mend = renaming(call, "define(", "define_from_variant(") if word == name else None
            message = f'{key} is set to the word "{word}", not to the value of the variant {name}'
            yield Fault(call, message, f'Write define_from_variant("{key}", "{name}")', mend=mend)
