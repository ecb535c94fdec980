"""Compares the names of options with those of variants."""

from collections.abc import Iterator

from recipelint.knowledge.switch_words import SwitchWords
from recipelint.model.axes import switch_axis
from recipelint.model.conditions import NEVER, OFF, ON, Condition
from recipelint.model.flags import Flag
from recipelint.model.spack import SpackRecipe


def variants_in(condition: Condition) -> list[str]:
    return sorted(name for axis in condition.axes if (name := axis.variant))


def guards(recipe: SpackRecipe, flag: Flag, words: SwitchWords) -> Iterator[tuple[str, bool]]:
    """The switches of a flag's own name that its condition fixes, each with its state."""
    subject = words.core(flag.option, recipe.build.name).subject
    for name in variants_in(flag.when):
        if recipe.variants[name].values == () and words.core(name).subject == subject:
            if flag.when.given({switch_axis(name): OFF}) is NEVER:
                yield name, True
            elif flag.when.given({switch_axis(name): ON}) is NEVER:
                yield name, False
