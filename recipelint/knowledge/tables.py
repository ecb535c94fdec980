"""TOML tables whose faults are reported with the file and the key."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from recipelint.model.places import InputError
from recipelint.model.spelling import did_you_mean

T = TypeVar("T")
_KINDS: dict[type, str] = {
    str: "a string",
    bool: "true or false",
    int: "a whole number",
    list: "a list",
    dict: "a table",
}


@dataclass(frozen=True)
class Table:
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
        try:
            return re.compile(self.text(key, default))
        except re.error as error:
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
        return Table(str(path), tomllib.loads(path.read_text("utf-8-sig", errors="replace")))
    except OSError as error:
        raise InputError(str(path), error.strerror or str(error)) from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(str(path), f"not valid TOML: {error}") from error
