import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.shell import Command, Slip
from recipelint.model.text import show


def _not_a_command(command: Command) -> tuple[str, str] | None:
    """Lines that do parse, but as a command that nobody meant."""
    name, second, *_ = (*(show(word.text) for word in command.words[:2]), "")
    if name.startswith("["):
        return "a test needs a blank after its bracket", "Add the blank"
    if name.isidentifier() and name != "expr" and re.match(r"\+?=(?![=~])", second):
        return f"this runs {name} as a command, and assigns nothing", "Remove the blanks around ="
    return None


@rule("shell-syntax", Severity.ERROR)
def shell_syntax(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        for fault in (fault for script in trace.scripts for fault in script.faults):
            if fault.slip is Slip.SYNTAX:
                message = f"bash cannot parse this: {fault.detail}"
                yield Finding(message, fault.at, "Check it with `bash -n`", variants=variants)
        for command in trace.commands:
            if is_reached(command.when) and (problem := _not_a_command(command)):
                yield Finding(problem[0], command.at, problem[1], variants=variants)
