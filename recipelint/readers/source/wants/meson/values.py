"""What a Meson expression comes to. None is a value that is not known."""

from typing import TypeAlias

from msgspec import Struct

from recipelint.model.conditions import ALWAYS, NEVER, Condition, any_of
from recipelint.model.wants import built_for, option_has, option_is_absent, option_is_on

_SYSTEMS = {"linux": "linux", "darwin": "osx", "windows": "win"}


class Choice(Struct, frozen=True):
    """The value of an option that is one of several words."""

    key: str
    default: str | None

    def equals(self, word: str) -> Condition | None:
        if self.default is None:
            return None
        by_default = option_is_absent(self.key) if word == self.default else NEVER
        return option_has(self.key, word) | by_default


class Feature(Struct, frozen=True):
    enabled: Condition
    disabled: Condition


class Dependency(Struct, frozen=True):
    is_found: Condition


class SystemName(Struct, frozen=True):
    """`host_machine.system()`."""


Value: TypeAlias = (
    "str | Condition | Choice | Feature | Dependency | SystemName | list[Value] | dict[str, Value]"
    " | None"
)


def feature(name: str, default: str, automatic: str) -> Feature:
    """`automatic` is the project's default for `auto_features`, which settles each `auto`."""
    own, key = Choice(f"-D{name}", default), "-Dauto_features"

    def becomes(word: str) -> Condition:
        passed = option_has(key, word) | option_has("--auto-features", word)
        absent = option_is_absent(key) & option_is_absent("--auto-features")
        settled = passed | (absent if automatic == word else NEVER)
        return (own.equals(word) or NEVER) | ((own.equals("auto") or NEVER) & settled)

    return Feature(becomes("enabled"), becomes("disabled"))


def switch(name: str) -> Condition:
    return option_is_on(f"-D{name}")


def equal(left: Value, right: Value) -> Condition | None:
    if isinstance(left, str) and not isinstance(right, str):
        left, right = right, left
    match left, right:
        case str(), str():
            return ALWAYS if left == right else NEVER
        case Choice() as choice, str() as word:
            return choice.equals(word)
        case SystemName(), str() as word:
            return built_for(_SYSTEMS[word]) if word in _SYSTEMS else NEVER
        case Condition() as one, Condition() as other:
            return (one & other) | (~one & ~other)
    return None


def among(item: Value, items: Value) -> Condition | None:
    answers = [equal(item, each) for each in items] if isinstance(items, list) else [None]
    return None if None in answers else any_of(filter(None, answers))


def method(name: str, of: Value, arguments: list[Value]) -> Value:
    match of, name, arguments:
        case Feature(enabled, disabled), _, []:
            auto = ~enabled & ~disabled
            states = {"enabled": enabled, "disabled": disabled, "allowed": ~disabled, "auto": auto}
            return states.get(name)
        case Dependency(is_found), "found", []:
            return is_found
        case list(), "contains", [item]:
            return among(item, of)
    return None
