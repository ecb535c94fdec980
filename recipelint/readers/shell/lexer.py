"""Splits a script into tokens as bash does.

tree-sitter-bash has the grammar right, but its scanner departs from bash on things that build
scripts are full of: a continuation inside a word, a comment in backticks, two assignments on a
line, patterns in tests. So words are scanned here, and the grammar sees only their stand-ins.
"""

import re

from recipelint.model.shell import Contents, Mention
from recipelint.readers.shell.brackets import BadTest, parse_test
from recipelint.readers.shell.grammar import LIST_OPENER, Token, parse_tokens
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import (
    Assign,
    Block,
    Calculation,
    Conditional,
    Literal,
    Parameter,
    Redirect,
    Word,
)
from recipelint.readers.shell.words import WordScanner

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r";;&|;;|;&|&&|\|\||\|&|[;&|()\n]")
_REDIRECT = re.compile(r"[0-9]*(<<<|<<-|<<|>>|<&|>&|<>|>\||[<>](?!\())|(&>>?)")
_TEST_OPERATOR = re.compile(r"\]\](?![^\s;&|)<>])|&&|\|\||[()<>;]")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\[[^\]\n]*\])?(\+?)=", re.ASCII)
_KEYWORD = re.compile(
    r"(if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|time|[{}!]|\[\[)"
    r"(?![^\s;&|()<>])"
)
_CLOSERS = ("fi", "done", "esac", "}", ")")
_DECLARERS = ("export", "declare", "typeset", "local", "readonly")
_READERS = ("read", "mapfile", "readarray", "getopts", "printf")


class Lexer(WordScanner):
    def __init__(self, source: Source, contents: Contents) -> None:
        super().__init__(source, contents)
        self._heredocs: list[tuple[Redirect, Word]] = []

    def commands(self, closer: str) -> Block:
        start = self.position
        tokens = _Run(self).tokens(closer)
        if closer:
            if not self.at(closer):
                raise self.error(f"no closing {closer}", start)
            self.position += 1
        return parse_tokens(tokens, self.contents)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position, self.end)
        if found:
            self.position = found.end()
        return found

    def skip_blanks(self, newlines: bool = False) -> None:
        self.take(_BLANKS)
        while newlines and self.at("\n"):
            self.position += 1
            self.take(_BLANKS)

    def argument(self, variable: str = "") -> Word:
        start = self.position
        if self.at("<(", ">("):
            part = self.substitution(True)
            return Word((part,), part.at, part.source)
        word = self.word()
        if self.position == start and not variable:
            raise self.error(f"unexpected {self.text[start : start + 1].strip() or 'end'}", start)
        self._mention(word, variable)
        return word

    def _mention(self, word: Word, variable: str) -> None:
        for part in word.parts:
            if isinstance(part, Literal) and part.text.strip():
                self.contents.mentions.append(Mention(part.text, part.at, variable))
            elif isinstance(part, Parameter) and part.operator[-1:] in ("-", "+", "="):
                self._mention(part.arguments[0], variable)

    def assignment(self) -> Assign | None:
        start = self.position
        found = self.take(_ASSIGNMENT)
        if not found:
            return None
        name, subscript = found[1], None
        self.contents.writes.add(name)
        at = self.source.place(start, len(name))
        self.contents.mentions.append(Mention("", at, name))
        if found[2]:
            self.position = found.start(2) + 1
            subscript = self.word("]")
            self.position = found.end()
        if not self.at("("):
            return Assign(name, at, subscript, bool(found[3]), self.argument(name))
        self.position += 1
        items = []
        self.skip_blanks(newlines=True)
        while not self.at(")"):
            items.append(self.argument(name))
            if not items[-1].source:
                raise self.error(f"the array {name} has no closing )", start)
            self.skip_blanks(newlines=True)
        self.position += 1
        return Assign(name, at, subscript, bool(found[3]), items)

    def redirect(self) -> Redirect | None:
        found = self.take(_REDIRECT)
        if not found:
            return None
        self.skip_blanks()
        target = self.argument()
        if found[1] not in ("<<", "<<-"):
            return Redirect(found[0], [target])
        redirect = Redirect(found[1], [])
        self._heredocs.append((redirect, target))
        return redirect

    def read_heredocs(self) -> None:
        pending, self._heredocs = self._heredocs, []
        for redirect, delimiter in pending:
            name = re.sub(r"""["'\\]""", "", delimiter.source)
            indent = r"\t*" if redirect.operator == "<<-" else ""
            last = re.compile(rf"^{indent}{re.escape(name)}$", re.MULTILINE)
            found = last.search(self.text, self.position, self.end)
            end, self.end = self.end, found.start() if found else self.end
            if name == delimiter.source:
                redirect.words.append(self.word("", quoted=True))
            self.end, self.position = end, found.end() if found else end

    def conditional(self, start: int) -> Conditional:
        items: list[Word | str] = []
        while True:
            self.skip_blanks(newlines=True)
            last = items[-1] if items else ""
            if isinstance(last, Word) and last.source == "=~":
                items.append(self.word(" \t\n)", nests="()"))
            elif found := self.take(_TEST_OPERATOR):
                if found[0] == "]]":
                    break
                items.append(found[0])
            else:
                items.append(self.word())
            if items[-1] == ";" or (isinstance(items[-1], Word) and not items[-1].source):
                raise self.error("[[ has no closing ]] with a blank before it", start)
        at = self.source.place(start, self.position - start)
        try:
            return Conditional(parse_test(items, "&&", "||"), at)
        except BadTest as error:
            raise self.error(f"in [[ ]], {error}", start) from None


class _Run:
    """The tokens of one list of commands. What a word is depends on what came before it."""

    def __init__(self, lexer: Lexer) -> None:
        self._lexer = lexer
        self._tokens: list[Token] = []
        self._command: str | None = None
        self._keywords = True
        self._in_pattern = False
        self._depth = 0

    def tokens(self, closer: str) -> list[Token]:
        lexer = self._lexer
        while True:
            lexer.skip_blanks()
            closed = closer and lexer.at(closer) and not self._depth and not self._in_pattern
            if closed or lexer.position >= lexer.end:
                return self._tokens
            start, mentions = lexer.position, len(lexer.contents.mentions)
            kind, value = self._next(start)
            if kind:
                span = (mentions, len(lexer.contents.mentions))
                self._tokens.append(Token(kind, value, lexer.source, start, span))

    def _before(self, count: int) -> str:
        return self._tokens[-count].kind if len(self._tokens) >= count else ""

    def _next(self, start: int) -> tuple[str, object]:
        lexer = self._lexer
        may_calculate = lexer.at("((") and (self._keywords or self._before(1) == "for")
        if may_calculate and (expression := lexer.arithmetic("((")):
            return "word", Calculation(expression, lexer.source.place(start))
        if redirect := lexer.redirect():
            last = self._tokens[-1] if self._tokens else None
            compound = last and (last.kind in (*_CLOSERS, ">") or self._closed_test(last))
            return (">" if compound else "word"), redirect
        if found := lexer.take(_OPERATOR):
            return self._operator(found[0]), None
        if keyword := self._keyword():
            if keyword == "[[":
                return "word", lexer.conditional(start)
            return ("" if keyword == "time" else keyword), None
        self._keywords = self._before(1) == "function"
        if not self._in_pattern and (self._command is None or self._command in _DECLARERS):
            assignment = None if self._before(1) == "case" else lexer.assignment()
            if assignment:
                return "word", assignment
        word = lexer.argument()
        if self._before(1) == "for" or self._command in _READERS:
            lexer.contents.writes.add(word.source)
        elif self._command == "export":
            lexer.note_read(word.source, word.at)
        if self._command is None and not self._keywords:
            self._command = word.source
            is_computed = word.source.startswith(("$(", "`")) and "/" not in word.source
            is_command = not self._in_pattern and self._before(1) != "case"
            lexer.contents.computes_commands |= is_computed and is_command
        return "word", word

    @staticmethod
    def _closed_test(token: Token) -> bool:
        return isinstance(token.value, Conditional | Calculation)

    def _operator(self, operator: str) -> str:
        if operator == "\n":
            self._lexer.read_heredocs()
        self._command, self._keywords = None, True
        if self._in_pattern:
            self._in_pattern = operator != ")"
            return "" if operator == "(" else operator
        self._in_pattern = operator.startswith(";") and operator != ";"
        self._depth += (operator == "(") - (operator == ")")
        return operator

    def _keyword(self) -> str:
        lexer = self._lexer
        found = _KEYWORD.match(lexer.text, lexer.position, lexer.end)
        if not found:
            return ""
        word = found[0]
        opener = self._before(3 if self._before(1) == "\n" else 2)
        if word == "in":
            if opener not in ("for", "case"):
                return ""
        elif not (self._keywords or (word == "do" and opener == "for")) or (
            self._in_pattern and word != "esac"
        ):
            return ""
        lexer.position = found.end()
        self._in_pattern = word == "in" and opener == "case"
        self._keywords = self._in_pattern or word not in ("for", "select", "case", "in", "function")
        self._command = "in" if word == "in" else None
        if word == "in" and opener == "for":
            return LIST_OPENER
        return "for" if word == "select" else word
