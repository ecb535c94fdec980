"""What a flag switches, going by its name and value."""

from __future__ import annotations

import re
from collections.abc import Sequence

from recipelint.knowledge.switch_words import Part, SwitchWords
from recipelint.model.chain import Claim, Feature, Switch
from recipelint.model.flags import Flag
from recipelint.model.meanings import Meaning, State

_NAME = re.compile(r"[a-z][\w+-]*")
# As Spack fills them in. They are not known, and are never `no`.
_DEPENDENCY_FLAGS = re.compile(r"\.(libs|headers)\.\w+_flags\}")
_OPPOSITE = {State.ON: State.OFF, State.OFF: State.ON}
_POLAR = ("--with-", "--enable-", "+")


def turns_on(meaning: Meaning, feature: Feature, words: SwitchWords) -> bool:
    """Whether a flag, or a variable as `NAME=value`, may well turn on a variant's feature."""
    name, option, value = meaning.name, meaning.option, meaning.word
    if re.fullmatch(r"\w+", value) and feature.words.fullmatch(value):
        return name.startswith("-")
    if not feature.words.search(option) or words.qualifying.search(option):
        return False
    is_on = meaning.state is State.ON and not meaning.stands_in
    return is_on and (name.startswith("--") or meaning.is_boolean)


def read_switch(flag: Flag, features: Sequence[Feature], words: SwitchWords) -> Switch | None:
    for feature in features:
        if (state := feature.state_by(flag)) is not None:
            return Switch(flag, state, (feature.name,), feature=feature)
    is_polar = flag.key.startswith(_POLAR)
    is_boolean = flag.name.startswith("-D") and flag.meaning.spelt is not State.UNKNOWN
    if flag.is_unknown or not (is_polar or is_boolean) or words.of_tools.fullmatch(flag.key):
        return None
    return _by_words(flag, words, is_prefixed=not is_polar)


def _by_words(flag: Flag, words: SwitchWords, is_prefixed: bool) -> Switch:
    meaning = flag.meaning
    subjects, parts = words.read(meaning.option, is_prefixed)
    state, is_choice = meaning.asked, meaning.spelt is State.UNKNOWN
    if meaning.value and _DEPENDENCY_FLAGS.search(str(meaning.value)):
        state = State.ON
    if is_choice and words.parts.get(meaning.word) is Part.BUNDLED:
        parts |= {Part.BUNDLED}
    elif is_choice and subjects and _NAME.fullmatch(meaning.word):
        subjects = subjects if meaning.word in words.parts else (meaning.word, *subjects)
    if (Part.NEGATIVE in parts) != (Part.BUNDLED in parts):
        state = _OPPOSITE.get(state, state)
    if words.leaves_open(meaning.option, state):
        state = State.AUTO
    is_given_place = is_choice and flag.value is not None and not _NAME.fullmatch(meaning.word)
    if parts & {Part.EXTERNAL, Part.BUNDLED, Part.LOCATION}:
        claim = Claim.COPY
    else:
        claim = Claim.PART if Part.COMPONENT in parts else Claim.USE
    is_external = is_given_place or claim is Claim.COPY or meaning.word in words.parts
    return Switch(flag, state, subjects, claim, is_external=is_external and state is State.ON)
