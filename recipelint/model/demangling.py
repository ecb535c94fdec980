"""C++ names as people write them, for the commoner forms of the Itanium ABI's mangling.

The libraries for this either call the machine's own C++ runtime or are not on conda-forge.
"""

import re

_LONGEST = 400
_TYPES = {
    "v": "void", "b": "bool", "c": "char", "a": "signed char", "h": "unsigned char", "s": "short",
    "t": "unsigned short", "i": "int", "j": "unsigned int", "l": "long", "m": "unsigned long",
    "x": "long long", "y": "unsigned long long", "f": "float", "d": "double", "e": "long double",
    "w": "wchar_t", "z": "...",
}  # fmt: skip
_SUFFIXES = {"P": "*", "R": "&", "O": "&&", "K": " const"}
_STANDARD = {"a": "allocator", "s": "string", "i": "istream", "o": "ostream", "b": "basic_string"}
_SPECIAL = {"TV": "vtable for ", "TI": "typeinfo for ", "TS": "typeinfo name for "}
_OPERATORS = {"aS": "=", "eq": "==", "ne": "!=", "lt": "<", "ls": "<<", "cl": "()", "ix": "[]"}
_SOURCE_NAME = re.compile(r"\d{1,3}")
_SUBSTITUTION = re.compile(r"S([0-9A-Z]?)_")


def demangled(symbol: str) -> str:
    """Unchanged if it is no C++ name, or of a form that is not known here."""
    if not symbol.startswith("_Z") or len(symbol) > _LONGEST:
        return symbol
    try:
        return _Parser(symbol).whole()
    except (ValueError, IndexError):
        return symbol


class _Parser:
    def __init__(self, symbol: str) -> None:
        self._rest = symbol[2:]
        self._seen: list[str] = []

    def whole(self) -> str:
        if self._rest[:2] in _SPECIAL:
            return _SPECIAL[self._take(2)] + self._type()
        is_const = self._rest.startswith("NK")
        name = self._name()
        if name.endswith(">") and self._rest:
            return f"{name}(...)"  # Its parameters refer to the template's.
        parameters = []
        while self._rest:
            parameters.append(self._type())
        listed = ", ".join(each for each in parameters if each != "void")
        return f"{name}({listed}){' const' * is_const}" if parameters else name

    def _take(self, count: int) -> str:
        if len(self._rest) < count:
            raise ValueError
        taken, self._rest = self._rest[:count], self._rest[count:]
        return taken

    def _skip(self, text: str) -> bool:
        return self._rest.startswith(text) and bool(self._take(len(text)))

    def _remember(self, text: str) -> str:
        if len(text) > 2 * _LONGEST:
            raise ValueError
        self._seen.append(text)
        return text

    def _name(self) -> str:
        """Each part but the last may be referred to later."""
        is_nested = self._skip("N")
        self._skip("K")
        name, is_new = self._first_part()
        while not self._skip("E") if is_nested else self._rest.startswith("I") and name[-1] != ">":
            if is_new:
                self._remember(name)
            name += self._arguments() if self._skip("I") else f"::{self._part(name)}"
            is_new = True
        return name

    def _first_part(self) -> tuple[str, bool]:
        if self._skip("St"):
            return f"std::{self._part('')}", True
        if found := _SUBSTITUTION.match(self._rest):
            self._take(found.end())
            return self._seen[int(found[1], 36) + 1 if found[1] else 0], False
        if self._rest[0] == "S" and self._rest[1] in _STANDARD:
            return f"std::{_STANDARD[self._take(2)[1]]}", False
        return self._part(""), True

    def _part(self, scope: str) -> str:
        if length := _SOURCE_NAME.match(self._rest):
            name = self._take(int(self._take(length.end())))
            return f"{name}[abi:{self._part('')}]" if self._skip("B") else name
        code = self._take(2)
        if code in _OPERATORS:
            return f"operator{_OPERATORS[code]}"
        if not re.fullmatch("[CD][012]", code):
            raise ValueError
        return "~" * (code[0] == "D") + scope.partition("<")[0].rpartition("::")[2]

    def _arguments(self) -> str:
        found = []
        while not self._skip("E"):
            found.append(self._type())
        return f"<{', '.join(found)}{' ' * found[-1].endswith('>')}>"

    def _type(self) -> str:
        if self._rest[0] in _TYPES:
            return _TYPES[self._take(1)]
        if self._rest[0] in _SUFFIXES:
            suffix = _SUFFIXES[self._take(1)]
            return self._remember(self._type() + suffix)
        is_abbreviated = self._rest[0] == "S" and self._rest[1] != "t"
        count = len(self._seen)
        name = self._name()
        is_old = is_abbreviated and (name in self._seen[:count] or not name.endswith(">"))
        return name if is_old else self._remember(name)
