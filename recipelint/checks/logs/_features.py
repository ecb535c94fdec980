"""The features that the logged build asked for."""

import re

from recipelint.checks.logs._blame import passed_flags
from recipelint.model.flags import Flag, State, Tool, last_by_key
from recipelint.model.logs import LoggedBuild, feature_key
from recipelint.model.text import Text

_SWITCH = re.compile(
    r"(?i)(?:\w+_)?(?:with|use|enable)[_-](?P<after>[\w+-]+)|(?P<before>\w+)_(?:enabled?|support)"
)


def features_asked(logged: LoggedBuild) -> dict[str, Flag]:
    """By `feature_key`. With nothing else to go by, a cache's switches stand for the flags."""
    flags = list(passed_flags(logged)) or [
        Flag(Text(f"-D{name}={entry.value}"), entry.line.at, tool=Tool.CMAKE)
        for name, entry in logged.log.cache.items()
        if entry.kind in ("BOOL", "UNINITIALIZED") and not logged.builds
    ]
    last = last_by_key(flags)
    return {key: flag for flag in last.values() if (key := feature_key(_feature(flag)))}


def _feature(flag: Flag) -> str:
    value = flag.meaning.word
    if flag.state is not State.ON:
        return ""
    if flag.text.startswith("--"):
        # These pick a bundled copy, and the test for an installed one may then say no.
        return "" if value in ("internal", "embedded", "builtin", "included") else flag.option
    if flag.meaning.spelt is not State.ON:
        return ""
    if found := _SWITCH.fullmatch(flag.option):
        return found["after"] or found["before"]
    return flag.option if flag.option.islower() else ""
