"""What one `variant()` directive allows."""

from __future__ import annotations

from recipelint.model.conditions import OFF, ON, Condition
from recipelint.model.text import is_literal
from recipelint.readers.spack.directives import Combinations, Conditional, Declaration
from recipelint.readers.spack.python.scopes import Function
from recipelint.readers.spack.python.values import Items, Value

BUILD_SYSTEM = "build_system"


def as_word(value: Value) -> str | None:
    if isinstance(value, str):
        return value if is_literal(value) else None
    return str(value) if isinstance(value, int | float) else None


def _is_computed_switch(declaration: Declaration, default: Value) -> bool:
    if isinstance(default, str | int | float) or not declaration.source:
        return False
    name = declaration.get(0, "name")
    return isinstance(default, Condition) or f"{name}=" not in declaration.source.text


class Definition:
    """A variant may have several; the last whose `when` holds is in force."""

    def __init__(self, declaration: Declaration) -> None:
        self.declaration = declaration
        default, values = declaration.get(1, "default"), declaration.get(3, "values")
        self.multi = declaration.get(4, "multi") is True
        if declaration.kind != "variant":
            values = list(declaration.values)
            default = declaration.keywords.get("default") or next(iter(values), None)
        #: Sets of values, of which a spec may draw on one only.
        self.groups: list[list[str]] = []
        self.non_features: list[Value] = []
        if isinstance(values, Combinations):
            self.multi, default, self.non_features = True, values.default, values.non_features
            self.groups = [[w for v in g for w in self._words(v)] for g in values.groups]
            values = [value for group in values.groups for value in group]
        elif isinstance(values, Items):
            values = [item.value for item in values.items]
        #: Each value's own `when`; None if any value is allowed.
        self.values = self._allowed(values) if isinstance(values, list) else None
        word = as_word(default) or ""
        truths = {"true", "false"}
        if values is None:
            self.is_switch = word.lower() in truths or _is_computed_switch(declaration, default)
        else:
            self.is_switch = bool(self.values) and {v.lower() for v in self.values or ()} <= truths
        self.defaults = word.split(",") if self.multi else [word]
        if self.is_switch:
            self.defaults = [ON if word.lower() == "true" else OFF]
        elif self.values is not None and word:
            self.values = self.values | {v: "" for v in self.defaults if v not in self.values}

        #: The allowed values with the default first.
        self.ordered = (
            self.values and list(dict.fromkeys((*filter(None, self.defaults), *self.values)))
        ) or None
        #: Whether a function decides which values are allowed.
        self.validated = type(values) is Function

    @staticmethod
    def _words(value: Value) -> list[str]:
        listed = value.values if isinstance(value, Conditional) else [value]
        return [word for each in listed if (word := as_word(each)) is not None]

    def _allowed(self, values: list[Value]) -> dict[str, Value] | None:
        allowed: dict[str, Value] = {}
        for value in values:
            words = self._words(value)
            if not words or words == ["*"]:
                return None
            for word in words:
                # A value that is listed twice is allowed more widely than either says.
                allowed[word] = "" if word in allowed else getattr(value, "when", "")
        return allowed
