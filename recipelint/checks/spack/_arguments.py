"""Tells a build tool's arguments from the other strings of a recipe."""

import re

from recipelint.model.text import Text
from recipelint.model.values import SEQUENCES, Value

#: The methods that add to a list.
ADDERS = ("append", "extend", "insert")

_ARGUMENT = re.compile(r"-{1,2}[A-Za-z]|[A-Z][A-Z0-9_]*=|set\(")
_OPTION = re.compile(r"-{1,2}[A-Za-z]|[A-Z]\w*=")


def is_argument(text: Text) -> bool:
    return _ARGUMENT.match(text.marked) is not None


def starts_as_option(text: Text) -> bool:
    """A little wider: `Boost_ROOT=` may be only part of an argument."""
    return _OPTION.match(text.marked) is not None


def arguments_in(value: Value) -> list[str]:
    """The strings in a value, or in a list, that look like arguments."""
    found = []
    for _, option in value.options():
        listed = [each.value for each in option.members()] if option.kind in SEQUENCES else [option]
        texts = (each.text for member in listed for _, each in member.options())
        found += [str(text) for text in texts if text and is_argument(text)]
    return found
