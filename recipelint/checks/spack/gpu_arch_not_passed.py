from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import declared_when
from recipelint.knowledge import Knowledge
from recipelint.knowledge.spack import Accelerator
from recipelint.model.axes import switch_axis
from recipelint.model.conditions import OFF, is_on
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe, Usage


@rule("gpu-arch-not-passed", Severity.WARNING)
def gpu_arch_not_passed(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The user picks architectures, and the build compiles for its own default ones."""
    for accelerator in knowledge.spack.accelerators:
        name = accelerator.architectures
        if name not in recipe.variants or name in recipe.read:
            continue
        usage = recipe.surroundings.usage()
        # If no method mentions the switch either, unused-variant speaks for both.
        if usage.open or name in usage.words or accelerator.switch not in usage.words:
            continue
        # A cached CMake package passes them without being asked.
        if not recipe.complete or any(word.startswith("initconfig_") for word in usage.words):
            continue
        # What is handed on to a dependency is enough, unless there is device code here too.
        handed_on = any(kind != "conflicts" for kind, _ in recipe.surroundings.directives(name))
        if handed_on and not _has_own_kernels(usage, accelerator):
            continue
        message = (
            f"{name} never reaches the build, which compiles for architectures of its own choice"
        )
        fix = f'Pass spec.variants["{name}"].value to the build, if the package has device code'
        is_sure = _compiles(recipe, usage, accelerator, knowledge)
        if is_sure and (carrier := _carrier(recipe, accelerator)):
            message = f"{name} is not passed to the build, which may take those of {carrier}"
            fix, is_sure = f"Make sure that {carrier} is asked for the same {name}", False
        elif is_sure and accelerator.variable and _names_only_the_compiler(usage, accelerator):
            message = f"{name} reaches only {accelerator.compiler}, as {accelerator.variable}"
            is_sure = False
        severity = None if is_sure else Severity.NOTE
        yield Finding(message, recipe.variants[name].at, fix, severity=severity)


def _carrier(recipe: SpackRecipe, accelerator: Accelerator) -> str | None:
    """A package that hands on its architectures, and that every build for the GPU links."""
    on, around = is_on(accelerator.switch), recipe.surroundings
    linked = {
        name: f"+{accelerator.switch}"
        for name in sorted(filter(None, around.dependency_names()))
        if not recipe.build.space.possible(on & ~declared_when(recipe, [name], "link"))
    }
    return next((name for name in accelerator.carriers if around.supplier(linked, name)), None)


def _names_only_the_compiler(usage: Usage, accelerator: Accelerator) -> bool:
    """CMake's own support for the language passes architectures of its own."""
    return accelerator.compiler in usage.words and not _has_own_kernels(usage, accelerator)


def _has_own_kernels(usage: Usage, accelerator: Accelerator) -> bool:
    """The compiler's name alone is not enough here: a dependency may wrap it, with its flags."""
    words = " ".join(usage.words)
    return any(sign in words for sign in accelerator.settings)


def _compiles(
    recipe: SpackRecipe, usage: Usage, accelerator: Accelerator, knowledge: Knowledge
) -> bool:
    """Whether there is a sign of device code. Many packages only link to the vendor's libraries."""
    # Who hands the compiler to the package's users compiles at run time, for the GPU at hand.
    if any(accelerator.compiler in each.text.marked for each in recipe.run_environment):
        return False
    if accelerator.compiler in usage.words or _has_own_kernels(usage, accelerator):
        return True
    if not recipe.surroundings.dependency_names().isdisjoint(accelerator.device_libraries):
        return True
    if recipe.surroundings.directives(accelerator.architectures):
        return True
    space = recipe.build.space
    # Working out all the conflicts takes long, and few recipes have one on the switch.
    kinds = {kind for kind, _ in recipe.surroundings.directives(accelerator.switch)}
    if kinds & {"conflicts", "requires"} and not space.possible(~is_on(accelerator.switch)):
        return True
    # The same kernels are built for another vendor, and there the architectures are passed.
    return any(
        other.architectures in recipe.read
        and space.domain(switch_axis(other.switch)).values[0] == OFF
        for other in knowledge.spack.accelerators
    )
