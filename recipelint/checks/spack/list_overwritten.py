import ast
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._arguments import arguments_in
from recipelint.knowledge import Knowledge
from recipelint.model.conditions import ALWAYS, NEVER, any_of
from recipelint.model.events import Assignment
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import SEQUENCES, Kind, Member

#: A list of up to this many arguments, which some specs replace, is taken for a default.
_SHORT = 2


@rule("list-overwritten", Severity.WARNING)
def list_overwritten(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`=` where `+=` was meant."""
    seen = set()
    for change in recipe.events(Assignment):
        if not change.was_unread or change.node in seen or not (lost := _lost(change)):
            continue
        seen.add(change.node)
        if label := recipe.build.label(change.when & any_of(each.when for each in lost)):
            first = arguments_in(lost[0].value)[0]
            message = f"{change.name} is overwritten, which discards {first} and all else in it"
            yield Finding(message, change.at, "Use += or extend()", variants=(label,))


def _lost(change: Assignment) -> list[Member]:
    """The arguments that go by mistake."""
    old, new, path = change.old, change.value, change.site.path
    if isinstance(change.node, ast.AugAssign) or not old:
        return []
    if old.kind is not Kind.LIST or new.kind not in SEQUENCES:
        return []
    lost = [m for m in old.members() if arguments_in(m.value) and path & m.when is not NEVER]
    # A new list that sets one of the same options is meant to take the old one's place.
    kept = set(map(_option, arguments_in(new)))
    if any(_option(arguments_in(each.value)[0]) in kept for each in lost):
        return []
    is_default = len(lost) <= _SHORT and all(each.when is ALWAYS for each in lost)
    return [] if is_default and path != change.site.entry else lost


def _option(argument: str) -> str:
    return argument.partition("=")[0]
