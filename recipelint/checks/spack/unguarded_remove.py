from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.conditions import NEVER, Condition, any_of
from recipelint.model.events import Call
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind


@rule("unguarded-remove", Severity.WARNING)
def unguarded_remove(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`list.remove` raises if the item is not there."""
    return reported(recipe, _faults(recipe))


def _faults(recipe: SpackRecipe) -> Iterator[Fault]:
    removed: dict[str, Condition] = {}
    for call in recipe.events(Call, "remove"):
        item = call.argument(0)
        if not (call.receiver and call.receiver.kind is Kind.LIST and item and item.literal):
            continue
        alike = (m for m in call.receiver.members() if m.value.literal in (item.literal, None))
        absent = ~any_of(member.when for member in alike)
        earlier = removed.get(call.code, NEVER)
        removed[call.code] = earlier | call.when
        # What was not read may be why it is there, but hardly why it is there a second time.
        is_twice = recipe.build.space.possible(call.when & absent & earlier)
        if not call.site.is_caught and (is_twice or recipe.build.label(call.when & absent)):
            message = f'{call.code} raises for specs whose list has no "{item.literal}" by then'
            yield Fault(call, message, f'Test "{item.literal}" in the list first', when=absent)
