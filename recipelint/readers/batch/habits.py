"""Finds bash's habits, and lines that a caret joins by mistake, in one batch command's text."""

import re
from collections.abc import Iterator

from recipelint.model.shell import Slip
from recipelint.model.text import symbol

_QUOTED = re.compile(r'\^"(?s:.*)\^"|"(?:\\"(?=\S)|[^"\n])*"?')
_AS_WRITTEN = {
    Slip.JOINED_COMMENT: re.compile(r"\^\n[ \t]*(@?rem(?=\s)|::|#(?=[\s-]))", re.IGNORECASE),
    Slip.JOINED_TEST: re.compile(r'\^\n[ \t]*(if) +(?:not +)?"?[%!]?errorlevel\b', re.IGNORECASE),
    Slip.ESCAPED_QUOTE: re.compile(r'[\s=]("[^"\n]{0,200}%\w+%[^"\n]{0,200}(?<!\\)\\")(?=\s)'),
    Slip.COLON_IN_PATH: re.compile(r'(?i)\Aset +"?PATH=.{0,400}?(:%PATH%|%PATH%:)'),
}
_UNQUOTED = {
    Slip.SINGLE_QUOTES: re.compile(r"(?:[\s=]|\s-\w)('[^'\s]+ [^'\n]{0,200}')(?!\S)"),
    Slip.SUBSTITUTION: re.compile(r"(\$\([a-z][\w.-]*(?: [^)\n]{0,200})?\))"),
    Slip.NULL_DEVICE: re.compile(r">[ \t]*(/dev/null)\b"),
    Slip.SEMICOLON: re.compile(rf";[ \t]+([a-z]+|%PYTHON%|{symbol('$PYTHON')})(?!\S)"),
    Slip.HERE_DOCUMENT: re.compile(r"\s(<<)-?[ \t]*['\"A-Z]"),
    Slip.LATE_COMMENT: re.compile(r"\S[ \t]+(#|::)[ \t]+\w"),
    Slip.SLASHED_PROGRAM: re.compile(r"\A(\.\.?/\S+)"),
    Slip.TEMPLATE: re.compile(r"(\{\{ *[A-Za-z_][^{}\n]{0,200}\}\})"),
}


def habits(written: str) -> Iterator[tuple[Slip, str, int]]:
    """Each with its text and its offset."""
    bare = _QUOTED.sub(lambda quoted: '"' * len(quoted[0]), written)
    for patterns, text in ((_AS_WRITTEN, written), (_UNQUOTED, bare)):
        for slip, pattern in patterns.items():
            if found := pattern.search(text):
                yield slip, written[found.start(1) : found.end(1)], found.start(1)
