from collections.abc import Iterator

from recipelint.checks import Outcome, rule
from recipelint.knowledge import Knowledge
from recipelint.model.circumstances import is_reached
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.flags import Call, Tool
from recipelint.model.shell import Command, Trace, text_of
from recipelint.model.text import show, symbol

_VARIABLES = {Tool.CMAKE: "CMAKE_ARGS", Tool.MESON: "MESON_ARGS"}


def _is_for_build_machine(call: Call) -> bool:
    """Tools that a cross-compilation builds for itself must not get the target's settings."""
    texts = [show(flag.text) for flag in (*call.flags, *call.environment)]
    return any("_FOR_BUILD" in text or text.endswith("PREFIX=$BUILD_PREFIX") for text in texts)


def _build_folder(command: Command, call: Call) -> tuple[str, str]:
    return command.folder, next((f.text for f in call.flags if f.text.startswith("-B")), "")


def _configuring(trace: Trace) -> Iterator[tuple[Command, Call, str]]:
    """Each direct run of CMake or Meson, with the variable that it should be given."""
    for command in trace.commands:
        call = command.call
        is_direct = call and any(call.tool in word.text for word in command.words[:2])
        if call and is_direct and call.tool in _VARIABLES and is_reached(command.when):
            yield command, call, _VARIABLES[call.tool]


def _is_given(call: Call, name: str) -> bool:
    return any(symbol(f"${name}") in flag.text for flag in call.flags)


@rule("missing-cmake-args", Severity.WARNING)
def missing_cmake_args(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Outcome]:
    runs = [(trace, *found) for trace in recipe.traces for found in _configuring(trace)]
    # A folder that has been configured keeps the settings in its cache.
    configured = {
        (_build_folder(command, call), call.at)
        for _, command, call, name in runs
        if _is_given(call, name)
    }
    for trace, command, call, name in runs:
        is_set = text_of(trace.inputs.get(name) or ()) == symbol(f"${name}")
        if _is_given(call, name) or not is_set or trace.overwrites(name):
            continue
        own_calls = {other.at for other in trace.calls}
        fresh = any(other.words[0].text == "mkdir" for other in trace.commands)
        cached = any(
            folder == _build_folder(command, call)
            and (at in own_calls or (at.path != call.at.path and not fresh))
            for folder, at in configured
        )
        if cached or _is_for_build_machine(call):
            continue
        if trace.blind or any(other.unknown_flags for other in trace.calls):
            yield Undecided(f"whether {name} is passed depends on what is unread", call.at)
            continue
        yield Finding(
            f"{call.tool} is not given {name}, which holds the toolchain's settings",
            call.at,
            f"Add ${{{name}}} to this call; cross-compilation depends on it",
            variants=recipe.traces[trace],
        )


@rule("malformed-flag", Severity.ERROR)
def quoted_cmake_args(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    for trace, variants in recipe.traces.items():
        for command, call, name in _configuring(trace):
            for word in command.words:
                first = next((piece for piece in word.pieces if piece.text), None)
                if first and first.quoted and first.text == symbol(f"${name}"):
                    message = f"quoted, all of {name} reaches {call.tool} as one argument"
                    yield Finding(message, word.at, f"Write ${{{name}}} bare", variants=variants)
