"""Finds the bytes that a check's changes stand for. A change that does not fit gives no edit."""

import codecs
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import accumulate
from pathlib import Path

from recipelint.engine.context import Context
from recipelint.model.edits import (
    AddItem,
    AddLine,
    Change,
    DropLine,
    Edit,
    Insert,
    Replace,
    Rewrite,
)
from recipelint.model.findings import Finding, Report, lines_of
from recipelint.model.places import Place
from recipelint.model.text import is_literal

_TEMPLATE_TAG = re.compile(r"\s*\{%-?\s*(\w+)")
_TAG_DEPTH = {"if": 1, "for": 1, "endif": -1, "endfor": -1}


class _MisfitError(Exception):
    """The file does not hold what the change expects."""


class _File:
    def __init__(self, path: str, content: bytes, text_read: str) -> None:
        self._path = path
        body = content.removeprefix(codecs.BOM_UTF8)
        self._raw = body.splitlines(keepends=True)
        self._starts = [*accumulate(map(len, self._raw), initial=len(content) - len(body))]
        self._read = lines_of(text_read)

    def line(self, number: int | None) -> str:
        """Only a line that is as the readers saw it, so never one that is not UTF-8."""
        if not number or number > min(len(self._raw), len(self._read)):
            raise _MisfitError
        if self._raw[number - 1].rstrip(b"\r\n") != self._read[number - 1].encode():
            raise _MisfitError
        return self._read[number - 1]

    def below(self, number: int) -> Iterator[tuple[int, str]]:
        return enumerate(self._read[number:], number + 1)

    def within(self, number: int, start: int, end: int, text: str) -> Edit:
        line, first = self.line(number), self._starts[number - 1]
        start, end = (first + len(line[:column].encode()) for column in (start, end))
        return Edit(self._path, start, end, text.replace("\n", self._line_end(number)))

    def new_line(self, after: int, text: str) -> Edit:
        end = self._line_end(max(after, 1))
        is_open = after and not self._raw[after - 1].endswith((b"\r", b"\n"))
        text = text.replace("\n", end)
        at = self._starts[after]
        return Edit(self._path, at, at, end + text if is_open else text + end)

    def without_line(self, number: int) -> Edit:
        return Edit(self._path, self._starts[number - 1], self._starts[number], "")

    def _line_end(self, number: int) -> str:
        nearest = self._raw[max(number - 2, 0) : number][::-1]
        ends = (line[len(line.rstrip(b"\r\n")) :] for line in nearest)
        return next(filter(None, ends), b"\n").decode()


def with_edits(report: Report, context: Context) -> Report:
    """Only files within the paths that were given are edited, wherever a link may lead."""
    files, options = context.files, context.options
    folders = [each.path for each in context.environments]
    given = [os.curdir] if options.changed else [*options.paths, *folders] or [os.curdir]
    roots = {
        Path(path if os.path.isdir(path) else os.path.dirname(path)).resolve() for path in given
    }

    @cache
    def file_at(path: str) -> _File:
        is_ours = files.is_file(path) and not roots.isdisjoint(Path(path).resolve().parents)
        content = files.read(path) if is_ours else None
        return _File(path, content or b"", report.sources.get(path, ""))

    def placed(finding: Finding) -> Finding:
        if finding.mend is None:
            return finding
        try:
            edits = [_edit(change, file_at(change.at.path)) for change in finding.mend.changes]
        except _MisfitError:
            return finding
        if not all(is_literal(edit.text) for edit in edits):
            return finding
        return replace(finding, edits=tuple(sorted(edits)), safe=finding.mend.is_safe)

    return replace(report, findings=[placed(finding) for finding in report.findings])


def _edit(change: Change, file: _File) -> Edit:
    line, number = file.line(change.at.line), change.at.line or 0
    match change:
        case Replace(at, old, new):
            start = _only_occurrence(old, line, *(_span(at, line) if at.width else (0, len(line))))
            return file.within(number, start, start + len(old), new)
        case Insert(at, text, before):
            column = _span(at, line)[0 if before else 1]
            return file.within(number, column, column, text)
        case Rewrite(at, text):
            return file.within(number, *_span(at, line), text)
        case AddLine(_, text, above):
            return file.new_line(number - above, _indented(text, _margin(line)))
        case DropLine(at):
            start, end = _span(at, line)
            if line[:start].strip() not in ("", "-") or line[end:].strip() not in ("", ","):
                raise _MisfitError
            return file.without_line(number)
        case AddItem(_, text):
            last, margin = _end_of_list(file, number)
            return file.new_line(last, _indented(f"- {text}", margin))


def _span(at: Place, line: str) -> tuple[int, int]:
    if not (at.column and at.width) or at.column - 1 + at.width > len(line):
        raise _MisfitError
    return at.column - 1, at.column - 1 + at.width


def _only_occurrence(old: str, line: str, start: int, end: int) -> int:
    """Part of a longer word is no occurrence."""
    left, right = (r"\b" if re.match(r"\w", edge) else "" for edge in (old[:1], old[-1:]))
    found = list(re.finditer(left + re.escape(old) + right, line[start:end]))
    if len(found) != 1:
        raise _MisfitError
    return start + found[0].start()


def _margin(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _indented(text: str, margin: str) -> str:
    return margin + text.replace("\n", f"\n{margin}")


def _end_of_list(file: _File, key: int) -> tuple[int, str]:
    """The list's last line that no template tag puts under a condition, and its items' margin."""
    opening = file.line(key)
    if not opening.partition("#")[0].rstrip().endswith(":"):
        raise _MisfitError
    key_column = len(opening) - len(opening.lstrip(" -"))
    last, margin, depth, has_item = key, None, 0, False
    for number, line in file.below(key):
        text, indent = line.strip(), len(_margin(line))
        if tag := _TEMPLATE_TAG.match(line):
            depth += _TAG_DEPTH.get(tag[1], 0)
            if depth < 0 or (depth == 0 and tag[1] in ("else", "elif")):
                break
        elif not text or text.startswith(("#", "{#")):
            continue
        elif indent < key_column or (indent == key_column and not text.startswith("-")):
            break
        else:
            margin = _margin(line) if margin is None else margin
            has_item = True
        if depth == 0 and has_item:
            last, has_item = number, False
    return last, " " * (key_column + 2) if margin is None else margin
