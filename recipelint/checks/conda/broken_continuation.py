import re
from collections.abc import Iterator
from dataclasses import replace

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.shell import Command, Slip
from recipelint.model.text import show

_OPTION = re.compile(r"\s*--?\w|\$(CMAKE|MESON)_ARGS$")


def _swallowed(command: Command, programs: tuple[str, ...]) -> Iterator[Finding]:
    for before, word in zip(command.words, command.words[1:], strict=False):
        is_value = before.text.startswith("-") and "=" not in before.text
        starts_line = word.at.line != before.at.line and (word.at.column or 0) <= (
            command.at.column or 0
        )
        if (
            word.text in programs
            and starts_line
            and not is_value
            and word.at.path == command.at.path
        ):
            yield Finding(
                f"{word.text} is taken for an argument: the line before it ends in a backslash",
                word.at,
                "Remove the last backslash",
            )


@rule("broken-continuation", Severity.ERROR)
def broken_continuation(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A command that ends early loses the flags after the break; one that ends late eats the next."""
    faults = [f for s in recipe.scripts for f in s.faults if f.slip is Slip.BLANK_AFTER_BACKSLASH]
    for fault in faults:
        message = (
            "a blank after the backslash ends the command here, so the next lines are lost to it"
        )
        yield Finding(message, fault.at, "Make the backslash the last character of its line")
    explained = {(fault.at.path, (fault.at.line or 0) + 1) for fault in faults}
    for trace, variants in recipe.traces.items():
        for before, command in zip([None, *trace.commands], trace.commands, strict=False):
            if not is_reached(command.when) or command.at[:2] in explained:
                continue
            if command.call:
                for finding in _swallowed(command, knowledge.conda.common_programs):
                    yield replace(finding, variants=variants)
            text = show(command.words[0].text)
            if not _OPTION.match(text):
                continue
            if command.assigned:
                name = command.assigned[-1]
                message = f"a blank ends the assignment to {name}, so `{text.strip()}` is run as a command"
                yield Finding(
                    message,
                    command.at,
                    "Put the whole value inside one pair of quotes",
                    variants=variants,
                )
                continue
            yield Finding(
                "this flag is run as a command of its own: the command before it has ended",
                command.at,
                "End each line before it with a backslash, and leave no comment or blank line between",
                (Related("the command before it", before.at),) if before else (),
                variants,
            )
