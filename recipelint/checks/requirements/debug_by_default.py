from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._generators import takes_default_generator
from recipelint.checks.requirements._supplies import names_variable
from recipelint.knowledge import Knowledge
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.flags import Tool
from recipelint.model.invocations import Invocation
from recipelint.model.setups import Setup

_CHOOSING = ("--config", "--preset")


@rule("debug-by-default", Severity.NOTE)
def debug_by_default(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """Visual Studio's projects hold every configuration, and ignore CMAKE_BUILD_TYPE.

    A note, since the project may choose its configurations itself.
    """
    if setup.system != "win" or setup.trace.blind or names_variable(setup, "CMAKE_CONFIG"):
        return
    configured = None
    for each in (each for each in setup.invocations if each.program == Tool.CMAKE):
        if each.command.call:
            configured = each if _is_for_visual_studio(each, setup) else None
        elif configured and "--build" in each.words and not _may_choose(each):
            yield Finding(
                "cmake --build is given no --config, so Visual Studio builds Debug",
                each.at,
                "Add --config Release, or configure with -G Ninja",
                (Related("configured for Visual Studio", configured.at),),
                setup.variants,
            )
            return


def _is_for_visual_studio(each: Invocation, setup: Setup) -> bool:
    if each.mentions(["-DCMAKE_CONFIGURATION_TYPES"]):
        return False
    chosen = each.option(["-G"])
    if chosen:
        return (chosen.value.literal or "").startswith("Visual Studio")
    # The activation of Microsoft's compiler sets the generator.
    has_msvc = not setup.in_build.keys().isdisjoint(("compiler:c", "compiler:cxx"))
    return has_msvc and takes_default_generator(each, setup)


def _may_choose(each: Invocation) -> bool:
    """What follows `--` goes to MSBuild, which has options of its own for it."""
    is_unread = any(word.text.has_hole for word in each.command.arguments)
    return is_unread or each.mentions(_CHOOSING) or "configuration=" in each.line.lower()
