"""The features that the logged build asked for."""

import re

from recipelint.checks.logs._blame import passed_flags
from recipelint.knowledge import Knowledge
from recipelint.knowledge.switch_words import SwitchWords
from recipelint.model.flags import Flag, State, Tool, last_by_key
from recipelint.model.logs import LoggedBuild, feature_key
from recipelint.model.text import Text

_SWITCH = re.compile(
    r"(?i)(?:\w+_)?(?:with|use|enable)[_-](?P<after>[\w+-]+)|(?P<before>\w+)_(?:enabled?|support)"
)


def features_asked(logged: LoggedBuild, knowledge: Knowledge) -> dict[str, Flag]:
    """By `feature_key`. With nothing else to go by, a cache's switches stand for the flags."""
    flags = list(passed_flags(logged)) or [
        Flag(Text(f"-D{name}={entry.value}"), entry.line.at, tool=Tool.CMAKE)
        for name, entry in logged.log.cache.items()
        if entry.kind in ("BOOL", "UNINITIALIZED") and not logged.builds
    ]
    last, words = last_by_key(flags), knowledge.chain.names.words
    return {key: flag for flag in last.values() if (key := feature_key(_feature(flag, words)))}


def _feature(flag: Flag, words: SwitchWords) -> str:
    if flag.state is not State.ON:
        return ""
    if flag.text.startswith("--"):
        # With a bundled copy, the test for an installed one may say no.
        return "" if flag.meaning.word in words.bundled_values else flag.option
    if flag.meaning.spelt is not State.ON:
        return ""
    if found := _SWITCH.fullmatch(flag.option):
        return found["after"] or found["before"]
    return flag.option if flag.option.islower() else ""
