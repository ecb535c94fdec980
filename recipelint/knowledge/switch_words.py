"""Takes an option's name apart: what it is about, and what it asks of that."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct, field

from recipelint.knowledge.tables import Table
from recipelint.model.chain import NOTHING
from recipelint.model.meanings import State

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_SEPARATORS = re.compile(r"[^a-z0-9+]+")


class Part(StrEnum):
    """The part that a word plays in an option's name; rules/chain/words.toml explains each."""

    VERB = "verbs"
    NEGATIVE = "negative"
    EXTERNAL = "external"
    BUNDLED = "bundled"
    LOCATION = "location"
    COMPONENT = "component"
    DETAIL = "detail"


class Reading(NamedTuple):
    #: What it may be about, the likeliest first.
    subjects: tuple[str, ...]
    parts: frozenset[Part]


class Core(Struct, frozen=True):
    """An option's or a variant's name, in a form in which the two can be compared."""

    subject: str
    is_negated: bool


class SwitchWords(Struct, frozen=True):
    parts: Mapping[str, Part]
    bundled_values: frozenset[str]
    leading: frozenset[str]
    trailing: frozenset[str]
    insisting: frozenset[str]
    permitting: frozenset[str]
    qualifying: re.Pattern[str]
    of_tools: re.Pattern[str]
    static: re.Pattern[str]
    all_static: re.Pattern[str]
    openers: re.Pattern[str]
    _cores: dict[tuple[str, str], Core] = field(default_factory=dict)

    @classmethod
    def load(cls, tables: Sequence[Table]) -> SwitchWords:
        patterns = ("qualifying", "of_tools", "static", "all_static", "openers")
        lists = ("bundled_values", "leading", "trailing", "insisting", "permitting")
        tables = [table.allow(*Part, *lists, *patterns) for table in tables]

        def last(key: str) -> re.Pattern[str]:
            return next((table.pattern(key) for table in reversed(tables) if key in table), NOTHING)

        parts = {word: part for table in tables for part in Part for word in table.texts(part)}
        bundled, leading, trailing, insisting, permitting = (
            frozenset(w for t in tables for w in t.texts(k)) for k in lists
        )
        qualifying, of_tools, static, all_static, openers = map(last, patterns)
        sets = (bundled, leading, trailing, insisting, permitting)
        return cls(parts, *sets, qualifying, of_tools, static, all_static, openers)

    def core(self, name: str, package: str = "") -> Core:
        """`CURL_DISABLE_LDAP` is about ldap, and negates it."""
        if (name, package) not in self._cores:
            words = [word.lower() for word in _WORD.findall(name)]
            asking = [self._asks(word) for word in words]
            start = asking.index(True) if any(asking[:-1]) else None
            rest = [word for word in words[start:] if not self._asks(word)]
            subject = "".join(rest[:-1] if rest[1:] and rest[-1] in self.trailing else rest)
            if start is None:
                subject = subject.removeprefix(package.replace("-", "")) or subject
            negations = sum(self.parts.get(word) is Part.NEGATIVE for word in words)
            self._cores[name, package] = Core(subject, negations % 2 == 1)
        return self._cores[name, package]

    def _asks(self, word: str) -> bool:
        return self.parts.get(word) in (Part.VERB, Part.NEGATIVE) or word in self.leading

    def leaves_open(self, option: str, state: State) -> bool:
        """Not to require a dependency, or only to allow it, leaves it to the build to find."""
        words = _SEPARATORS.split(option.lower())
        if not self.insisting.isdisjoint(words):
            return state is State.OFF
        return state is State.ON and not self.permitting.isdisjoint(words)

    def links_statically(self, text: str, word: str) -> bool:
        """Whether a flag or a requirement asks for a static copy of this library, or of all."""
        return bool(
            self.all_static.search(text) or (word in text.lower() and self.static.search(text))
        )

    def read(self, option: str, is_prefixed: bool = True) -> Reading:
        """`is_prefixed` says whether the name may start with the project's, as CMake's do."""
        words = [word for word in _SEPARATORS.split(option.rpartition(":")[2].lower()) if word]
        parts = frozenset(filter(None, map(self.parts.get, words)))
        if Part.DETAIL in parts:
            return Reading((), parts)
        own = [index for index, word in enumerate(words) if word not in self.parts]
        # In BEAM_USE_ZLIB the verb ends the project's name. In BEAM_ZLIB nothing does.
        verbs = [
            index
            for index, word in enumerate(words[: own[-1]] if own else ())
            if self.parts.get(word) in (Part.VERB, Part.NEGATIVE, Part.EXTERNAL, Part.BUNDLED)
        ]
        named = [words[index] for index in own if not verbs or index > verbs[-1]]
        has_prefix = is_prefixed and len(named) > 1 and not verbs
        subjects = ("-".join(named), "-".join(named[1:]) if has_prefix else "")
        return Reading(tuple(filter(None, subjects)), parts)
