from collections.abc import Iterator, Sequence

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import is_library
from recipelint.knowledge import Knowledge
from recipelint.model.directives import Requirement
from recipelint.model.edits import Replace, unsafe
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe

_BUILD = frozenset({"build"})
_USUAL = frozenset({"build", "link"})


@rule("wrong-dependency-type", Severity.NOTE)
def wrong_dependency_type(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """Without `type=` a dependency is built with and linked, which mostly works all the same."""
    conventions = knowledge.spack_conventions
    modules = tuple(conventions.modules.get(builder.system, "?") for builder in recipe.builders)
    for name, listed in recipe.directives.requirements.items():
        types = {each.types for each in listed}
        if types == {_USUAL} and name in conventions.build_tools:
            message = f"{name} is a build tool, and is declared as a library to link"
            yield _retyping(listed, message, '"build"')
        elif types == {_USUAL} and name.startswith(modules):
            if not conventions.used_to_build.fullmatch(name) and name not in conventions.backends:
                message = f"{name} is a module to import, and is declared as a library to link"
                yield _retyping(listed, message, '("build", "run")')
        elif types == {_BUILD} and is_library(name, knowledge):
            yield Finding(
                f"{name} is a library, and a build dependency gets no RPATH",
                listed[0].at,
                'Remove type="build" if the package links it',
            )


def _retyping(listed: Sequence[Requirement], message: str, types: str) -> Finding:
    places = dict.fromkeys(each.at for each in listed)
    mend = unsafe(*(Replace(at, ")", f", type={types})") for at in places))
    return Finding(message, listed[0].at, f"Give it type={types}", mend=mend)
