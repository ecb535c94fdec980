from collections.abc import Iterator

from recipelint.checks.requirements import rule
from recipelint.knowledge import Knowledge
from recipelint.knowledge.programs import as_written
from recipelint.model.builds import Role
from recipelint.model.edits import Replace, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.setups import Setup


def _selector(systems: tuple[str, ...]) -> str:
    return "unix" if set(systems) == {"linux", "osx"} else " or ".join(systems)


@rule("unavailable-package", Severity.WARNING)
def unavailable_package(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    """A noarch package is built once, whichever platforms were assumed for it."""
    if not setup.has_conventions or setup.build.noarch:
        return
    conventions = knowledge.conventions
    for dependency in setup.build.dependencies:
        if dependency.role is Role.OPTIONAL or dependency.function in ("cdt", "pin_subpackage"):
            continue
        on_builder = dependency.role is Role.BUILD and not dependency.function
        platform = setup.build.build_platform if on_builder else setup.build.target_platform
        system, _, processor = platform.partition("-")
        name = setup.spell(as_written(dependency.name))
        systems = conventions.systems_with(dependency.name)
        processors = conventions.processors_with(dependency.name)
        if systems and system not in systems:
            where, selector = system, _selector(systems)
        elif processors and processor not in processors and setup.recipe.variants_known:
            where, selector = platform, "x86_64"
        else:
            continue
        if setup.recipe.has_neighbour(dependency.name):
            continue
        other = conventions.counterpart(dependency.name, system)
        yield Finding(
            f"{name} is required on {where}, where conda-forge has no such package",
            dependency.at,
            f"Select it for {selector} only in requirements/{dependency.role}"
            + (f", and add {other} for {system}" if other else f", or skip {where}"),
            variants=setup.variants,
        )


@rule("unavailable-package", Severity.WARNING)
def another_name(setup: Setup, knowledge: Knowledge) -> Iterator[Finding]:
    for dependency in setup.build.dependencies if setup.has_conventions else ():
        # `compiler('x')` and `stdlib('x')` give whatever the keys x_compiler and x_stdlib say.
        key = f"{dependency.name.partition(':')[2]}_{dependency.function}"
        if dependency.function == "cdt" or key in setup.build.settings:
            continue
        if meant := knowledge.conventions.own_name(dependency.name):
            yield Finding(
                f"conda-forge has no {setup.spell(as_written(dependency.name))}",
                dependency.at,
                f"Put {setup.spell(as_written(meant))} in its place",
                variants=setup.variants,
                mend=None
                if ":" in meant
                else unsafe(Replace(dependency.at, dependency.name, meant)),
            )
