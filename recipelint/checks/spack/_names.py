"""Compares the names of options with those of variants."""

import re
from collections.abc import Iterator
from functools import lru_cache

from recipelint.model.axes import switch_axis
from recipelint.model.conditions import NEVER, OFF, ON, Condition
from recipelint.model.flags import Flag
from recipelint.model.spack import SpackRecipe

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_NEGATIONS = frozenset({"disable", "disabled", "no", "without", "skip", "exclude", "omit"})
_VERBS = frozenset({"enable", "enabled", "with", "use", "build", "have", "tpl", "support"})
#: What may end an option's name and adds nothing, as in `BUILD_SHARED_LIBS`.
_NOUNS = frozenset({"libs", "bindings", "interface", "backend", "plugin"})


@lru_cache(maxsize=4096)
def core_of(name: str, package: str = "") -> tuple[str, bool]:
    """What a name is about, and whether it negates that: `CURL_DISABLE_LDAP` is (ldap, True)."""
    words = [word.lower() for word in _WORD.findall(name)]
    marks = [i for i, word in enumerate(words[:-1]) if word in _NEGATIONS or word in _VERBS]
    negated = sum(word in _NEGATIONS for word in words) % 2 == 1
    rest = [w for w in words[marks[0] if marks else 0 :] if w not in _NEGATIONS | _VERBS]
    core = "".join(rest[:-1] if len(rest) > 1 and rest[-1] in _NOUNS else rest)
    return (core if marks else core.removeprefix(package.replace("-", ""))) or core, negated


def variants_in(condition: Condition) -> list[str]:
    return sorted(name for axis in condition.axes if (name := axis.variant))


def guards(recipe: SpackRecipe, flag: Flag, core: str) -> Iterator[tuple[str, bool]]:
    """The switches about `core` that a flag's condition fixes, each with its state."""
    for name in variants_in(flag.when):
        if recipe.variants[name].values == () and core_of(name)[0] == core:
            if flag.when.given({switch_axis(name): OFF}) is NEVER:
                yield name, True
            elif flag.when.given({switch_axis(name): ON}) is NEVER:
                yield name, False
