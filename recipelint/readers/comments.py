"""Finds suppression comments, which have one form in Python, shell, YAML and batch files."""

import os
import re
from collections.abc import Iterator, Sequence

from recipelint.model.findings import lines_of
from recipelint.model.places import InputError, Place
from recipelint.model.suppressions import MARKER, Suppression

MAX_SUPPRESSIONS = 1_000

_QUOTED_OR_COMMENT = re.compile(r"""\\.|"(?:\\.|[^"\\])*+"|'[^']*+'|(?<![^\s,;:)\]}])(#)""")
_DIRECTIVE = re.compile(rf"#[ \t]*{MARKER}[ \t]*(?:ignore\[([^\[\]]{{0,300}})\])?")
_REMARK = re.compile(r"(?i)[ \t]*@?(?:rem\b|::)")
# Strings and here-documents, as the first group. One that is left open runs to the end.
_TEXT = re.compile(
    r"""(?ms)\\.|(?<![^\s,;:)\]}])#[^\n]*|(("{3}|'{3}).*?(?:\2|\Z)|"(?:\\.|[^"\\])*+"?|'[^']*+'?"""
    r"""|(?<!<)<<-?[ \t]*["'\\]?([A-Za-z_]\w*).*?(?:^[ \t]*\3$|\Z))"""
)
_BLOCK_SCALAR = re.compile(r"[:-] +[|>][-+\d]{0,2} *(#|$)")
_CLOSER = re.compile(r"\s*[)\]}]")
_FILES_WITH_SELECTORS = ("meta.yaml", "meta.yaml.template", "conda_build_config.yaml")


def read_suppressions(path: str, text: str) -> Iterator[Suppression]:
    if MARKER not in text:
        return
    if text.count(MARKER) > MAX_SUPPRESSIONS:
        raise InputError(path, f"more than the limit of {MAX_SUPPRESSIONS:,} suppression comments")
    lines = lines_of(text)
    if path.lower().endswith((".bat", ".cmd")):
        lines = tuple(map(_as_in_shell, lines))
    is_yaml = ".yaml" in os.path.basename(path)
    extents, held = _Extents(lines, is_yaml, path.endswith(".py")), _held_lines(lines)
    held.update(_in_block_scalars(lines) if is_yaml else ())
    for index, line in enumerate(lines):
        start = _comment_start(line) if MARKER in line else len(line)
        if not (found := _DIRECTIVE.search(line, start)):
            continue
        is_trailing = bool(line[:start].strip())
        first, last = extents.around(index) if is_trailing else extents.below(index)
        is_alone = not line[start : found.start()].strip("#: ") and index not in held
        yield Suppression(
            Place(path, index + 1, found.start() + 1, found.end() - found.start()),
            tuple(dict.fromkeys((found[1] or "").replace(",", " ").split())),
            range(first + 1, last + 2),
            is_trailing and _is_selector(path, line[found.end() :]) and bool(found[1]),
            Place(path, index + 1, start + 1, len(line) - start) if is_alone else None,
        )


def _as_in_shell(line: str) -> str:
    """A batch file's line, with its remark as a comment and its caret as the continuation."""
    if remark := _REMARK.match(line):
        return "#".rjust(remark.end()) + line[remark.end() :]
    code = line.rstrip()
    return f"{code[:-1]}\\" if code.endswith("^") else code.rstrip("\\")


def _held_lines(lines: Sequence[str]) -> set[int]:
    """Those that cannot go without changing the code: they end a continued line, or are text."""
    held = {index + 1 for index, line in enumerate(lines) if line.endswith("\\")}
    text, index, position = "\n".join(lines), 0, 0
    for found in (each for each in _TEXT.finditer(text) if each[1]):
        index += text.count("\n", position, found.start())
        held.update(range(index + 1, index + 1 + found[1].count("\n")))
        position = found.start()
    return held


def _in_block_scalars(lines: Sequence[str]) -> Iterator[int]:
    """There a comment is text, and a folded one swallows the lines that follow it."""
    margin = None
    for index, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        if margin is not None and (indent > margin or not line.strip()):
            yield index
        else:
            margin = indent if _BLOCK_SCALAR.search(line) else None


def _is_selector(path: str, rest: str) -> bool:
    """conda-build takes a comment's last brackets for a selector, unless parentheses follow."""
    return os.path.basename(path) in _FILES_WITH_SELECTORS and not set(rest) & set("[()")


def _comment_start(line: str) -> int:
    comments = (found.start() for found in _QUOTED_OR_COMMENT.finditer(line) if found[1])
    return next(comments, len(line))


class _Extents:
    """Which lines belong together, told from indentation, line ends and brackets alone."""

    def __init__(self, lines: Sequence[str], is_yaml: bool, is_python: bool) -> None:
        self._is_yaml = is_yaml
        self._is_python = is_python
        self._code = [line[: _comment_start(line)].rstrip() for line in lines]
        self._next = list(range(len(lines)))
        self._first = list(range(len(lines)))
        self._last = list(range(len(lines)))
        open_lines: list[int] = []
        previous = -1
        for index, code in enumerate(self._code):
            if not code:
                continue
            self._next[previous + 1 : index] = [index] * (index - previous - 1)
            if previous >= 0 and self._goes_on(self._code[previous]):
                self._first[index] = self._first[previous]
            else:
                # A closing bracket still belongs to the line that is as deep as it is.
                closes = bool(_CLOSER.match(code))
                while open_lines and self._indent(open_lines[-1]) >= self._indent(index) + closes:
                    self._last[open_lines.pop()] = previous
                if closes and open_lines:
                    self._first[index] = open_lines[-1]
                else:
                    open_lines.append(index)
            previous = index
        for index in open_lines:
            self._last[index] = previous

    def _goes_on(self, code: str) -> bool:
        is_decorator = self._is_python and code.lstrip().startswith("@")
        return is_decorator or code.endswith(("\\", "&&", "||"))

    def _indent(self, index: int) -> int:
        """YAML lets a list stand as far left as its key."""
        text = self._code[index].lstrip()
        return len(self._code[index]) - len(text) + (self._is_yaml and text.startswith("- "))

    def below(self, index: int) -> tuple[int, int]:
        """The next line of code, with all that continues it or is indented under it."""
        return index, self._last[self._next[index]]

    def around(self, index: int) -> tuple[int, int]:
        """A line with what it closes or opens: a formatter that wraps it moves its comment."""
        opens = self._code[index].endswith(("(", "[", "{"))
        return self._first[index], self._last[index] if opens else index
