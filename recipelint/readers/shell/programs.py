"""What a few common programs print, so that `$(...)` around them is no hole."""

import posixpath
import re
from collections.abc import Callable, Sequence

from recipelint.model.conditions import ALWAYS
from recipelint.model.shell import Field, Piece, Pieces, marked_of
from recipelint.model.text import PLACEHOLDER, has_hole, is_literal, symbol
from recipelint.readers.shell.editing import replace
from recipelint.readers.shell.state import NOWHERE, State
from recipelint.readers.shell.values import only
from recipelint.readers.shell.words import unescape

_NEWLINE = Piece("\n", NOWHERE)


def printed(name: str, words: Sequence[Field], given: Pieces | None, state: State) -> Pieces | None:
    """`given` is the standard input. None stands for output that is not known."""
    if name == "echo":
        return _echo(words)
    if any(word.when is not ALWAYS for word in words):
        return None
    arguments = [word.marked for word in words]
    if name == "pwd":
        return state.get("PWD").pieces
    if name == "uname":
        # The environment answers for the build machine under the command's own spelling.
        return state.stored(" ".join([name, *arguments])).pieces or None
    if given is not None and any(piece.when is not ALWAYS for piece in given):
        given = None
    if name == "sed" and given is not None:
        return _sed(arguments, given)
    if name in _FILTERS and given is not None:
        lines = marked_of(given).removesuffix("\n")
        readable = is_literal(lines + "".join(arguments)) and "\n" not in lines
        text = _FILTERS[name](arguments, lines) if readable else None
    else:
        text = _PRINTERS[name](arguments) if name in _PRINTERS else None
    return None if text is None else (Piece(text, words[-1].at if words else state.at),)


def _echo(words: Sequence[Field]) -> Pieces | None:
    options = ""
    while words and re.fullmatch(r"-[neE]+", words[0].marked):
        options, words = options + words[0].marked, words[1:]
    if "e" in options and any("\\" in word.marked for word in words):
        return None
    pieces: list[Piece] = []
    for index, word in enumerate(words):
        pieces += only(word.when, [Piece(" ", NOWHERE), *word.pieces][not index :])
    return (*pieces,) if "n" in options else (*pieces, _NEWLINE)


def _printf(arguments: list[str]) -> str | None:
    template, *values = arguments or ["%"]
    parts = unescape(template).split("%s")
    if "%" in "".join(parts) or template.startswith("-") or len(values) * len(template) > 10**5:
        return None
    text, slots = "", len(parts) - 1
    for start in range(0, max(len(values), 1) if slots else 1, slots or 1):
        row = [*values[start : start + slots], *[""] * slots][:slots]
        text += "".join(part + value for part, value in zip(parts, [*row, ""], strict=True))
    return text


def _path_part(part: Callable[[str], str]) -> Callable[[list[str]], str | None]:
    def run(arguments: list[str]) -> str | None:
        if len(arguments) != 1 or has_hole(arguments[0]):
            return None
        path = arguments[0].rstrip("/")
        if not is_literal(posixpath.basename(path)):
            return symbol(f"$({part.__name__} ...)")
        return part(path) or "."

    return run


def _cut(arguments: list[str], line: str) -> str | None:
    found = re.fullmatch(r"-d ?(.) -f ?([1-9])(?:[-,]([1-9]))?", " ".join(arguments))
    if not found or found[1] not in line:
        return found and line
    first, last = int(found[2]), int(found[3] or found[2])
    adjacent = "," not in arguments[-1] or last == first + 1
    return found[1].join(line.split(found[1])[first - 1 : last]) if adjacent else None


def _sed(arguments: list[str], given: Pieces) -> Pieces | None:
    """One substitution. As with `${name//old/new}`, an edited symbol is still that symbol."""
    scripts = [argument for argument in arguments if argument not in ("-e", "-E", "-r")]
    parts = scripts[0].split(scripts[0][1:2] or "/") if len(scripts) == 1 else []
    if len(parts) != 4 or parts[0] != "s" or parts[3] not in ("", "g"):
        return None
    if not PLACEHOLDER.sub("", marked_of(given)).strip():
        return given
    if re.search(r"[][\\*^$&+?(){}|]", parts[1] + parts[2]):
        return None
    replacement = (Piece(parts[2], given[0].at),)
    return replace(given, "//" if parts[3] else "/", parts[1].replace(".", "?"), replacement)


def _tr(arguments: list[str], line: str) -> str | None:
    match arguments:
        case ["[:upper:]", "[:lower:]"] | ["A-Z", "a-z"]:
            return line.lower()
        case ["[:lower:]", "[:upper:]"] | ["a-z", "A-Z"]:
            return line.upper()
        case ["-d", char] if len(char) == 1:
            return line.replace(char, "")
        case [old, new] if len(old) == len(new) == 1:
            return line.replace(old, new)
    return None


_PRINTERS: dict[str, Callable[[list[str]], str | None]] = {
    "printf": _printf,
    "basename": _path_part(posixpath.basename),
    "dirname": _path_part(posixpath.dirname),
    "nproc": lambda _: symbol("$(nproc)"),
    "which": lambda names: f"{symbol('$(which)')}/{names[0]}" if len(names) == 1 else None,
}
_FILTERS = {"cut": _cut, "tr": _tr}
