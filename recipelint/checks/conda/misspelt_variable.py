"""Near misses of the builder's variables, on any line and whatever else the script may set."""

import re
from collections.abc import Iterator, Mapping

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.spelling import edit_distance

_SHORTEST_NAME = 9


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


def _meant(name: str, provided: Mapping[str, str]) -> str | None:
    folded = _folded(name)
    if "_" not in name:
        # Single words come in families, such as the FLAGS, but the commonest one stands alone.
        return "PREFIX" if edit_distance(name, "PREFIX", 1) == 1 and name[1:] != "PREFIX" else None
    if len(name) < _SHORTEST_NAME or name[0] == "_":
        return None
    if folded in provided:
        return provided[folded]
    for other, meant in provided.items():
        # Names that differ at their start or in a number come in families.
        alike = folded[:3] == other[:3] and re.findall(r"\d", folded) == re.findall(r"\d", other)
        if alike and len(other) >= _SHORTEST_NAME and edit_distance(folded, other, 1) == 1:
            return meant
    return None


@rule("undefined-variable", Severity.WARNING)
def misspelt_variable(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    names = (*recipe.values, *knowledge.conda.variable_names)
    provided = {_folded(name): name for name in names}
    written = {name for script in recipe.all_scripts for name in script.writes}
    # Those that a run found unset are reported with their variants.
    found = {read.name for trace in recipe.traces for read in trace.unset_reads}
    known = {*names, *written, *found, *recipe.script_variables}
    for script in recipe.scripts:
        for name, places in script.reads.items():
            meant = None if name in known else _meant(name, provided)
            # Beside the right name it is a fall-back, for builds by other means.
            if meant and places[0][:2] not in (at[:2] for at in script.reads.get(meant, ())):
                message = f"nothing sets {name}; did you mean {meant}?"
                variants = recipe.variants_running(script)
                yield Finding(message, places[0], f"Write ${meant}", variants=variants)


@rule("flag-never-passed", Severity.WARNING)
def misspelt_toolchain_variable(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """As in `LD_FLAGS="$LDFLAGS -lrt"`, which no tool reads."""
    right = knowledge.conda.toolchain_variables
    meant = {slip: name for name in right for slip in (_folded(name), _folded(name)[:-1])}
    slips = {name for script in recipe.scripts for name in script.writes if _folded(name) in meant}
    slips -= {*right, *(name for script in recipe.all_scripts for name in script.reads)}
    for trace, variants in recipe.traces.items() if slips else ():
        for name, at, *_ in trace.assignments:
            if name in slips and name.isupper():
                fix = meant[_folded(name)]
                yield Finding(
                    f"{name} is set, but tools read {fix}", at, f"Write {fix}", (), variants
                )
