import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import Fault, example_of, reported
from recipelint.knowledge import Knowledge
from recipelint.model.edits import Replace, unsafe
from recipelint.model.events import Addition, Call
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind, Value

_UNCALLED = re.compile(r"\.(libs|headers)\.joined\}")


@rule("file-list-misuse", Severity.ERROR)
def file_list_misuse(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A dependency's `libs` and `headers` are lists of files, with attributes for their flags."""
    yield from reported(
        recipe, _called(recipe, knowledge), _added(recipe, knowledge), _as_flags(recipe, knowledge)
    )
    for flag in recipe.build.flags:
        if _UNCALLED.search(str(flag)):
            message = f"{flag} gets the method joined, which is not called"
            yield Finding(message, flag.at, "Add ()", variants=example_of(recipe, flag.when))


def _is_file_list(value: Value | None, knowledge: Knowledge) -> bool:
    if value is None or value.kind is not Kind.SYMBOL:
        return False
    owner, _, name = value.name.rpartition(".")
    return bool(owner) and name in knowledge.spack_api.file_lists


def _called(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    for call in recipe.events(Call, *knowledge.spack_api.file_list_attributes):
        if _is_file_list(call.receiver, knowledge):
            mend = unsafe(Replace(call.at, f"{call.name}()", call.name))
            message = f"{call.name} is no method, so {call.code} raises"
            yield Fault(call, message, "Remove the brackets", mend=mend)


def _added(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    for event in recipe.events(Addition):
        if _is_file_list(event.right, knowledge):
            message = f"{event.code} is a list of single characters and files"
            yield Fault(event, message, "Use its .joined(), or its .ld_flags for the flags")


def _as_flags(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    for call in recipe.events(Call, "define"):
        name, value = call.argument(0), call.argument(1)
        option = (name.literal if name else None) or ""
        if (
            option.startswith("CMAKE_")
            and option.endswith("_FLAGS")
            and _is_file_list(value, knowledge)
        ):
            message = f"{option} is given a list of files, whose semicolons end the shell's command"
            yield Fault(call, message, "Use its .ld_flags or .cpp_flags", Severity.WARNING)
