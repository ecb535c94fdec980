from collections.abc import Iterator, Mapping
from itertools import islice

from recipelint.checks.spack import rule
from recipelint.checks.spack._absent import package_meant
from recipelint.checks.spack._directives import can_apply, requirements
from recipelint.checks.spack._faults import Fault, renaming, reported, resting_on
from recipelint.knowledge import Knowledge
from recipelint.model.answers import Answer
from recipelint.model.edits import Replace, unsafe
from recipelint.model.events import SpecUse
from recipelint.model.findings import Finding, Severity, Undecided
from recipelint.model.spack import SpackRecipe
from recipelint.model.specs import SpecNode
from recipelint.model.spelling import edit_distance, suggesting

#: Each suggestion looks at every name in the repository.
_MOST_SUGGESTIONS = 10
_SHORTEST_TELLING_WORD = 5


@rule("no-such-package", Severity.ERROR)
def no_such_package(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding | Undecided]:
    virtuals, index = knowledge.spack_conventions.virtuals, recipe.index
    missing = {
        name: listed
        for name, listed in recipe.directives.requirements.items()
        if name not in virtuals and index.has_package(name) is Answer.NO
    }
    near = {name: package_meant(index, name, knowledge) for name in [*missing][:_MOST_SUGGESTIONS]}
    foreign = [name for name in missing if index.has_sites and not _is_typo(name, near.get(name))]
    # A site may use another repository. One name that Spack only spells otherwise is no sign of it.
    is_alone = len(foreign) == 1 and recipe.cls.complete
    if foreign and not (is_alone and _is_respelt(recipe, foreign[0], near, knowledge)):
        more = f", like {len(foreign) - 1} more," * (len(foreign) > 1)
        reason = f"{foreign[0]}{more} is in no repository at hand; name others with --spack-repo"
        yield Undecided(reason, missing[foreign[0]][0].place_of(foreign[0]))
        missing = {name: listed for name, listed in missing.items() if name not in foreign}
    for name, listed in missing.items():
        applying = next((each for each in listed if can_apply(recipe, each)), None)
        meant, mend = near.get(name), None
        fix, severity = f"Correct the name, or add a recipe for {name}", Severity.ERROR
        if name in foreign:
            fix, severity = f"{fix}, or name its repository with --spack-repo", Severity.WARNING
        elif meant:
            fix = f"Write {meant}"
            mend = unsafe(*(Replace(each.place_of(name), name, meant) for each in listed))
        found = Finding(
            f"there is no package {name}{suggesting(meant)}",
            (applying or listed[0]).place_of(name),
            fix,
            severity=severity if applying else Severity.NOTE,
            mend=mend,
        )
        yield resting_on(recipe, found, name)


def _is_respelt(
    recipe: SpackRecipe, name: str, near: Mapping[str, str | None], knowledge: Knowledge
) -> bool:
    """As `make` is to `gmake`, or in a Python package, `numpy` to `py-numpy`."""
    conventions, plain = knowledge.spack_conventions, name.lower().replace("_", "-")
    prefixes = ("lib", *(conventions.modules.get(each.system, "") for each in recipe.builders))
    spellings = (conventions.elsewhere.get(plain), plain.removeprefix("lib"))
    return near.get(name, "") in (*filter(None, spellings), *(each + plain for each in prefixes))


def _is_typo(name: str, meant: str | None) -> bool:
    """As against another package that happens to be near, as `py-silx` is to `py-six`."""
    if meant is None:
        return False
    written = name.lower().replace("_", "-")
    if sorted(written) == sorted(meant):
        return True
    # An ending makes another name, as with `py-futures` and `py-future`.
    if written.startswith(meant) and written[-1] != meant[-1]:
        return False
    is_long = len(meant.rpartition("-")[2]) >= _SHORTEST_TELLING_WORD
    # With one letter changed it is often another word, as `trace` is to `grace`.
    return is_long and len(written) != len(meant) and edit_distance(written, meant, 1) == 1


@rule("no-such-package", Severity.ERROR)
def in_a_condition(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    return reported(recipe, _in_conditions(recipe, knowledge))


def _in_conditions(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Fault]:
    """A `^name` or `%name` in a directive that can never match."""
    suggested = 0
    for use in recipe.events(SpecUse, "when", "conflicts", "requires"):
        for node in use.spec.dependencies if use.spec else ():
            if _is_missing(recipe, node, knowledge):
                suggested += 1
                meant = (
                    package_meant(recipe.index, node.name, knowledge)
                    if suggested <= _MOST_SUGGESTIONS
                    else None
                )
                message = (
                    f"there is no package {node.name}, so {node.sigil}{node.name} never matches"
                )
                if meant:
                    fix = f"Write {node.sigil}{meant}"
                    yield Fault(
                        use,
                        f"{message}; did you mean {meant}?",
                        fix,
                        Severity.WARNING,
                        mend=renaming(use, node.name, meant),
                        rests_on=node.name,
                    )
                else:
                    yield Fault(
                        use, message, "Correct the name, or remove the directive", Severity.NOTE
                    )


@rule("no-such-package", Severity.ERROR)
def further_down(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A misspelt `^name` in what a `depends_on` asks for."""
    nodes = (
        (each, node)
        for each in requirements(recipe)
        for node in (each.spec.dependencies if each.spec else ())
        if _is_missing(recipe, node, knowledge) and can_apply(recipe, each)
    )
    for each, node in islice(nodes, _MOST_SUGGESTIONS):
        if _is_typo(node.name, meant := package_meant(recipe.index, node.name, knowledge)):
            message = f"there is no package {node.name}{suggesting(meant)}"
            found = Finding(message, each.place_of(node.name), f"Write {meant}")
            yield resting_on(recipe, found, node.name)


def _is_missing(recipe: SpackRecipe, node: SpecNode, knowledge: Knowledge) -> bool:
    name = node.name
    if name in knowledge.spack_conventions.virtuals or name in recipe.directives.requirements:
        return False
    if name in ("", "*") or (node.sigil == "%" and name in knowledge.spack.compilers):
        return False
    return recipe.index.has_package(name) is Answer.NO
