"""Makes text that came from a recipe, a binary or a log safe to print."""

from recipelint.model.text import show

#: No message needs more, and a recipe can make a flag of any length.
MAX_MESSAGE_CHARS = 2_000


def printable(text: str) -> str:
    """One line with symbols as their labels, and with escapes for what a terminal would act on."""
    text = show(text)
    if len(text) > MAX_MESSAGE_CHARS:
        half = MAX_MESSAGE_CHARS // 2 - 2
        text = f"{text[:half]} … {text[1 - half :]}"
    return text if text.isprintable() else "".join(map(escaped, text))


def escaped(char: str) -> str:
    return char if char.isprintable() else char.encode("unicode_escape").decode("ascii")
