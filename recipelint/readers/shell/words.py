"""Scans one word: its quotes, escapes and expansions."""

import re

from recipelint.model.places import Place
from recipelint.model.shell import Contents, Fault, Slip
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import (
    Arithmetic,
    Block,
    Literal,
    Parameter,
    Part,
    ShellSyntaxError,
    Substitution,
    Word,
)

METACHARACTERS = " \t\n;&|<>()"
_NAME = re.compile(r"[A-Za-z_]\w*|[0-9@*#?$!-]", re.ASCII)
_BLANK_AFTER_NAME = re.compile(r"\$\{\w+ ")
_BRACED_NAME = re.compile(r"([#!](?=[\w@*]))?([A-Za-z_]\w*|[0-9]+|[@*#?$!-])", re.ASCII)
_OPERATOR = re.compile(r":?[-=+?]|##?|%%?|/[/#%]?|\^\^?|,,?|[:@*]")
_PLAIN = re.compile(r"[\w=.,+%-]+|[ \t\n]+|.", re.DOTALL)
_RUNS = re.compile(r"\s+|\S+")
_ANSI_STRING = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.DOTALL)
_BACKTICKS = re.compile(r"`(?:[^`\\]|\\.)*`", re.DOTALL)
_TRAILING_BLANKS = re.compile(r"\\[ \t]+(#.*)?$", re.MULTILINE)
_OPENS_STRING = re.compile(r'(?<=[=\s])"[\w$/-]')
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"'}


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


class WordScanner:
    def __init__(self, source: Source, contents: Contents) -> None:
        self.source = source
        self.text = source.text
        self.contents = contents
        self.position = 0
        self.end = len(source.text)
        self._runaway = 0
        self._subshells: set[int] = set()

    def commands(self, closer: str) -> Block:
        """The commands from here to `closer`, or to `end` if there is none."""
        raise NotImplementedError

    def error(self, detail: str, offset: int) -> ShellSyntaxError:
        return ShellSyntaxError(detail, self.source.place(offset))

    def note_read(self, name: str, at: Place) -> None:
        self.contents.reads.setdefault(name, []).append(at)

    def at(self, *prefixes: str) -> bool:
        return self.text.startswith(prefixes, self.position, self.end)

    def word(self, stops: str = METACHARACTERS, quoted: bool = False, nests: str = "") -> Word:
        """Scan up to one of `stops`, unless that lies within the pair of brackets in `nests`."""
        start = self.position
        parts: list[Part] = []
        self._scan(parts, stops, quoted, nests)
        return Word(tuple(parts), self.source.place(start), self.text[start : self.position])

    def enclosed(self, closer: str, quoted: bool = False, nests: str = "") -> Word:
        start = self.position
        word = self.word(closer[0], quoted, nests)
        if not self.at(closer):
            raise self.error(f"no closing {closer}", start)
        self.position += len(closer)
        return word

    def _scan(self, parts: list[Part], stops: str, quoted: bool, nests: str = "") -> None:
        text, depth = self.text, 0
        while self.position < self.end:
            start = self.position
            char = text[start]
            if char == "(" and not nests and char in stops and self._opens_pattern(parts):
                nests = "()"
            if nests and char == nests[0]:
                depth += 1
            elif depth:
                depth -= char == nests[1]
            elif char in stops:
                return
            if char == "\\":
                self._escape(parts, quoted, stops)
            elif char == "$":
                self._dollar(parts, quoted)
            elif char == "`":
                self._backticks(parts, quoted)
            elif char == '"' and stops:
                self._double_quotes(parts)
            elif char == "'" and not quoted:
                self._single_quotes(parts)
            else:
                found = _PLAIN.match(text, start, self.end)
                assert found
                self.position = found.end()
                self._add(parts, found[0], start, quoted)

    def _opens_pattern(self, parts: list[Part]) -> bool:
        last = parts[-1] if parts else None
        return isinstance(last, Literal) and not last.quoted and last.text[-1] in "@?*+!"

    def _add(self, parts: list[Part], text: str, offset: int, quoted: bool) -> None:
        """Each blank-free run is a literal of its own, so that each flag has its own place."""
        last = parts[-1] if parts else None
        if (
            isinstance(last, Literal)
            and last.quoted == quoted
            and last.text[-1:].isspace() == text[:1].isspace()
            and 0 < len(last.text) < 1000
        ):
            parts[-1] = Literal(last.text + text, last.at, quoted)
        else:
            parts.append(Literal(text, self.source.place(offset), quoted))

    def _escape(self, parts: list[Part], quoted: bool, stops: str) -> None:
        start = self.position
        char = self.text[start + 1 : min(start + 2, self.end)]
        self.position += 1 + len(char)
        if char == "\n":
            return
        if not quoted and not parts and _TRAILING_BLANKS.match(self.text, start):
            fault = Fault(Slip.BLANK_AFTER_BACKSLASH, "", self.source.place(start, 1))
            self.contents.faults.append(fault)
        keeps_backslash = not char or (quoted and char not in "$`\\" + stops)
        self._add(parts, "\\" + char if keeps_backslash else char, start, True)

    def _single_quotes(self, parts: list[Part]) -> None:
        start = self.position
        close = self.text.find("'", start + 1, self.end)
        if close < 0:
            raise self.error("no closing '", start)
        self.position = close + 1
        if close == start + 1:
            self._add(parts, "", start, True)
        for run in _RUNS.finditer(self.text, start + 1, close):
            self._add(parts, run[0], run.start(), True)

    def _double_quotes(self, parts: list[Part]) -> None:
        start = self.position
        self.position += 1
        if self.at('"', '\\\n"'):
            self._add(parts, "", start, True)
        self._scan(parts, '"', True)
        if not self.at('"'):
            raise self.error('no closing "', self._runaway or start)
        # One lost quote turns every later string inside out, so the first such is to blame.
        if "\n" in self.text[start : self.position] and _OPENS_STRING.match(
            self.text, self.position
        ):
            self._runaway = self._runaway or start
        self.position += 1

    def _backticks(self, parts: list[Part], quoted: bool) -> None:
        start = self.position
        found = _BACKTICKS.match(self.text, start, self.end)
        if not found:
            raise self.error("no closing `", start)
        end, self.end, self.position = self.end, found.end() - 1, start + 1
        body = self.commands("")
        self.end, self.position = end, found.end()
        parts.append(Substitution(body, self.source.place(start), quoted, found[0]))

    def substitution(self, quoted: bool) -> Substitution:
        start = self.position
        self.position += 2
        body = self.commands(")")
        source = self.text[start : self.position]
        return Substitution(body, self.source.place(start, len(source)), quoted, source)

    def arithmetic(self, opener: str) -> Word | None:
        """None if the doubled bracket turns out to be a subshell within a subshell."""
        start = self.position
        # Trying each of these twice would double the work at every level.
        if start in self._subshells:
            return None
        self.position += len(opener)
        word = self.word(")", True, "()")
        if not self.at("))"):
            self._subshells.add(start)
            self.position = start
            return None
        self.position += 2
        for name in re.findall(r"[A-Za-z_]\w*", word.source):
            self.note_read(name, word.at)
        self.contents.writes.update(re.findall(r"(\w+)\s*(?:[-+*/]?=(?!=)|\+\+|--)", word.source))
        return word

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        start, text = self.position, self.text
        if self.at("$((") and (expression := self.arithmetic("$((")):
            source = text[start : self.position]
            parts.append(Arithmetic(expression, self.source.place(start), quoted, source))
        elif self.at("$("):
            parts.append(self.substitution(quoted))
        elif self.at("${"):
            parts.append(self._braced(quoted))
        elif not quoted and (found := _ANSI_STRING.match(text, start, self.end)):
            self.position = found.end()
            self._add(parts, unescape(found[1]), start, True)
        elif found := _NAME.match(text, start + 1, self.end):
            self.position = found.end()
            place = self.source.place(start, self.position - start)
            self.note_read(found[0], place)
            parts.append(Parameter(found[0], place, quoted, text[start : self.position]))
        else:
            self.position += 1
            if quoted or not self.at('"'):
                self._add(parts, "$", start, quoted)

    def _braced(self, quoted: bool) -> Parameter:
        start = self.position
        self.position += 2
        prefix = name = operator = ""
        subscript = None
        if found := _BRACED_NAME.match(self.text, self.position, self.end):
            prefix, name, self.position = found[1] or "", found[2], found.end()
        if self.at("["):
            self.position += 1
            subscript = self.enclosed("]", nests="[]")
        if found := _OPERATOR.match(self.text, self.position, self.end):
            operator, self.position = found[0], found.end()
        if name and not operator and self.at("]", ")", '"'):
            raise self.error(f"${{{name} has no closing }}", start)
        if operator.endswith("="):
            self.contents.writes.add(name)
        arguments = []
        if operator[:1] == "/" or operator == ":":
            arguments.append(self.word(operator[0] + "}"))
        if not arguments or self.at(operator[0]):
            self.position += bool(arguments)
            arguments.append(self.word("}", quoted and operator[-1:] in tuple("-=+?")))
        if not self.at("}"):
            raise self.error("no closing }", start)
        self.position += 1
        source = self.text[start : self.position]
        if not name or (not operator and arguments[0].source):
            name = ""
        place = self.source.place(start, len(source))
        if _BLANK_AFTER_NAME.match(source):
            self.contents.faults.append(Fault(Slip.BAD_SUBSTITUTION, source[:60], place))
        # `${!name}` could read any variable.
        self.note_read("!" if prefix == "!" and not subscript else name, place)
        return Parameter(name, place, quoted, source, prefix, subscript, operator, tuple(arguments))
