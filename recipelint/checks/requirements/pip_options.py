from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._supplies import building_wheels, names_variable
from recipelint.knowledge import Knowledge
from recipelint.model.edits import Insert, safe, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.setups import Setup


@rule("pip-options", Severity.NOTE)
def pip_options(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """Both builders set the same through the environment, so this does no harm under them."""
    for each in building_wheels(setup) if setup.has_conventions else ():
        wanted = knowledge.conventions.usual_options(each.program)
        absent = " ".join(option for option in wanted if option not in each.words)
        if absent and not each.has_unknown_options:
            last = each.command.arguments[-1]
            is_written = (
                last.at.width == len(last.text.literal or "") and last.at[:2] == each.at[:2]
            )
            certainty = unsafe if names_variable(setup, f"{each.program}_") else safe
            takes_options = is_written and "--" not in each.words
            mend = certainty(Insert(last.at, f" {absent}")) if takes_options else None
            message = f"{each.program} is run without {absent}"
            yield Finding(message, each.at, f"Add {absent}", variants=setup.variants, mend=mend)
