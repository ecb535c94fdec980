"""Sorts a call's flags by what the source makes of them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache

from recipelint.knowledge.options import CommonOptions, matches_any
from recipelint.model.builds import Build
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.places import Gap
from recipelint.model.source import Declared, option_key
from recipelint.model.spelling import nearest
from recipelint.model.text import is_literal

_VERBS = ("--with-", "--enable-")

#: The source says the same of an option as these rules, and can name the right one too.
GUESSES = ("near-miss-option", "unknown-option", "unused-option")


def options_in(call: Call) -> list[Flag]:
    starts = _VERBS if call.tool is Tool.CONFIGURE else ("-D",)
    return [
        flag
        for flag in call.flags
        if flag.key.startswith(starts) and is_literal(flag.name) and _is_well_formed(flag)
    ]


def undeclared(build: Build, call: Call, source: Declared, common: CommonOptions) -> Iterator[Flag]:
    """Flags that neither the source, the tool, a package it finds nor a patch accounts for."""
    brought = [glob for name in source.uses for glob in common.brought_by(call.tool, name)]
    patches = "".join(patch.text or "" for patch in build.patches)
    for flag in options_in(call):
        key = option_key(flag.key)
        if key in source.options or key in source.read or common.is_built_in(call.tool, key):
            continue
        if not matches_any(key, brought) and not _added_by(patches, flag.option):
            yield flag


def other_case(flag: Flag, source: Declared) -> str | None:
    folded = option_key(flag.key).lower()
    return next((key for key in source.options if key.lower() == folded), None)


def one_slip_from(flag: Flag, source: Declared) -> str | None:
    """A declared option so close that no other project is likely to own this name."""
    key = option_key(flag.key)
    swapped = (verb + option_key(f"--{flag.option}")[2:] for verb in _VERBS if key[:2] == "--")
    if same_name := next((other for other in swapped if other in source.options), None):
        return same_name
    close = _nearest(key, source, 1) if len(flag.option) >= 10 else None
    # Numbered options, such as architectures, lie one edit apart by design.
    return close if close and _digits(close) == _digits(key) else None


def resembling(flag: Flag, source: Declared) -> str | None:
    """The nearest declared option. Words that whole families of options share are no likeness."""
    key = option_key(flag.key)
    if prefixed := _with_a_prefix(key, source):
        return prefixed
    close = _nearest(key, source, None)
    if close is None:
        return None
    ours, theirs = (re.split("[-_:]", each[2:].lower()) for each in (key, close))
    differing = sum(len(word) for word in ours if word not in theirs)
    return nearest(key, [close], max(1, (differing + 1) // 3))


@lru_cache(maxsize=4096)
def _with_a_prefix(key: str, source: Declared) -> str | None:
    """`-DBEAM_USE_MPI` for `-DUSE_MPI`: projects rename their options so."""
    ending = f"_{key[2:].lower()}"
    found = (other for other in source.options if other.lower().endswith(ending))
    return min(found, key=len, default=None) if key[:2] == "-D" and "_" in key else None


def excuse(flag: Flag, build: Build, source: Declared, slip: bool) -> Gap | None:
    """Why the option may exist all the same. A slip outweighs all but a pattern made for it."""
    key = option_key(flag.key)
    for pattern, at in source.computed.items():
        says_nothing = pattern in ("-D*", *(f"{verb}*" for verb in _VERBS))
        if fnmatchcase(key, pattern) and not (slip and says_nothing):
            return Gap(f"the source computes names like {pattern}", at)
    scope, colon, _ = key.partition(":")
    if colon and not any(other.startswith(scope + colon) for other in source.options):
        return Gap(f"the subproject {scope[2:]} is not there", flag.at)
    if slip:
        return None
    unread = (patch for patch in build.patches if patch.text is None)
    patches = (Gap("a patch could not be read", patch.at) for patch in unread)
    return next(iter((*source.gaps, *patches)), None)


@lru_cache(maxsize=4096)
def _nearest(key: str, source: Declared, limit: int | None) -> str | None:
    """Kept, as each variant asks the same again."""
    return nearest(key, source.options, limit)


def _is_well_formed(flag: Flag) -> bool:
    """Others are `malformed-flag`'s to report."""
    plain = all(c.isalnum() or c in "_-.+:" for c in flag.option) and flag.option[:1] not in "-"
    return plain and (flag.value is not None or flag.text.startswith("--"))


def _added_by(patches: str, option: str) -> bool:
    lines = patches.splitlines() if option in patches else ()
    return any(line.startswith("+") and option in line for line in lines)


def _digits(text: str) -> list[str]:
    return [character for character in text if character.isdigit()]


def spelt_like(flag: Flag, key: str) -> str:
    """A declared option in the flag's own sense: `--without-x` for `--disable-y`."""
    if flag.name == flag.key:
        return key
    return key.replace("--with-", "--without-", 1).replace("--enable-", "--disable-", 1)
