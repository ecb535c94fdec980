"""A CMake project's variables: when each is true, and its text where that is known."""

import re
from collections import ChainMap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct

from recipelint.model.conditions import ALWAYS, NEVER, Condition, conjuncts
from recipelint.model.meanings import State, Tool, meaning_of
from recipelint.model.wants import built_for, option_is_on
from recipelint.readers.source.wants.budget import Budget

#: Stands for text that is not known. Any word with a `$` in it is taken as unread.
UNREAD = "$?"
#: Stands for the top of the project in a path.
ROOT = "<top>"
REFERENCE = re.compile(r"\$\{([^${}]*)\}")
_LONGEST = 4000
_GIVEN = {
    "WIN32": built_for("win"),
    "MSVC": built_for("win"),
    "APPLE": built_for("osx"),
    "LINUX": built_for("linux"),
    "UNIX": ~built_for("win"),
    **dict.fromkeys(("ANDROID", "EMSCRIPTEN", "IOS", "CYGWIN", "MINGW"), NEVER),
}


class _Value(Struct, frozen=True):
    truth: Condition
    text: str = UNREAD
    #: The text holds only under this condition.
    when: Condition = ALWAYS


def constant(word: str) -> Condition | None:
    spelt = meaning_of(f"-DX={word}", Tool.CMAKE).spelt
    if word.lower() in ("enabled", "disabled"):
        return None
    return ALWAYS if spelt is State.ON else NEVER if spelt is State.OFF or not word else None


class Variables:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        #: The last one is the cache.
        self._scopes: ChainMap[str, _Value] = ChainMap({}, {})

    def __contains__(self, name: str) -> bool:
        return name in self._scopes

    @contextmanager
    def scope(self) -> Iterator[None]:
        self._scopes.maps.insert(0, {})
        yield
        del self._scopes.maps[0]

    def truth(self, name: str) -> Condition:
        if value := self._scopes.get(name):
            return value.truth
        return _GIVEN[name] if name in _GIVEN else option_is_on(f"-D{name}")

    def truth_of(self, word: str, when: Condition) -> Condition:
        """That of a variable which is set to this word."""
        word = word.removeprefix('"')
        if (found := constant(self.expanded(word, when))) is not None:
            return found
        named = REFERENCE.fullmatch(word)
        return self.truth(named[1]) if named else self._budget.unknown()

    def text(self, name: str, when: Condition) -> str:
        value = self._scopes.get(name)
        if value is None or value.when is ALWAYS:
            return value.text if value else UNREAD
        return value.text if set(conjuncts(value.when)) <= set(conjuncts(when)) else UNREAD

    def expanded(self, word: str, when: Condition) -> str:
        # A name may itself hold a reference.
        for _ in range(3):
            if "${" not in word:
                break
            word = REFERENCE.sub(lambda found: self.text(found[1], when), word)
            self._budget.spend(len(word) // 100)
            word = word if len(word) <= _LONGEST else UNREAD
        return word

    def arguments(self, words: Iterable[str], when: Condition) -> list[str]:
        """As a command gets them: a list that is not quoted is split."""
        found: list[str] = []
        for word in words:
            text = self.expanded(word, when)
            found += [text[1:]] if word[:1] == '"' else filter(None, text.split(";"))
        return found

    def set(
        self, name: str, when: Condition, truth: Condition, text: str = UNREAD, where: str = ""
    ) -> None:
        """`where` is `PARENT_SCOPE`, `CACHE`, or empty for the current scope."""
        maps = self._scopes.maps
        index = {"PARENT_SCOPE": 1, "CACHE": len(maps) - 1}.get(where, 0)
        if where == "PARENT_SCOPE":
            maps[0].setdefault(name, self._scopes.get(name) or _Value(self.truth(name)))
        old = next((each[name].truth for each in maps[index:] if name in each), None)
        old = old or _GIVEN.get(name) or option_is_on(f"-D{name}")
        text = text if len(text) <= _LONGEST else UNREAD
        maps[index][name] = _Value(self._budget.either(when, truth, old), text, when)

    def bind(self, name: str, text: str, truth: Condition | None = None) -> None:
        """For a name that is read only where it is set, as a parameter is."""
        self._scopes[name] = _Value(truth or constant(text) or self._budget.unknown(), text)

    def forget(self, name: str, when: Condition, where: str = "") -> None:
        self.set(name, when, self._budget.unknown(), where=where)
