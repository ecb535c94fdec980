"""Which program CMake writes its build files for."""

from functools import lru_cache

from recipelint.knowledge import Knowledge
from recipelint.model.findings import Related
from recipelint.model.flags import Tool
from recipelint.model.invocations import Invocation
from recipelint.model.setups import Setup
from recipelint.model.shell import Trace


def generated_for(
    each: Invocation, setup: Setup, knowledge: Knowledge
) -> tuple[str, Related] | None:
    """The program, and what chose it; None unless that is certain."""
    generators = knowledge.programs.generators
    chosen = each.option(["-G"])
    if not each.mentions(["-G", "--preset", "-C"]):
        chosen = each.variable(["CMAKE_GENERATOR"])
    if chosen:
        name = chosen.value.literal or ""
        program = generators.text(name, "")
        return (program, Related(f"CMake's generator is {name}", chosen.at)) if program else None
    if setup.build_system != "win" and takes_default_generator(each, setup):
        cause = Related("CMake writes makefiles unless -G says otherwise", each.at)
        return generators.text("Unix Makefiles"), cause
    return None


def takes_default_generator(each: Invocation, setup: Setup) -> bool:
    # A folder that is configured already, maybe for another output, keeps its generator.
    traces = setup.recipe.traces_in_variant[setup.build.variant]
    return not (
        (each.command.call and each.command.call.unknown_flags)
        or "CMAKE_GENERATOR" in setup.build.settings
        or "CMAKE_GENERATOR" in setup.recipe.script_variables | each.command.variables.keys()
        or _may_choose_generator(traces)
    )


@lru_cache(maxsize=64)
def _may_choose_generator(traces: frozenset[Trace]) -> bool:
    commands = (each for trace in traces for each in trace.commands if each.program == Tool.CMAKE)
    options = ("-G", "--preset", "-C", "-DCMAKE_GENERATOR")
    return any(Invocation(command).mentions(options) for command in commands)
