from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.checks.conda._explain import deciding_tests, why
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.conditions import ALWAYS
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.shell import Trace, UnsetRead
from recipelint.model.spelling import nearest

# Uses in which being unset does no harm, or is the very question.
_HARMLESS = ("echo", "printf", "-n", "-z")


def _near_miss(name: str, known: set[str]) -> str | None:
    if meant := nearest(name, known, len(name) // 5):
        return meant
    words = set(name.lower().replace("s_", "_").removesuffix("s").split("_"))
    sharing = [
        other
        for other in known
        if len(words & set(other.lower().split("_"))) >= max(len(words) - 1, 1)
    ]
    return nearest(name, sharing, len(name) // 3)


def _set_nowhere(recipe: CondaRecipe, trace: Trace) -> Iterator[UnsetRead]:
    written = {name for script in trace.scripts for name in script.writes}
    related = [other for other in recipe.traces if other.scripts[:1] == trace.scripts[:1]]
    for read in trace.unset_reads:
        name = read.name
        if read.when is not ALWAYS or name in written or name in recipe.values:
            continue
        if any(other.inputs.get(name) is not None for other in related):
            continue
        if any(name in script.writes for other in related for script in other.scripts):
            continue
        given_elsewhere = any(other.inputs.get(name) for other in recipe.traces)
        if given_elsewhere or name not in recipe.script_variables:
            yield read


@rule("undefined-variable", Severity.WARNING)
def undefined_variable(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    exported = {name for export in knowledge.conda.exports for name in export.symbols}
    known = exported | set(recipe.values) | {name for s in recipe.scripts for name in s.writes}
    for trace, variants in recipe.traces.items():
        first_reads: dict[str, UnsetRead] = {}
        for read in _set_nowhere(recipe, trace):
            first = first_reads.setdefault(read.name, read)
            if first.purpose in _HARMLESS and read.purpose not in _HARMLESS:
                first_reads[read.name] = read
        for name, read in first_reads.items():
            meant = None if name in known else _near_miss(name, known)
            if name in exported:
                fix = "No dependency of this build exports it; set it, or use something else"
            elif name in known or name in recipe.script_variables:
                fix = "Another output's script has it; each script sees only its own variables"
            else:
                fix = (
                    f"Write ${meant}"
                    if meant
                    else f"Set it, remove it, or write ${{{name}:-}} if it is optional"
                )
            yield Finding(
                f"nothing sets {name}" + (f"; did you mean {meant}?" if meant else ""),
                read.at,
                fix,
                variants=variants,
                severity=Severity.NOTE if read.purpose in _HARMLESS and not meant else None,
            )


@rule("undefined-variable", Severity.WARNING)
def unset_in_this_variant(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Some branch sets it, but none that this variant takes, and an option is left empty."""
    for trace, variants in recipe.traces.items():
        for command in trace.commands:
            for word in command.words if command.call and command.when is ALWAYS else ():
                last = word.pieces[-1] if word.pieces else None
                if not (last and last.unset and word.text.endswith("=") and word.when is ALWAYS):
                    continue
                name = last.unset
                tests = deciding_tests(trace, {m for m in trace.mentions if m.variable == name})
                # An option that one branch fills and others leave empty is usually meant so.
                if len({test.at for test in tests}) > 1:
                    yield Finding(
                        f"no branch sets {name}, so {word.text} is empty: {why(tests[-1], trace)}",
                        tests[-1].at,
                        "Add a branch for these variants",
                        (Related(f"{name} is used here", last.at),),
                        variants,
                    )
