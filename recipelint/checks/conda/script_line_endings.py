from collections.abc import Iterator

from recipelint.checks.conda import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import Builder, CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.shell import Slip


@rule("script-line-endings", Severity.ERROR)
def script_line_endings(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """conda-build rewrites the script that it starts, with the machine's own line endings."""
    first = int(recipe.builder is Builder.CONDA_BUILD)
    # On Windows it is MSYS2's bash that a batch file starts, which drops each CR.
    traces = (trace for trace in recipe.traces if not trace.is_batch)
    scripts = dict.fromkeys(script for trace in traces for script in trace.scripts[first:])
    for fault in (fault for script in scripts for fault in script.faults):
        if fault.slip is Slip.CARRIAGE_RETURN:
            yield Finding(
                "this script has Windows line endings, and bash takes each CR for part of a word",
                fault.at,
                "Save it with LF endings; `*.sh text eol=lf` in .gitattributes keeps them",
            )
