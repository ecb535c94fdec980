from collections.abc import Iterator, Sequence

from recipelint.checks.spack import rule
from recipelint.knowledge import Knowledge
from recipelint.model.directives import Requirement
from recipelint.model.findings import Finding, Related, Severity
from recipelint.model.spack import SpackRecipe


@rule("unconditional-bound", Severity.WARNING)
def unconditional_bound(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A bound on an optional dependency lacks the variant, and so makes it a required one."""
    for name, listed in recipe.directives.requirements.items():
        guards = [_switches(each) for each in listed] if len(listed) > 1 else []
        named = ((each, on) for each, ons in zip(listed, guards, strict=False) for on in ons or ())
        optional, switch = next(
            (pair for pair in named if _is_namesake(pair[1], name) or _is_plain(pair[0], listed)),
            (None, ""),
        )
        if not optional or None in guards:
            continue
        # A program such as Python may be needed by every build, and by a variant as well.
        # A compiler, or a variant from a base class, leaves no such doubt.
        variant = recipe.variants.get(switch)
        programs = knowledge.programs.of_spack_package(name)
        if any(not each.language for each in programs) and not (variant and not variant.own):
            continue
        bounds = [each for each, on in zip(listed, guards, strict=True) if not on]
        if not all(each.constraint or (each.spec and each.spec.root.settings) for each in bounds):
            continue
        for bound in (each for each in bounds if each.types == optional.types):
            if recipe.directives.space.example(bound.when & optional.when) is None:
                continue
            if label := recipe.build.label(bound.when & recipe.directives.condition(f"~{switch}")):
                yield Finding(
                    f"this bound on {name} has no +{switch}, so it adds {name} to every spec",
                    bound.at,
                    f"Add +{switch} to its when=",
                    (Related("it is optional here", optional.at),),
                    (label,),
                )


def _switches(requirement: Requirement) -> list[str] | None:
    """The switches that must be on; None if its condition has anything else but versions."""
    whens = requirement.whens
    if whens is None or any(spec.dependencies for spec in whens):
        return None
    settings = [setting for spec in whens for setting in spec.root.settings]
    return [name for name, _ in settings] if all(on is True for _, on in settings) else None


def _is_plain(optional: Requirement, listed: Sequence[Requirement]) -> bool:
    """Whether it only adds the dependency, and the other lines cap it for some releases.

    A lower bound may well say that later releases always need it.
    """
    others = [each for each in listed if each is not optional]
    if optional.text != optional.name or any(spec.root.versions for spec in optional.whens or ()):
        return False
    return all(each.constraint.startswith(":") and each.whens for each in others)


def _is_namesake(variant: str, package: str) -> bool:
    plain = variant.lower().replace("_", "-")
    return plain in (package, package.partition("-")[2], package.removeprefix("lib"))
