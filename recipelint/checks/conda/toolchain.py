"""What the compilers' activation scripts set up has to reach the build."""

from collections.abc import Iterator

from recipelint.checks import Outcome, rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.conditions import ALWAYS
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.flags import Call, Tool
from recipelint.model.shell import Assignment, Command, Trace, text_of
from recipelint.model.text import has_hole, show, symbol

_VARIABLES = {Tool.CMAKE: "CMAKE_ARGS", Tool.MESON: "MESON_ARGS"}


def _is_for_build_machine(call: Call) -> bool:
    """Tools that a cross-compilation builds for itself must not get the target's settings."""
    texts = [show(flag.text) for flag in (*call.flags, *call.environment)]
    return any("_FOR_BUILD" in text or text.endswith("PREFIX=$BUILD_PREFIX") for text in texts)


def _build_folder(command: Command, call: Call) -> tuple[str, str]:
    return command.folder, next((f.text for f in call.flags if f.text.startswith("-B")), "")


def _overwrites(trace: Trace, name: str) -> list[Assignment]:
    original = symbol(f"${name}")
    return [
        assignment
        for assignment in trace.assignments
        if assignment.name == name
        and original in text_of(assignment.old)
        and original not in (new := text_of(assignment.new))
        and not has_hole(new)
    ]


@rule("missing-cmake-args", Severity.WARNING)
def missing_cmake_args(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Outcome]:
    for trace, variants in recipe.traces.items():
        configured = set()
        for command in trace.commands:
            call = command.call
            name = _VARIABLES.get(call.tool) if call else None
            if not call or not name or command.when is not ALWAYS:
                continue
            original = symbol(f"${name}")
            pieces = [p for word in command.words for p in word.pieces if p.text == original]
            if quoted := next(
                (
                    w
                    for w in command.words
                    if any(p.quoted and p.text == original for p in w.pieces)
                    and w.text.startswith(original)
                ),
                None,
            ):
                message = f"quoted, all of {name} reaches {call.tool} as one argument"
                yield Finding(
                    message,
                    quoted.at,
                    f"Write ${{{name}}} without quotes",
                    variants=variants,
                    severity=Severity.ERROR,
                )
            folder = _build_folder(command, call)
            has_it = pieces or any(original in flag.text for flag in call.flags)
            is_direct = any(call.tool in word.text for word in command.words[:2])
            skipped = has_it or folder in configured or not is_direct or _is_for_build_machine(call)
            configured.add(folder) if has_it else None
            if (
                skipped
                or text_of(trace.inputs.get(name) or ()) != original
                or _overwrites(trace, name)
            ):
                continue
            if call.unknown_flags or trace.blind:
                yield Undecided(f"whether {name} is passed depends on what is unread", call.at)
                continue
            yield Finding(
                f"{call.tool} is not given {name}, which has the compilers' and cross-compilation settings",
                call.at,
                f"Add ${{{name}}} to this call",
                variants=variants,
            )


@rule("toolchain-variable-overwritten", Severity.WARNING)
def toolchain_variable_overwritten(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        for name in knowledge.conda.toolchain_variables:
            original = symbol(f"${name}")
            for assignment in _overwrites(trace, name):
                saved = any(
                    a.name != name and original in text_of(a.new) for a in trace.assignments
                )
                # Emptying the compiler flags is a way of switching them off.
                emptied = not text_of(assignment.new).strip() and name not in _VARIABLES.values()
                if assignment.when is ALWAYS and not (saved or emptied or assignment.temporary):
                    yield Finding(
                        f"{name} is overwritten, and what the compilers put there is lost",
                        assignment.at,
                        f'Append instead: {name}="${{{name}}} ..."',
                        variants=variants,
                    )
