import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.spack._names import core_of
from recipelint.checks.spack._slips import report
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import Oddity, SpackRecipe


@rule("variant-name-as-value", Severity.ERROR)
def variant_name_as_value(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`define` passes its value as it is; only `define_from_variant` looks a variant up."""
    for slip in recipe.slips_of(Oddity.VARIANT_AS_VALUE):
        option, word = slip.subject, slip.detail
        name = word.lstrip("+~")
        about = core_of(name)[0] in "".join(core_of(option)[0])
        about |= name not in recipe.read and recipe.variants[name].values == ()
        if about or word != name or re.search("ENABLE|WITH_|USE_|BUILD_(?!TYPE)", option.upper()):
            message = (
                f'{option} is set to the word "{word}", not to the value of the variant {name}'
            )
            yield report(recipe, slip, message, f'Write define_from_variant("{option}", "{name}")')
