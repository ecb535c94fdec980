"""A recipe that its builder could not read either, and the line to mend."""

import re
from collections.abc import Callable, Iterable

from jinja2 import TemplateSyntaxError

from recipelint.model.places import InputError, Malformed
from recipelint.model.spelling import nearest, suggesting

UNRENDERED = "the template cannot be rendered"
_OPENING = re.compile(r"\{\{|\{%")
_BLOCK = re.compile(r"\{%[-+]? *(end)?(if|for|macro|call|filter|raw)\b")


def template_failure(
    path: str, error: Exception, source: str, lines: Callable[[int], int], filters: Iterable[str]
) -> InputError:
    """`lines` turns a line of the template's `source` into a line of the file."""
    line, frame = getattr(error, "lineno", None), error.__traceback__
    while frame:
        line = frame.tb_lineno if frame.tb_frame.f_code.co_filename == "<template>" else line
        frame = frame.tb_next
    reason, line = f"{UNRENDERED}: {error}", line or 1
    unknown = re.search(r"No filter named '(\w{4,})'", reason)
    if unknown and (meant := nearest(unknown[1], filters, 1)):
        reason = f"{UNRENDERED}: there is no filter {unknown[1]}"
        return Malformed(path, reason + suggesting(meant), lines(line))
    # A limit, a filter or a value that we lack is no fault of the recipe.
    if not isinstance(error, TemplateSyntaxError) or re.search(
        "the limit of|No \\w+ named", reason
    ):
        return InputError(path, reason, lines(line))
    if error.name:
        return Malformed(path, f"{reason}, in line {line} of {error.name}", 1)
    rows = source.split("\n")
    is_unended = "end of template" in reason or "innermost block" in reason
    start = _unclosed_tag(rows[: line + 1], line) or (is_unended and _unended_block(rows))
    return Malformed(path, reason, lines(start or line))


def _unclosed_tag(rows: list[str], line: int) -> int | None:
    """Jinja notices a tag that is left open only some lines later."""
    for number in range(min(line, len(rows)), 0, -1):
        if openings := list(_OPENING.finditer(rows[number - 1])):
            rest = rows[number - 1][openings[-1].end() :]
            if "}}" not in rest and "%}" not in rest:
                return number
            if number < line:
                break
    return None


def _unended_block(rows: list[str]) -> int | None:
    blocks: list[tuple[str, int]] = []
    for number, row in enumerate(rows, 1):
        for ends, kind in _BLOCK.findall(row):
            if not ends:
                blocks.append((kind, number))
            elif blocks and blocks[-1][0] == kind:
                blocks.pop()
            else:
                return blocks[-1][1] if blocks else number
    return blocks[-1][1] if blocks else None
