import ast
from collections.abc import Iterable, Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._arguments import arguments_in
from recipelint.checks.spack._faults import Fault, reported
from recipelint.knowledge import Knowledge
from recipelint.model.edits import Replace, unsafe
from recipelint.model.events import (
    AnyEvent,
    Assignment,
    Call,
    Expected,
    Indexing,
    Iteration,
    Join,
    Return,
)
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import SEQUENCES, Kind, Member, Value

_APPEND = "Use append(), or put the string in a list"


@rule("list-misuse", Severity.ERROR)
def list_misuse(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A string given where a list is wanted, or the reverse."""
    return reported(
        recipe,
        _iterated_wrongly(recipe),
        _nested_lists(recipe),
        _misused_methods(recipe),
        _joined_strings(recipe),
    )


def _iterated_wrongly(recipe: SpackRecipe) -> Iterator[Fault]:
    for event in recipe.events(Iteration):
        for when, value in event.value.options():
            if value.kind in (Kind.METHOD, Kind.HELPER):
                message = f"{event.code} is a method, and is used as a list without being called"
                yield Fault(event, message, "Add ()", when=when)
            elif event.name == "extend" and (text := value.text) and len(text.marked) > 1:
                message = f'"{text}" is added to the list one character at a time'
                yield Fault(event, message, _APPEND, when=when)
            elif event.name == "extend" and _is_a_variants_string(recipe, value):
                message = f"the value of {value.name} is added to the list one character at a time"
                yield Fault(event, message, _APPEND, when=when)


def _is_a_variants_string(recipe: SpackRecipe, value: Value) -> bool:
    return value.kind is Kind.SYMBOL and value.name in recipe.variants


def _nested_lists(recipe: SpackRecipe) -> Iterator[Fault]:
    for event, members in _lists_of_words(recipe):
        for member in members:
            for when, value in member.value.options():
                if value.kind in SEQUENCES and member.source is recipe.source:
                    holding = "".join(f" (with {first})" for first in arguments_in(value)[:1])
                    code = member.source.label(member.node)
                    message = f"{code}{holding} is a list, and is added as one argument"
                    fix = "Use extend() or +="
                    line = Place(recipe.path, member.node.lineno)
                    mend = unsafe(Replace(line, f".append({code})", f".extend({code})"))
                    when &= member.when
                    yield Fault(event, message, fix, node=member.node, when=when, mend=mend)


def _lists_of_words(recipe: SpackRecipe) -> Iterator[tuple[AnyEvent, Iterable[Member]]]:
    """The lists in which only strings belong."""
    for call in recipe.events(Call, inherited=True):
        if call.function.kind is Kind.PROGRAM:
            yield call, call.arguments
        elif call.function.kind is Kind.UNKNOWN and _spreads_a_list(call):
            yield call, [each for each in call.arguments if arguments_in(each.value)]
    for join in recipe.events(Join, inherited=True):
        yield join, join.value.members()
    for result in recipe.events(Return, inherited=True):
        members = result.value.members() if result.value else ()
        if result.expected is Expected.FLAGS:
            members = [flag for group in members for flag in group.value.members()]
        yield result, members


def _spreads_a_list(call: Call) -> bool:
    written = call.node.args
    return ast.Starred in map(type, written) and len(call.arguments) > len(written)


def _misused_methods(recipe: SpackRecipe) -> Iterator[Fault]:
    for call in recipe.events(Call, "append", "extend"):
        if len(call.node.args) != 1 and _is_of_a_list(call):
            given = (each.value.text or each.source.label(each.node) for each in call.arguments)
            message = f"{call.name}() takes one argument, so this call with {next(given, 'none')}"
            yield Fault(call, f"{message} raises", "Pass extend() one list")
    for index in recipe.events(Indexing):
        method = index.owner
        if method.kind is Kind.BUILTIN and (
            hasattr(list, method.name) or hasattr(dict, method.name)
        ):
            message = (
                f"{recipe.source.label(index.node.value)} is indexed, not called, which raises"
            )
            yield Fault(index, message, "Use round brackets")
    for change in recipe.events(Assignment):
        is_lost = change.value.kind is Kind.NONE and change.old and change.old.kind is Kind.LIST
        if is_lost and change.was_unread and isinstance(change.node.value, ast.Call):
            message = f"{change.name} is set to the result of a list method, which is None"
            yield Fault(change, message, "Call the method without assigning its result")


def _is_of_a_list(call: Call) -> bool:
    return any(each.kind is Kind.BUILTIN for _, each in call.function.options())


def _joined_strings(recipe: SpackRecipe) -> Iterator[Fault]:
    for join in recipe.events(Join):
        text = join.value.text
        if text and join.separator and len(text.marked) > 1 and not text.has_hole:
            message = f"{join.code} joins the characters of one string"
            yield Fault(join, message, "Use the string as it is")
