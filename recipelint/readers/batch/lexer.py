"""Reads the text of one batch command, with its variables and its carets."""

import re

from recipelint.model.shell import Contents, Fault, Slip
from recipelint.readers.batch.syntax import Argument, Literal, Part, Parts, Variable, canonical
from recipelint.readers.shell.source import Source

_PLAIN = re.compile(r'[ \t]+|[^\s^"%!&|<>()=$]+')
_EXPANSION = {
    sign: re.compile(rf"{sign}([\w#.()+-]{{1,200}})(?::([^{sign}\n]{{0,500}}))?{sign}")
    for sign in "%!"
}
_ARGUMENT = re.compile(r"%(?:~([fdpnxsatz]{0,9}))?([\d*])", re.IGNORECASE)
_LOOP_VARIABLE = re.compile(r"%%(?:~([fdpnxsatz]{0,9}))?([A-Za-z])")
_LEFT_OPEN = re.compile(r"%([A-Za-z_]\w{0,200})")
_DOLLAR = re.compile(r"\$(?:\{(\w+)\}|([A-Za-z_]\w*))")
_REDIRECTION = re.compile(r"(?:>>?|<)(?:&\d|[ \t]*)")
_BLANK_AFTER_CARET = re.compile(r"\^[ \t]+(?=\n[ \t]*\S)")
_BACKSLASH = re.compile(r"(?<=[ \t])\\[ \t]*\n[ \t]+\S")
_BLANKS = re.compile(r"(?:[ \t]|\^\n)*")
_LONGEST_LINE = 8191


class Lexer:
    def __init__(self, source: Source, contents: Contents) -> None:
        self.source = source
        self.text = source.text
        self.position = 0
        self.contents = contents
        #: How many brackets and loops are open.
        self.depth = self.loops = 0

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.text, self.position):
            self.position = found.end()
        return found

    def skip_blanks(self) -> None:
        self.take(_BLANKS)

    def fault(self, slip: Slip, detail: str, start: int, width: int) -> None:
        self.contents.faults.append(Fault(slip, detail, self.source.place(start, width)))

    def parts(self, ends: str = "") -> Parts:
        """Up to the end of the command, or to one of `ends` outside quotes."""
        parts: list[Part] = []
        is_quoted = False
        while (char := self.text[self.position : self.position + 1]) not in ("", "\n"):
            if not is_quoted and (char in f"&|{ends}" or (char == ")" and self.depth)):
                break
            if not is_quoted and char in "<>":
                self._redirection(parts)
            elif not is_quoted and char == "^":
                self._escape(parts)
            elif expansion := self._expansion(char):
                parts.append(expansion)
            else:
                is_quoted ^= char == '"'
                self._literal(parts, char)
        return tuple(parts)

    def _literal(self, parts: list[Part], char: str) -> None:
        start = self.position
        if char == "\\" and _BACKSLASH.match(self.text, start):
            self.fault(Slip.BACKSLASH_CONTINUATION, "", start, 1)
        elif char == "$" and (found := _DOLLAR.match(self.text, start)):
            self.fault(Slip.DOLLAR_VARIABLE, found[1] or found[2], start, len(found[0]))
        elif char == "%" and not self.text.startswith("%%", start):
            # A lone one is dropped.
            if found := _LEFT_OPEN.match(self.text, start):
                self.fault(Slip.OPEN_VARIABLE, found[1], start, len(found[0]))
            self.position += 1
            return
        plain = self.take(_PLAIN)
        self.position += 0 if plain else 1 + (char == "%")
        self._add(parts, plain[0] if plain else char, start)

    def _add(self, parts: list[Part], text: str, start: int) -> None:
        last = parts[-1] if parts else None
        is_open = isinstance(last, Literal) and len(last.text) < _LONGEST_LINE
        if is_open and isinstance(last, Literal) and last.text[-1].isspace() == text[0].isspace():
            parts[-1] = Literal(last.text + text, last.at)
        else:
            parts.append(Literal(text, self.source.place(start)))

    def _escape(self, parts: list[Part]) -> None:
        start = self.position
        if _BLANK_AFTER_CARET.match(self.text, start):
            self.fault(Slip.BLANK_AFTER_CARET, "", start, 1)
        if self.text.startswith('"', start + 1):
            # It opens no quotation, so the carets after it still count.
            self.position += 2
            self._add(parts, '"', start + 1)
            return
        self.position += 2 if self.text.startswith("\n", start + 1) else 1
        # Variables are expanded before carets count, and a blank line ends the command anyway.
        if (char := self.text[self.position : self.position + 1]) not in ("", "\n", "%", '"'):
            self._add(parts, char, self.position)
            self.position += 1

    def _redirection(self, parts: list[Part]) -> None:
        if parts and isinstance(last := parts[-1], Literal) and last.text in ("1", "2"):
            parts.pop()
        if (found := self.take(_REDIRECTION)) and "&" not in found[0]:
            self.parts(" \t<>")

    def _expansion(self, char: str) -> Part | None:
        if char not in "%!":
            return None
        start = self.position
        found = (self.take(_LOOP_VARIABLE) if self.loops else None) or self.take(_ARGUMENT)
        if found:
            at = self.source.place(start, len(found[0]))
            return Argument(found[2], "" if found[1] is None else f"~{found[1]}", at, found[0])
        if found := self.take(_EXPANSION[char]):
            name, at = canonical(found[1]), self.source.place(start, len(found[0]))
            self.contents.reads.setdefault(name, []).append(at)
            return Variable(name, found[2] or "", at, found[0])
        return None
