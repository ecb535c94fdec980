"""The switches that the build of a package was given."""

from collections.abc import Iterator

from msgspec import Struct

from recipelint.checks.link._intent import last_words
from recipelint.knowledge.chain import Chain
from recipelint.loader.built import Built
from recipelint.model.builds import Build
from recipelint.model.chain import Switch
from recipelint.model.conditions import ALWAYS, Condition, any_of
from recipelint.model.flags import Flag, State
from recipelint.model.packages import Origin
from recipelint.model.switches import SwitchStatus, SwitchVerdict
from recipelint.model.text import Text

_SIGNS = {"True": "+", "False": "~"}


class Asked(Struct, frozen=True):
    switch: Switch
    #: False if only some of the variants that fit pass it, or a part of the recipe is unread.
    certain: bool


def switches_of(built: Built, chain: Chain) -> list[Asked]:
    """The flags come before Spack's variants, which they are nearer to the cause than."""
    if not built.builds:
        recorded = filter(None, map(chain.switch, _recorded_variants(built)))
        return [Asked(switch, True) for switch in recorded]
    per_build = [dict(_passed(build, chain)) for build in built.configuring]
    first = {text: each for passed in reversed(per_build) for text, each in passed.items()}
    return [
        Asked(each.switch, all(text in passed and passed[text].certain for passed in per_build))
        for text, each in first.items()
    ]


def verdict_on(
    built: Built, flag: Flag, status: SwitchStatus, reason: str, is_undecided: bool = False
) -> SwitchVerdict:
    name = built.package.name or built.builds[0].name
    return SwitchVerdict(
        name, str(flag), status, reason, flag.at, "".join(built.variants), is_undecided
    )


def _recorded_variants(built: Built) -> Iterator[Flag]:
    """With no recipe at hand, a Spack prefix still records its variants."""
    package = built.package
    for name, value in package.settings.items() if package.origin is Origin.SPACK else ():
        if value in _SIGNS:
            yield Flag(Text(_SIGNS[value] + name), package.at, ALWAYS)


def _passed(build: Build, chain: Chain) -> Iterator[tuple[str, Asked]]:
    flags = last_words(build, lambda flag: chain.switch(flag) is not None)
    same: dict[str, list[tuple[Switch, Condition]]] = {}
    for flag, when in (*flags, *((variant, variant.when) for variant in build.switches)):
        if (switch := chain.switch(flag)) and build.space.possible(when):
            same.setdefault(str(flag), []).append((switch, when))
    for text, each in same.items():
        switch, certain = each[0][0], build.space.certain(any_of(when for _, when in each))
        # With no spec a variant may be either, and is one switch all the same.
        if certain or switch.state is not State.OFF or not switch.flag.key.startswith("+"):
            yield text, Asked(switch, certain)
