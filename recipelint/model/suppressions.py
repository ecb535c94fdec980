"""`# recipelint: ignore[id] reason` comments."""

from msgspec import Struct

from recipelint.model.places import Place

MARKER = "recipelint:"


class Suppression(Struct, frozen=True):
    at: Place
    #: Empty if the comment is not of the right form.
    rules: tuple[str, ...]
    covers: range
    #: Whether conda-build would read its brackets as a selector for the code before it.
    is_selector: bool = False
    #: Its span with the reason, if the comment holds nothing else.
    whole: Place | None = None


class SuppressionUse(Struct, frozen=True):
    """A comment, and what came of it in one run."""

    comment: Suppression
    #: Its rules that silenced nothing, of those that ran to the end and that need only a recipe.
    unused: tuple[str, ...]
    #: The same for rules that need built files, a log or the source, which show one variant.
    unused_here: tuple[str, ...]
