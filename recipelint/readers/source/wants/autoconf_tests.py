"""The shell's tests in configure.ac, in terms of the options that configure was given."""

import re
from collections import Counter

from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of, any_of
from recipelint.model.source import option_key
from recipelint.model.wants import option_has, option_is_absent
from recipelint.readers.source.wants.budget import Budget

_ASSIGNED = re.compile(r"(?<![\w$-])(\w++)=|\bAS_VAR_\w++\(\[?(\w++)")
_COMPARISON = re.compile(r"(?:test )?(x?)\$\{?(\w+)\}? (==?|!=) (\w*)")


def assignments(text: str) -> Counter[str]:
    return Counter(plain or by_macro for plain, by_macro in _ASSIGNED.findall(text))


class ShellTests:
    def __init__(self, assigned: Counter[str], budget: Budget) -> None:
        self._assigned = assigned
        self._budget = budget
        #: The option whose value each variable has, and the default if that is known.
        self._options: dict[str, tuple[str, str | None]] = {}

    def declare(self, verb: str, name: str, if_given: str, if_not: str, is_sure: bool) -> None:
        """A variable that is assigned anywhere else may no longer be the option's value."""
        key = option_key(f"--{verb}-{name}")
        own = f"{verb}_{re.sub(r'[-.+]', '_', name)}"
        given, absent = (re.sub(r"""["'{}]""", "", text).strip() for text in (if_given, if_not))
        copy = re.fullmatch(rf"(\w+)=\$(?:{verb}val|{re.escape(own)})", given)
        for variable in {own, copy[1]} if copy and is_sure else {own}:
            default = re.fullmatch(rf"{re.escape(variable)}=(\w*)", absent)
            expected = bool(copy and copy[1] == variable) + bool(default)
            if self._assigned[variable] == expected:
                known = (default[1] if default else "") if is_sure else None
                self._options[variable] = key, known

    def holds(self, text: str) -> Condition:
        text = " ".join(re.sub(r"""["'\\]""", "", text).split())
        self._budget.spend(len(text) // 10)
        both, either = re.split(r" (?:&&|-a) ", text), re.split(r" (?:\|\||-o) ", text)
        if len(both) > 1 and len(either) > 1:
            return self._budget.unknown()
        joined = all_of(map(self._term, both)) if both[1:] else any_of(map(self._term, either))
        return self._budget.bounded(joined)

    def _term(self, text: str) -> Condition:
        found = _COMPARISON.fullmatch(text)
        if not found or found[2] not in self._options or not found[4].startswith(found[1]):
            return self._budget.unknown()
        (key, default), word = self._options[found[2]], found[4][len(found[1]) :]
        by_default = self._budget.unknown() if default is None else NEVER
        equals = option_has(key, word) | (
            option_is_absent(key) & (ALWAYS if default == word else by_default)
        )
        return ~equals if found[3] == "!=" else equals
