from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import (
    adding_directive,
    declared_when,
    requirements,
)
from recipelint.checks.spack._faults import once_each, since_0_18
from recipelint.knowledge import Knowledge
from recipelint.knowledge.spack_conventions import SpackConventions
from recipelint.model.conditions import NEVER
from recipelint.model.directives import DirectiveKind, depends_on_line
from recipelint.model.events import Call, Truth, UnboundName
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe


@rule("missing-build-tool", Severity.WARNING)
def tool_called(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`make` and its kin are names that a build dependency puts into the recipe's module."""
    return once_each(_called(recipe, knowledge.spack_conventions))


def _called(recipe: SpackRecipe, conventions: SpackConventions) -> Iterator[tuple[str, Finding]]:
    for use in recipe.events(UnboundName, *conventions.globals):
        packages = conventions.globals[use.name]
        if not use.is_called or use.site.is_caught or recipe.build.name in packages:
            continue
        # In an older layout the base classes, which declare their own tools, are not at hand.
        is_generic = all(builder.system == "generic" for builder in recipe.builders)
        if (recipe.is_legacy and not is_generic) or not recipe.directives.is_complete:
            return
        if label := recipe.build.label(use.when & ~declared_when(recipe, packages, "build")):
            message = f"{use.name}() is called for specs that are not built with {packages[0]}"
            fix = f"Add {depends_on_line(packages[0])}, or widen the one that is there"
            may_be_given = use.name in conventions.older_globals and not recipe.is_for_spack_1
            # Older versions of Spack also took such names from the tools of dependencies.
            if not may_be_given and recipe.may_predate_spack_1:
                declared = sorted(filter(None, recipe.surroundings.dependency_names()))
                others = [name for name in declared if name not in packages]
                may_be_given = recipe.surroundings.in_graph(others, packages[0])
            severity = Severity.NOTE if may_be_given else None
            found = Finding(message, use.at, fix, variants=(label,), severity=severity)
            was_given = use.name in conventions.oldest_globals
            yield use.name, since_0_18(recipe, found) if was_given else found


@rule("missing-build-tool", Severity.WARNING)
def tool_looked_up(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """`which("cmake")` gives whatever the machine has, or None."""
    return once_each(_looked_up(recipe, knowledge.spack_conventions))


def _looked_up(recipe: SpackRecipe, conventions: SpackConventions) -> Iterator[tuple[str, Finding]]:
    for call in recipe.events(Call, "which", "Executable"):
        name = (call.arguments[0].value.literal or "") if len(call.arguments) == 1 else ""
        packages, function = conventions.globals.get(name), call.site.function
        if not packages or name in conventions.on_most_machines or recipe.build.name in packages:
            continue
        is_asked = any(test.node is call.node for test in recipe.events(Truth))
        if is_asked or not function or "test" in function.name or call.site.is_caught:
            continue
        if recipe.is_legacy or not recipe.directives.is_complete:
            return
        if not any(map(recipe.directives.requiring, packages)) and (
            label := recipe.build.label(call.when)
        ):
            message = f"{call.code} takes the machine's {name}, since {packages[0]} is not declared"
            yield (
                name,
                Finding(message, call.at, f"Add {depends_on_line(packages[0])}", variants=(label,)),
            )


@rule("missing-build-tool", Severity.WARNING)
def implied_by_build_system(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    directives, conventions = recipe.directives, knowledge.spack_conventions
    systems = {builder.system for builder in recipe.builders}
    if systems == {"python_pip"} and _lacks_backend(recipe, conventions):
        found = Finding(
            "pip builds this package from source, and no build backend is declared",
            recipe.build.at,
            f"Add {depends_on_line(conventions.backends[0])}, or what pyproject.toml names",
        )
        yield since_0_18(recipe, found)
    elif "autotools" in systems and True in directives.attribute("force_autoreconf"):
        missing = [tool for tool in conventions.autoreconf if not directives.requiring(tool)]
        if missing and directives.is_complete and recipe.cls.own_value("autoreconf") is None:
            lines = [depends_on_line(tool) for tool in missing]
            yield Finding(
                f"force_autoreconf needs {', '.join(missing)}, which is not declared",
                recipe.build.at,
                f"Add {', '.join(lines)}",
                mend=adding_directive(recipe, "\n".join(lines)),
            )


def _lacks_backend(recipe: SpackRecipe, conventions: SpackConventions) -> bool:
    """Any Python package that is there for the build alone may be a backend, or bring one."""
    directives = recipe.directives
    if any(
        each.name.startswith("py-") and each.types == frozenset({"build"})
        for each in requirements(recipe)
    ):
        return False
    # `py-poetry` brings `py-poetry-core`, and `py-setuptools-scm` brings `py-setuptools`.
    akin = [
        name
        for name in directives.requirements
        for each in conventions.backends
        if name in (each.removesuffix("-core"), each.removesuffix("-backend"))
        or name.startswith(f"{each}-")
    ]
    is_declared = declared_when(recipe, (*conventions.backends, *akin), "build") is not NEVER
    if is_declared or not directives.is_complete:
        return False
    versions = directives.of(DirectiveKind.VERSION)
    urls = [*directives.attribute("url"), *directives.attribute("pypi")]
    return bool(versions) and not (
        recipe.build.name in conventions.backends
        or recipe.cls.own_value("install") is not None
        or any(".whl" in str(url) for url in (*urls, *(v.keyword("url") for v in versions)))
        or any(version.keyword("expand") is False for version in versions)
    )
