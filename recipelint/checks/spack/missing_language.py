"""Since Spack 1.0 a build has a compiler only for the languages that it declares."""

from collections.abc import Iterator
from itertools import islice

from recipelint.checks.spack import rule
from recipelint.checks.spack._directives import (
    adding_directive,
    can_apply,
    is_library,
    requirements,
)
from recipelint.checks.spack._faults import once_each
from recipelint.knowledge import Knowledge
from recipelint.knowledge.spack_conventions import Language, SpackConventions
from recipelint.model.conditions import ALWAYS, NEVER
from recipelint.model.directives import depends_on_line
from recipelint.model.events import AnyEvent, AttributeRead, Indexing, UnboundName
from recipelint.model.findings import Finding, Severity
from recipelint.model.spack import SpackRecipe
from recipelint.model.values import Kind


@rule("missing-language", Severity.WARNING)
def missing_language(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    conventions = knowledge.spack_conventions
    if recipe.is_legacy or recipe.build.name in conventions.languages:
        return
    found = [*once_each(_read(recipe, conventions)), *_variants(recipe, conventions)]
    if not found and not any(map(recipe.directives.requiring, conventions.languages)):
        found = list(islice(_compiled(recipe, knowledge), 1))
    if found and recipe.directives.is_complete:
        yield from found


def _uses(
    recipe: SpackRecipe, conventions: SpackConventions
) -> Iterator[tuple[Language, AnyEvent]]:
    for name in recipe.events(UnboundName):
        if language := conventions.language_of_global.get(name.name):
            yield language, name
    for read in recipe.events(AttributeRead):
        if read.name in conventions.language_of_attribute and read.owner.kind is Kind.COMPILER:
            yield conventions.language_of_attribute[read.name], read
    for index in recipe.events(Indexing):
        is_variable = index.owner.kind is Kind.ENVIRONMENT
        if is_variable and (key := index.key.literal or "") in conventions.language_of_variable:
            yield conventions.language_of_variable[key], index


def _read(recipe: SpackRecipe, conventions: SpackConventions) -> Iterator[tuple[str, Finding]]:
    """Each of these raises. In a test, that spares the build."""
    for language, use in _uses(recipe, conventions):
        goal = use.when & ~recipe.directives.condition(f"^{language.name}")
        if goal is NEVER or use.site.is_caught or not (label := recipe.build.label(goal)):
            continue
        line = depends_on_line(language.name)
        is_declared = recipe.directives.requiring(language.name)
        in_test = not use.site.function or "test" in use.site.function.name
        is_always = use.when is ALWAYS and not (is_declared or in_test)
        finding = Finding(
            f"{use.code} is read for specs that do not depend on {language.name}",
            use.at,
            f"Read it only for specs with {language.name}" if is_declared else f"Add {line}",
            variants=(label,),
            severity=Severity.ERROR if is_always else None,
            mend=adding_directive(recipe, line) if is_always else None,
        )
        yield language.name, finding


def _variants(recipe: SpackRecipe, conventions: SpackConventions) -> Iterator[Finding]:
    for name in sorted(recipe.read & conventions.language_of_variant.keys()):
        language, variant = conventions.language_of_variant[name], recipe.variants.get(name)
        if not (variant and variant.own) or recipe.directives.requiring(language.name):
            continue
        # A package that only installs a setting for others compiles nothing.
        if all(builder.system != "bundle" for builder in recipe.builders):
            line = depends_on_line(language.name, f"+{name}" if variant.values == () else "")
            message = (
                f"the variant {name} needs {language.title}, and {language.name} is not declared"
            )
            yield Finding(message, variant.at, f"Add {line}", mend=adding_directive(recipe, line))


def _sign_of_c(recipe: SpackRecipe, knowledge: Knowledge) -> str:
    conventions = knowledge.spack_conventions
    if conventions.written_in_c.fullmatch(recipe.build.name):
        return "has C code by its name"
    for system in (builder.system for builder in recipe.builders):
        if system in conventions.linking_systems:
            return f"is built with {system}, which links with the C compiler"
        for each in requirements(recipe) if system in conventions.binding_systems else ():
            if "link" in (each.types or ()) and is_library(each.name, knowledge):
                return f"links {each.name}"
    return ""


def _compiled(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """The signs that a package with no language at all is compiled, the surest first."""
    conventions, directives = knowledge.spack_conventions, recipe.directives
    words = recipe.build.name.split("-")
    for name in sorted(directives.requirements.keys() & conventions.compiles.keys()):
        for each in directives.requirements[name]:
            # A plugin for such a tool runs it for others.
            is_plugin = "run" in (each.types or ()) and name.removeprefix("py-") in words
            if "build" in (each.types or ()) and not is_plugin and can_apply(recipe, each):
                languages = conventions.compiles[name]
                line = depends_on_line(languages[0])
                is_one_cure = len(languages) == 1 and each.when is ALWAYS
                yield Finding(
                    f"the package is built with {name}, and does not depend on {languages[0]}",
                    each.at,
                    f"Add {line}",
                    mend=adding_directive(recipe, line) if is_one_cure else None,
                )
    if sign := _sign_of_c(recipe, knowledge):
        line, message = depends_on_line("c"), f"the package {sign}, and does not depend on c"
        yield Finding(message, recipe.build.at, f"Add {line}", mend=adding_directive(recipe, line))
    compiles = any(builder.system in conventions.compiling_systems for builder in recipe.builders)
    if not (compiles or recipe.events(UnboundName, "make", "configure", "cmake")):
        return
    if not any(map(directives.requiring, conventions.other_compilers)):
        linked = (each.name for each in requirements(recipe) if "link" in (each.types or ()))
        is_sure = not conventions.compiler_words.isdisjoint(
            recipe.surroundings.usage().words
        ) or any(is_library(name, knowledge) for name in linked)
        if not conventions.without_code.fullmatch(recipe.build.name):
            is_sure |= any(each.system in conventions.probing_systems for each in recipe.builders)
        yield Finding(
            "the package has a build step, and depends on none of c, cxx and fortran",
            recipe.build.at,
            f"Add {depends_on_line('c')}, or the same for each language that it compiles",
            severity=None if is_sure else Severity.NOTE,
        )
