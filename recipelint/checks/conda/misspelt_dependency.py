import re
from collections.abc import Iterator

from recipelint.checks import rule
from recipelint.knowledge import Knowledge
from recipelint.model.conda import CondaRecipe
from recipelint.model.findings import Finding, Severity
from recipelint.model.places import Place
from recipelint.model.spelling import nearest

_REQUIREMENTS = re.compile(
    r"(?m)^( *)(?:build|host|run|run_constrained|run_constraints|requires): *(?:#.*)?\n"
    r"(?:(?:\1 *(?:- |then:|else:)| *[#{]).*\n| *\n)+"
)
# A platform's suffix is often written by a template.
_NAME = re.compile(r"(?m)^ *(?:- |then: |else: )([a-z][\w-]*?)(?:_\$?\{\{|(?![\w.${-]))")


def _written(recipe: CondaRecipe, judged: re.Pattern[str]) -> Iterator[tuple[str, Place]]:
    """Requirements under any selector, since no Unix variant may select the line."""
    text = recipe.sources[recipe.path] + "\n"
    for section in _REQUIREMENTS.finditer(text):
        for found in (f for f in _NAME.finditer(text, *section.span()) if judged.match(f[1])):
            line, column = text.count("\n", 0, found.start()) + 1, found.start(1) - found.start()
            yield found[1], Place(recipe.path, line, column + 1, len(found[1]))


@rule("misspelt-dependency", Severity.ERROR)
def misspelt_dependency(recipe: CondaRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    packages = knowledge.conda.cuda_packages
    own = {name for build in recipe.builds for name in (build.name, *build.outputs)}
    named = {at.line: (name, at) for name, at in _written(recipe, packages.judged)}
    variants: dict[str, set[str]] = {}
    for build in recipe.builds:
        for dependency in build.dependencies:
            if packages.judged.match(dependency.name):
                named[dependency.at.line] = dependency.name, dependency.at
                variants.setdefault(dependency.name, set()).add(build.variant)
    for name, at in named.values():
        if name in own or packages.others.fullmatch(name):
            continue
        if name in packages.names or name.partition("_")[0] in packages.names - {"cuda"}:
            continue
        stem = re.sub(r"_(linux|win)-\w+$", "", name)
        if meant := nearest(stem, packages.names, 1 + (len(stem) > 12)):
            meant += name[len(stem) :]
            message = f"there is no package {name}; did you mean {meant}?"
            yield Finding(message, at, f"Write {meant}", variants=tuple(variants.get(name, ())))
