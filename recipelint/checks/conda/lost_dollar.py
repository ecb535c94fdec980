"""A variable's name where its value was meant."""

import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity

# A whole argument, the whole value of an option, or the start of a path.
_NAME = re.compile(r"(?:-[\w:-]+=)?([A-Z][A-Z0-9_]{2,})(/.*)?")


@rule("malformed-flag", Severity.ERROR)
def name_as_value(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    given = {name for name in knowledge.conda.variable_names if "_" in name} | {"PREFIX"}
    for trace, variants in recipe.traces.items():
        # A script's own variable may share its name with a value, so it has to be unused too.
        unused = {a.name for a in trace.assignments if a.new and a.new[0].at not in trace.exported}
        unused -= {name for script in trace.scripts for name in script.reads}
        for flag in (flag for call in trace.calls for flag in call.flags):
            found = _NAME.fullmatch(flag.text)
            is_own = found and found[1] in unused and flag.value and trace.is_readable
            if found and (found[1] in given or is_own) and is_reached(flag.when):
                message = f"{flag} holds the name {found[1]}, not its value"
                yield Finding(message, flag.at, f"Write ${found[1]}", variants=variants)


@rule("flag-never-passed", Severity.ERROR)
def name_as_command(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """On lines that no run reaches, or where it stands outside `$(...)`."""
    run = {c.at for trace in recipe.traces for c in trace.commands if c.names_variable}
    for script in recipe.scripts:
        holders = {
            m.variable for m in script.mentions if m.text[:2] in ("--", "-D") and "_" in m.variable
        }
        for command in script.commands:
            name = command.words[0] if len(command.words) == 1 else ""
            is_variable = name in script.writes or name in knowledge.conda.variable_names
            unlike_program = (name.isupper() and len(name) > 4) or name in holders
            if is_variable and unlike_program and command.at not in run:
                message = f"{name} is run as a command; the variable {name} is not expanded"
                variants = recipe.variants_running(script)
                yield Finding(message, command.at, f"Write ${{{name}}}", variants=variants)
