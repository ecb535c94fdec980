"""Where something stands in the input, and what could not be read there."""

from typing import NamedTuple


class Place(NamedTuple):
    """A file, or a span on one of its lines. Lines and columns count from 1."""

    path: str
    line: int | None = None
    column: int | None = None
    width: int = 0

    def overlaps(self, other: "Place") -> bool:
        """A place with no span stands for its whole line."""
        if self[:2] != other[:2]:
            return False
        if not (self.column and self.width and other.column and other.width):
            return True
        return self.column < other.column + other.width and other.column < self.column + self.width

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"


class Gap(NamedTuple):
    """A part of the input that could not be followed. The reason includes any remedy."""

    reason: str
    at: Place


class InputError(Exception):
    """An input that cannot be read at all. It is reported, and other inputs are still checked."""

    def __init__(self, path: str, message: str, line: int | None = None) -> None:
        super().__init__(path, message, line)
        self.path = path
        self.message = message if line is None else f"line {line}: {message}"

    def __str__(self) -> str:
        return f"{self.path}: {self.message}"


class NotForBuilders(InputError):
    """A file with a recipe's name that is meant for some other program."""


class Malformed(InputError):
    """A recipe that its builder could not read either."""

    def __init__(self, path: str, reason: str, line: int) -> None:
        super().__init__(path, reason, line)
        self.reason = reason
        self.at = Place(path, line)
