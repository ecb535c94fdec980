import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.shell import Command, Slip
from recipelint.model.text import show

_OPTION = re.compile(r"\s*--?\w|\$(CMAKE|MESON)_ARGS$")


def _ends_late(command: Command, programs: tuple[str, ...]) -> Iterator[Finding]:
    for before, word in pairwise(command.words if command.call else ()):
        is_value = before.text.startswith("-") and "=" not in before.text
        is_indented = (word.at.column or 0) > (command.at.column or 0)
        starts_line = word.at.path == before.at.path and word.at.line != before.at.line
        if word.text in programs and starts_line and not (is_value or is_indented):
            message = f"{word.text} is taken for an argument: the line before ends in a backslash"
            yield Finding(message, word.at, "Remove the last backslash")


def _ends_early(command: Command, before: Command | None) -> Iterator[Finding]:
    text = show(command.words[0].text)
    if not _OPTION.match(text):
        return
    if command.assigned:
        name = command.assigned[-1]
        message = f"a blank ends the assignment to {name}, so `{text.strip()}` is run as a command"
        yield Finding(message, command.at, "Put the whole value inside one pair of quotes")
    else:
        yield Finding(
            "this flag is run as a command of its own: the command before it has ended",
            command.at,
            "End each line before it with a backslash, with no comment or blank line between",
            (Related("the command before it", before.at),) if before else (),
        )


@rule("broken-continuation", Severity.ERROR)
def broken_continuation(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A command that ends early loses its last flags; one that ends late eats the next."""
    faults = [f for s in recipe.scripts for f in s.faults if f.slip is Slip.BLANK_AFTER_BACKSLASH]
    for fault in faults:
        message = "a blank after the backslash ends the command here, without the next lines"
        yield Finding(message, fault.at, "Make the backslash the last character of its line")
    explained = {(fault.at.path, (fault.at.line or 0) + 1) for fault in faults}
    programs = knowledge.conda.common_programs
    for trace, variants in recipe.traces.items():
        for before, command in zip([None, *trace.commands], trace.commands, strict=False):
            if is_reached(command.when) and command.at[:2] not in explained:
                for finding in (*_ends_early(command, before), *_ends_late(command, programs)):
                    yield replace(finding, variants=variants)
