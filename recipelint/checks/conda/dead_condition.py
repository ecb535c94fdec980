import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.conda import Conda
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.conditions import ALWAYS, NEVER
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.shell import Operand, Test
from recipelint.model.spelling import nearest
from recipelint.model.text import is_literal

Verdict = tuple[str, str, Severity]
_EQUALITY = ("=", "==", "!=")


def _domains(conda: Conda) -> dict[str, set[str]]:
    """Every value that the builders' own variables can have."""
    platforms = conda.platforms.values()
    names = {*conda.platforms, "noarch"}
    systems = {p.system.uname for p in platforms} | {
        "MINGW64_NT",
        "MSYS_NT",
        "CYGWIN_NT",
        "FreeBSD",
    }
    return {
        **dict.fromkeys(("target_platform", "build_platform", "host_platform", "SUBDIR"), names),
        **dict.fromkeys(("uname", "uname -s"), systems - {""}),
        "uname -m": {platform.machine for platform in platforms},
        "ARCH": {name.partition("-")[2] for name in conda.platforms},
        "SHLIB_EXT": {".so", ".dylib", ".dll"},
        "CONDA_BUILD_CROSS_COMPILATION": {"1", "0", ""},
    }


def _malformed(test: Test) -> Verdict | None:
    if test.problem:
        return test.problem, "Correct the test", Severity.ERROR
    first = test.operands[0]
    if not test.operator and re.search(r"[=!]?=", first.bare):
        return (
            "with no blanks around the operator it is one word, and always true",
            "Put blanks around the operator",
            Severity.ERROR,
        )
    if test.operator == "-n" and test.form == "[" and first.source[0] == "$" and first.value == "":
        return (
            "unquoted and empty it leaves `[ -n ]`, which is true",
            "Quote the variable",
            Severity.ERROR,
        )
    for operand in test.operands:
        if (found := re.search(r"\$\{?([A-Za-z_]\w*)", operand.quoted)) and "'" in operand.source:
            return (
                f"single quotes keep ${found[1]} from being expanded",
                "Use double quotes",
                Severity.ERROR,
            )
    constant = test.outcome in (ALWAYS, NEVER) and all(o.is_literal for o in test.operands)
    # A template may have written the constants of an inline script.
    if (
        constant
        and not test.at.path.endswith((".yaml", ".template"))
        and re.search("[A-Za-z]", first.source)
    ):
        return (
            "it has no variable in it",
            "Add the missing $, or the missing comparison",
            Severity.ERROR,
        )
    return None


def _literal_pattern(test: Test, fixed: Operand, other: Operand) -> Verdict | None:
    if "*" in (other.value or "") or "*" not in fixed.quoted + fixed.bare:
        return None
    if test.form == "[":
        return (
            "single brackets do not match patterns",
            "Use [[ ]], with the * unquoted",
            Severity.ERROR,
        )
    if fixed is test.operands[0]:
        return "only the right side is a pattern", "Swap the two sides", Severity.ERROR
    if "*" in fixed.quoted:
        return "a quoted * matches only itself", "Move the * out of the quotes", Severity.ERROR
    return None


def _can_match(test: Test, fixed: Operand, values: Collection[str]) -> bool:
    pattern = fixed.value or ""
    if test.operator == "=~":
        plain = re.fullmatch(r"\^?([\w-]*)(?:\.\*)?", pattern)
        return plain is None or any(plain[1] in value for value in values)
    return "(" in pattern or any(fnmatchcase(value, pattern) for value in values)


def _close_value(wanted: str, values: Collection[str]) -> str | None:
    """A value that it was meant for: the same but for case, a slip, or the rest of a version."""
    if wanted[:1].isdigit():
        return next((value for value in sorted(values) if value.startswith(wanted + ".")), None)
    return nearest(wanted, values, int(len(wanted) > 4 and not re.search(r"\d", wanted)))


def _verdict(
    tests: Sequence[Test], recipe: CondaRecipe, domains: dict[str, set[str]], assigned: set[str]
) -> Verdict | None:
    if verdict := next(filter(None, map(_malformed, tests)), None):
        return verdict
    test = tests[0]
    if test.operator not in (*_EQUALITY, "=~") or len({other.outcome for other in tests}) > 1:
        return None
    other, fixed = sorted(test.operands, key=lambda operand: operand.is_literal)
    if not fixed.is_literal or other.is_literal:
        return None
    if test.operator != "=~" and (verdict := _literal_pattern(test, fixed, other)):
        return verdict
    name, wanted = other.variable, fixed.value or ""
    if (
        name in assigned
        or not wanted
        or test.outcome is not (ALWAYS if test.operator == "!=" else NEVER)
    ):
        return None
    if name in domains and not _can_match(test, fixed, domains[name]):
        bare = wanted.strip("*").replace("_", "-")
        meant = next((v for v in sorted(domains[name]) if bare and v.endswith(f"-{bare}")), None)
        meant = meant or nearest(bare, domains[name], 3)
        fix = f"Compare it with {meant}" if meant else "Compare it with a value that it can have"
        return f"{name} is never {wanted}", fix, Severity.ERROR
    values = recipe.values.get(name, ())
    readable = recipe.variants_known and values and is_literal("".join(values))
    if name in domains or not readable or _can_match(test, fixed, values):
        return None
    reason = f"no variant has {name} {wanted}; they have {', '.join(sorted(values))}"
    if meant := _close_value(wanted, values):
        return reason, f"Compare it with {meant}", Severity.WARNING
    return None if wanted == "None" else (reason, "Update the branch, or remove it", Severity.NOTE)


def _none_is_not_empty(
    tests: Sequence[Test], recipe: CondaRecipe, compared: set[str]
) -> Verdict | None:
    """A key that is switched off has the value None, and so is still set."""
    test = tests[0]
    name = next((operand.variable for operand in test.operands if operand.variable), "")
    literal = [operand.value for operand in test.operands if operand.is_literal]
    asks = test.operator in ("", "-n", "-z") or (test.operator in _EQUALITY and literal == [""])
    seen = {operand.value for other in tests for operand in other.operands if operand.variable}
    if asks and name in recipe.values and name not in compared and "None" in seen:
        return (
            f"{name} is None where it is off, not empty",
            "Compare it with None",
            Severity.WARNING,
        )
    return None


@rule("dead-condition", Severity.ERROR)
def dead_condition(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A test that can only go one way silently keeps its branch's flags in or out."""
    runs: dict[tuple[Place, str], list[Test]] = defaultdict(list)
    variants: dict[Place, set[str]] = defaultdict(set)
    for trace, names in recipe.traces.items():
        for test in trace.tests:
            if is_reached(test.when):
                runs[test.at, test.source].append(test)
                variants[test.at].update(names)
    assigned = {name for script in recipe.scripts for name in script.writes}
    domains = _domains(knowledge.conda)
    # A test for being set is harmless beside one that looks at the value.
    compared = assigned | {
        operand.variable
        for test, *_ in runs.values()
        if any(other.is_literal and other.value for other in test.operands)
        for operand in test.operands
    }
    lines = Counter(at[:2] for at, _ in runs)
    for (at, source), tests in runs.items():
        verdict = _verdict(tests, recipe, domains, assigned)
        if not verdict and lines[at[:2]] == 1:
            verdict = _none_is_not_empty(tests, recipe, compared)
        if verdict:
            reason, fix, severity = verdict
            message = (
                f"`{source}` cannot work: {reason}"
                if severity is Severity.ERROR
                else f"`{source}` always goes one way: {reason}"
            )
            yield Finding(message, at, fix, variants=tuple(variants[at]), severity=severity)
