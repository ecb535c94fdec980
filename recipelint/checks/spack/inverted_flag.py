from collections.abc import Iterator
from typing import NamedTuple

from recipelint.checks.spack import rule
from recipelint.checks.spack._names import guards
from recipelint.knowledge import Knowledge
from recipelint.knowledge.switch_words import SwitchWords
from recipelint.model.conditions import ALWAYS
from recipelint.model.findings import Finding, Severity
from recipelint.model.flags import Call, Flag, State
from recipelint.model.spack import SpackRecipe


class _Pairing(NamedTuple):
    """A flag that one state of the switch of the same name leads to."""

    flag: Flag
    switch: str
    on: bool
    agrees: bool


@rule("inverted-flag", Severity.ERROR)
def inverted_flag(recipe: SpackRecipe, knowledge: Knowledge) -> Iterator[Finding]:
    """A switch that turns off the option of its own name, or turns it on when it is off."""
    for call in recipe.build.calls:
        pairings = list(_pairings(recipe, call, knowledge.chain.names.words))
        said = set()
        for flag, switch, on, _ in (each for each in pairings if not each.agrees):
            others = [each for each in pairings if each.switch == switch]
            # `WITH_X=ON` beside `BUILD_X=OFF` uses a library and leaves out its bundled copy.
            if (switch, flag.key) in said or any(p.agrees and p.on == on for p in others):
                continue
            if _builds_own_copy(recipe, flag, switch):
                continue
            swapped = any(p.flag.key == flag.key and p.on != on and not p.agrees for p in others)
            if not swapped and _has_other_reason(recipe, flag, switch):
                continue
            last_word = next(when for each, when in call.settings(flag.key) if each is flag)
            if label := recipe.build.label(last_word):
                said.add((switch, flag.key))
                yield Finding(
                    f"{'+' if on else '~'}{switch} passes {flag}, which does the opposite",
                    flag.at,
                    "Swap the two values" if swapped else "Pass the other value here",
                    variants=(label,),
                    severity=None if swapped else Severity.WARNING,
                )


def _pairings(recipe: SpackRecipe, call: Call, words: SwitchWords) -> Iterator[_Pairing]:
    for flag in call.flags:
        if flag.when is ALWAYS or flag.at.path != recipe.path:
            continue
        # Where the tool reads a value otherwise than it is spelt, bad-option-value says so.
        meaning = flag.meaning
        state = meaning.spelt if meaning.is_boolean else meaning.state
        negated = words.core(flag.option, recipe.build.name).is_negated
        for switch, on in guards(recipe, flag, words) if state in (State.ON, State.OFF) else ():
            agrees = ((state is State.ON) != negated) == (on != words.core(switch).is_negated)
            # A path or a choice may be given for the bundled copy that `~x` falls back on.
            if agrees or meaning.is_boolean:
                yield _Pairing(flag, switch, on, agrees)


def _builds_own_copy(recipe: SpackRecipe, flag: Flag, switch: str) -> bool:
    """`BUILD_ZLIB` is rightly off where `+zlib` brings a dependency of that name."""
    names = recipe.directives.requirements
    return "BUILD" in flag.option.upper().split("_") and any(
        each.removeprefix("lib").startswith(switch.lower()) for each in names
    )


def _has_other_reason(recipe: SpackRecipe, flag: Flag, switch: str) -> bool:
    own = next(each for each in recipe.build.switches if each.name == f"+{switch}")
    return any(axis.variant != "build_system" for axis in flag.when.axes - own.when.axes)
