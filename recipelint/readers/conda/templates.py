"""What both recipe formats' templates share: functions, and keeping track of lines."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from jinja2 import Template
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream

from recipelint.model.places import InputError
from recipelint.model.text import symbol
from recipelint.readers.conda.sandbox import MAX_VALUE_SIZE

_PATH_NAMES = ("PREFIX", "BUILD_PREFIX", "SRC_DIR", "RECIPE_DIR", "SP_DIR", "PYTHON", "CPU_COUNT")
#: The builder's variables that a template may write into a script.
PATHS = {name: symbol(f"${name}") for name in _PATH_NAMES}
_MARK = re.compile("\0([0-9]+)\0")
# What these blocks write may become a value, or stand somewhere else; it takes the caller's line.
_CAPTURING = ("macro", "call", "filter", "set")


class LineMarks(Extension):
    """Writes the number of the source line before everything that a template puts out."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        tokens = list(stream)
        # An included template has a name; its text takes the line that includes it.
        captured = int(stream.name is not None)
        for index, token in enumerate(tokens):
            line = token.lineno
            if token.type == "block_begin" and index + 1 < len(tokens):
                name = tokens[index + 1].value
                opens = name in _CAPTURING and (name != "set" or _is_block_set(tokens, index))
                captured += opens - (name in [f"end{kind}" for kind in _CAPTURING])
            if captured or token.type not in ("data", "variable_begin"):
                yield token
            elif token.type == "data":
                rows = enumerate(token.value.split("\n"), line)
                yield Token(line, "data", "\n".join(f"\0{n}\0{row}" for n, row in rows))
            else:
                yield from (Token(line, "data", f"\0{line}\0"), token)


def _is_block_set(tokens: list[Token], start: int) -> bool:
    kinds = (tokens[index].type for index in range(start, len(tokens)))
    return next((kind for kind in kinds if kind in ("assign", "block_end")), "") == "block_end"


def render(template: Template, names: Mapping[str, object]) -> tuple[str, list[int]]:
    """The text, and for each of its lines the template's line."""
    parts, size = [], 0
    for part in template.generate(names):
        parts.append(part)
        if (size := size + len(part)) > 2 * MAX_VALUE_SIZE:
            raise ValueError(f"it passes the limit of {MAX_VALUE_SIZE:,} characters")
    lines, origins, current = [], [], 1
    for marked in "".join(parts).split("\n"):
        pieces = _MARK.split(marked)
        origin = current if pieces[0].strip() else None
        for number, text in zip(pieces[1::2], pieces[2::2], strict=True):
            current = int(number)
            origin = origin or (current if text.strip() else None)
        lines.append("".join(pieces[::2]))
        origins.append(origin or current)
    return "\n".join(lines), origins


def template_failure(path: str, error: Exception, lines: Callable[[int], int]) -> InputError:
    """`lines` turns a line of the template into a line of the file."""
    line, frame = getattr(error, "lineno", None), error.__traceback__
    while frame:
        line = frame.tb_lineno if frame.tb_frame.f_code.co_filename == "<template>" else line
        frame = frame.tb_next
    return InputError(path, f"the template cannot be rendered: {error}", lines(line or 1))


@dataclass(frozen=True)
class _Toolchain:
    """`compiler()` or `stdlib()`. It is data, so that equal ones can be told by their `repr`."""

    kind: str
    values: Mapping[str, str]

    def __call__(self, language: object, **_keywords: object) -> str:
        version = self.values.get(f"{language}_{self.kind}_version", "")
        if "None" in (version, self.values.get(f"{language}_{self.kind}")):
            return "None"
        return f"{self.kind}:{language} {version}".strip()


def _by_name(name: object, *_pins: object, **_keywords: object) -> str:
    return str(name)


def recipe_functions(values: Mapping[str, str]) -> dict[str, object]:
    """Requirements matter here by name, so pins are left out and compilers are not resolved."""
    return {
        **{
            kind: _Toolchain(kind, {key: value for key, value in values.items() if kind in key})
            for kind in ("compiler", "stdlib")
        },
        **dict.fromkeys(("pin_subpackage", "pin_compatible", "cdt"), _by_name),
    }
