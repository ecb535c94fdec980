from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.checks.requirements._supplies import Supplies, building_wheels, lacking
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Role
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.setups import Setup

_WHEN_CROSSING = "with the selector build_platform != target_platform"


def _installs_modules(setup: Setup, interpreter: str, knowledge: Knowledge) -> bool:
    """Whether the host's interpreter is run, as against being linked or only depended on."""
    programs = knowledge.programs
    started = (
        name for each in setup.invocations for name in (*each.command.launchers, each.program)
    )
    suppliers = (program.best for name in started if (program := programs.named(name)))
    return interpreter in programs.with_dependencies(
        each for each in suppliers if each.name == interpreter or each.conda_section == Role.HOST
    )


def _only_installs_wheels(setup: Setup) -> bool:
    has_wheel = any(word.endswith(".whl") for each in setup.invocations for word in each.operands)
    return has_wheel and not (any(building_wheels(setup)) or setup.trace.calls)


@rule("missing-cross-requirement", Severity.WARNING)
def missing_cross_requirement(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """Without `.ci_support` it is not known what will be cross-compiled, so that is a note."""
    if not (setup.has_conventions and setup.is_readable) or setup.build.noarch:
        return
    in_build = Supplies(setup.in_build, knowledge)
    for interpreter, crossing in knowledge.conventions.crossings.items():
        dependency = setup.in_host.get(interpreter)
        if not (dependency and in_build.languages):
            continue
        if not _installs_modules(setup, interpreter, knowledge):
            continue
        cause = Related(f"{interpreter} is in host", dependency.at)
        message = f"{crossing.needs} is not required, so {interpreter} cannot be cross-compiled for"
        requirement = f"{interpreter} and {crossing.written}, {_WHEN_CROSSING},"
        if not setup.build.is_cross:
            written = (line.name for line in setup.recipe.requirement_lines)
            if not setup.recipe.variants_known and crossing.needs not in written:
                yield lacking(setup, message, requirement, Role.BUILD, cause, Severity.NOTE)
        elif crossing.needs not in in_build.packages:
            yield lacking(setup, message, requirement, Role.BUILD, cause)
        elif not _only_installs_wheels(setup):
            for name in crossing.also:
                if name in setup.in_host and name not in setup.in_build:
                    yield lacking(
                        setup,
                        f"{name} is only in host, where a cross-compilation cannot run it",
                        f"{name}, {_WHEN_CROSSING},",
                        Role.BUILD,
                        Related(f"{name} is in host", setup.in_host[name].at),
                    )
