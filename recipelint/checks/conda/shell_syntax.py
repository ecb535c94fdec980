import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.shell import Slip
from recipelint.model.text import show


@rule("shell-syntax", Severity.ERROR)
def shell_syntax(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        for fault in (fault for script in trace.scripts for fault in script.faults):
            if fault.slip is Slip.SYNTAX:
                message = f"bash cannot parse this: {fault.detail}"
                yield Finding(
                    message, fault.at, "Correct it; `bash -n` checks a script", variants=variants
                )
        for command in trace.commands:
            name, *rest = (show(word.text) for word in command.words[:2])
            if not is_reached(command.when):
                continue
            if name.startswith("["):
                message, fix = "a test needs a blank after its bracket", "Add the blank"
            elif (
                name.isidentifier()
                and rest
                and re.match(r"\+?=(?![=~])", rest[0])
                and name != "expr"
            ):
                message, fix = (
                    f"this runs {name} as a command, and assigns nothing",
                    "Remove the blanks around =",
                )
            else:
                continue
            yield Finding(message, command.at, fix, variants=variants)


@rule("script-line-endings", Severity.ERROR)
def script_line_endings(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for fault in (fault for script in recipe.scripts for fault in script.faults):
        if fault.slip is Slip.CARRIAGE_RETURN:
            yield Finding(
                "this script has Windows line endings, and bash takes each CR for part of a word",
                fault.at,
                "Save it with LF endings; `*.sh text eol=lf` in .gitattributes keeps them",
            )
