"""The runs of CMake and Meson that should get the toolchain's settings."""

from collections.abc import Iterator

from recipelint.model.circumstances import is_reached
from recipelint.model.flags import Call, Tool
from recipelint.model.shell import Command, Trace

_VARIABLES = {Tool.CMAKE: "CMAKE_ARGS", Tool.MESON: "MESON_ARGS"}


def configuring(trace: Trace) -> Iterator[tuple[Command, Call, str]]:
    """Each direct run of CMake or Meson, with the variable that it should be given."""
    # On Windows the variable holds little that a native build needs.
    for command in () if trace.is_batch else trace.commands:
        call = command.call
        is_direct = call and any(call.tool in str(word.text) for word in command.words[:2])
        if call and is_direct and call.tool in _VARIABLES and is_reached(command.when):
            yield command, call, _VARIABLES[call.tool]
