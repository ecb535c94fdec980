import re
from collections.abc import Iterator

from recipelint.checks.spack import rule
from recipelint.checks.spack._faults import example_of
from recipelint.checks.spack._names import guards, variants_in
from recipelint.knowledge import Knowledge
from recipelint.knowledge.switch_words import SwitchWords
from recipelint.model.conditions import ALWAYS, Condition, is_on
from recipelint.model.findings import Finding, Severity
from recipelint.model.flags import Flag, State
from recipelint.model.spack import SpackRecipe
from recipelint.model.spelling import edit_distance
from recipelint.model.text import is_literal


@rule("option-unlike-variant", Severity.WARNING)
def option_unlike_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """An option one slip of the finger away from the variant that guards it."""
    build, words = recipe.build, knowledge.chain.names.words
    for flag in build.flags:
        if flag.when is ALWAYS or flag.state is State.UNKNOWN or flag.at.path != recipe.path:
            continue
        option = words.core(flag.option, build.name).subject
        for name in variants_in(flag.when) if is_literal(flag.name) else ():
            variant = words.core(name).subject
            suspect = _is_typo(option, variant) and not _is_known(recipe, option, words)
            if suspect and (label := build.label(flag.when)):
                spelt = flag.name if flag.name.startswith("-D") else flag.key
                message = f"{spelt} is one letter away from the variant {name} that guards it"
                fix = "Check the spelling of both against the project's own options"
                yield Finding(message, flag.at, fix, variants=(label,))


@rule("option-unlike-variant", Severity.WARNING)
def option_of_another_variant(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A line that was copied from another variant's branch, and kept that one's option."""
    build, words = recipe.build, knowledge.chain.names.words
    if len(recipe.read) < 2:
        return
    flags = [f for f in build.flags if f.when is not ALWAYS and f.at.path == recipe.path]
    if len({flag.text for flag in flags}) == len(flags):
        return
    own = {f: dict(guards(recipe, f, words)) for f in flags}
    settled = {state for states in own.values() for state in states.items()}
    owners = {flag.text: name for flag, states in own.items() for name in states}
    for flag in flags:
        if own[flag] or flag.text not in owners or len(flag.when.axes) != 1:
            continue
        for name, on in settled:
            lacking = (name, not on) not in settled and name != owners[flag.text]
            is_its_branch = flag.when == (~is_on(name) if on else is_on(name))
            if not (lacking and is_its_branch) or _brings(recipe, name, owners[flag.text]):
                continue
            if not _names_it(flags, flag.when, name, words):
                message = (
                    f"{'~' if on else '+'}{name} passes {flag}, the option of the variant "
                    f"{owners[flag.text]}, and none of its own"
                )
                fix = f"Pass the option for {name} here"
                yield Finding(message, flag.at, fix, variants=example_of(recipe, flag.when))


def _brings(recipe: SpackRecipe, variant: str, other: str) -> bool:
    """Whether a variant adds the library that another is named for, and so needs its option."""
    needs = (spec for kind, spec in recipe.surroundings.directives(variant) if kind == "depends_on")
    return any(other in re.split(r"[^\w-]", spec)[0].split("-") for spec in needs)


def _names_it(flags: list[Flag], when: Condition, variant: str, words: SwitchWords) -> bool:
    """A branch that has some option for its variant turns the other one off on purpose."""
    core = words.core(variant).subject
    return any(
        each.when == when and words.core(each.option).subject.endswith(core) for each in flags
    )


def _is_typo(option: str, variant: str) -> bool:
    """Endings and digits differ on purpose: `test` and `tests`, `int32` and `int64`."""
    if min(len(option), len(variant)) < 4 or option == variant or option[0] != variant[0]:
        return False
    if sorted(option) != sorted(variant) and (option[-1] != variant[-1] or len(variant) < 5):
        return False
    letters = [re.sub(r"[\dsd]|(?<=ize)r", "", word) for word in (option, variant)]
    return letters[0] != letters[1] and edit_distance(option, variant, 1) == 1


def _is_known(recipe: SpackRecipe, option: str, words: SwitchWords) -> bool:
    names = (*recipe.variants, *(dependency.name for dependency in recipe.build.dependencies))
    return any(words.core(name).subject == option for name in names)
