"""TOML tables whose faults are reported with the file and the key."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TypeVar

import webencodings
from msgspec import Struct

from recipelint.model.places import InputError
from recipelint.model.spelling import did_you_mean

T = TypeVar("T")
MAX_BYTES = 2 << 20
#: What a dotted key costs to parse grows with the square of its parts.
MAX_KEY_PARTS, MAX_DOTS = 100, 20_000
_DOTTED_KEY = re.compile(
    r"""(?m)(?:^|[\[{,])[ \t]*+(?:(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+)++"""
)
_KINDS: dict[type, str] = {
    str: "a string",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}


class Table(Struct, frozen=True):
    path: str
    data: Mapping[str, object]
    prefix: str = ""

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def error(self, key: str, problem: str) -> InputError:
        return InputError(self.path, f"{self.prefix}{key} {problem}")

    def allow(self, *keys: str) -> Table:
        """Reject any other key, since a misspelt one would silently do nothing."""
        for key in self.data:
            if key not in keys:
                raise self.error(key, f"is not a known key{did_you_mean(key, keys)}")
        return self

    def get(self, key: str, kind: type[T], default: T | None = None) -> T:
        """The key is required unless a default is given."""
        value = self.data.get(key, default)
        if value is None:
            raise self.error(key, "is missing")
        if not isinstance(value, kind):
            raise self.error(key, f"must be {_KINDS[kind]}")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return self.get(key, str, default)

    def texts(self, key: str) -> tuple[str, ...]:
        values = self.get(key, list, [])
        if not all(isinstance(value, str) for value in values):
            raise self.error(key, "must be a list of strings")
        return tuple(values)

    def pattern(self, key: str, default: str | None = None) -> re.Pattern[str]:
        return self.compiled(key, self.text(key, default))

    def patterns(self, key: str) -> list[re.Pattern[str]]:
        return [self.compiled(key, text) for text in self.texts(key)]

    def compiled(self, key: str, text: str) -> re.Pattern[str]:
        try:
            return re.compile(text)
        except (re.error, RecursionError, OverflowError) as error:
            raise self.error(key, f"is not a regular expression: {error}") from error

    def table(self, key: str) -> Table:
        return Table(self.path, self.get(key, dict, {}), f"{self.prefix}{key}.")

    def tables(self, key: str) -> list[Table]:
        values = self.get(key, list, [])
        if not all(isinstance(value, dict) for value in values):
            raise self.error(key, "must be a list of tables")
        return [Table(self.path, v, f"{self.prefix}{key}[{i}].") for i, v in enumerate(values, 1)]


def load_table(path: Path) -> Table:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(str(path), error.strerror or str(error)) from error
    if len(data) > MAX_BYTES:
        raise InputError(str(path), f"larger than the limit of {MAX_BYTES >> 20} MiB")
    return parse_table(str(path), webencodings.decode(data, "utf-8")[0])


def parse_table(path: str, text: str) -> Table:
    dots = [key.count(".") for key in _DOTTED_KEY.findall(text)]
    if max(dots, default=0) > MAX_KEY_PARTS or sum(dots) > MAX_DOTS:
        limit = f"{MAX_KEY_PARTS} parts each, or {MAX_DOTS:,} in all"
        raise InputError(path, f"its dotted keys pass the limit of {limit}")
    try:
        return Table(path, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        raise InputError(path, f"not valid TOML: {error}") from error
