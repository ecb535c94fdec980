"""Changes to a recipe: as a check asks for them, and as bytes of the file."""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct

from recipelint.model.places import Place


class Replace(Struct, frozen=True):
    """`old` must stand exactly once in the place's span, or on its line if it has no span.

    So text that came through a variable or a template is never edited by mistake.
    """

    at: Place
    old: str
    new: str


class Insert(Struct, frozen=True):
    """Put text right after the place's span, or before it."""

    at: Place
    text: str
    before: bool = False


class Rewrite(Struct, frozen=True):
    """Put text in the place of the whole span."""

    at: Place
    text: str


class AddLine(Struct, frozen=True):
    """A line below the place's line, or above it, and indented like it."""

    at: Place
    text: str
    above: bool = False


class DropLine(Struct, frozen=True):
    """Remove the place's line, which must hold nothing else but a list's dash or comma."""

    at: Place


class AddItem(Struct, frozen=True):
    """A last item for the YAML list whose key is on the place's line."""

    at: Place
    text: str


Change = Replace | Insert | Rewrite | AddLine | DropLine | AddItem


class Mend(Struct, frozen=True):
    """The one right cure for a finding: changes to one file, made all together or not at all."""

    changes: tuple[Change, ...]
    is_safe: bool


def safe(*changes: Change) -> Mend:
    """A cure that cannot change what a working build does."""
    return Mend(changes, True)


def unsafe(*changes: Change) -> Mend:
    return Mend(changes, False)


class Edit(NamedTuple):
    """Put `text` in the place of the file's bytes from `start` up to `end`."""

    path: str
    start: int
    end: int
    text: str

    def collides(self, other: "Edit") -> bool:
        """Edits that touch count too, since either may rest on the text beside it."""
        return self.path == other.path and self.start <= other.end and other.start <= self.end


class Rewritten(NamedTuple):
    """A file's content before and after its edits."""

    before: bytes
    after: bytes


def edited(content: bytes, edits: Iterable[Edit]) -> bytes:
    pieces, done = [], 0
    for edit in sorted(edits):
        pieces += [content[done : edit.start], edit.text.encode()]
        done = edit.end
    return b"".join([*pieces, content[done:]])
