"""The tokens of a script: operators, reserved words, words, assignments and redirections."""

import re

from recipelint.model.shell import Contents, Mention
from recipelint.readers.shell.brackets import BadTest, parse_test
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import (
    Assign,
    Conditional,
    Literal,
    Parameter,
    Redirect,
    ShellSyntaxError,
    Word,
)
from recipelint.readers.shell.words import METACHARACTERS, WordScanner

_BLANKS = re.compile(r"(?:[ \t]|\\\n)*(?:#[^\n]*)?")
_REDIRECT = re.compile(r"(?:[0-9]*|\{\w+\})(<<<|<<-|<<|>>|<&|>&|<>|>\||[<>](?!\())|(&>>?)")
_TEST_OPERATOR = re.compile(r"\]\](?![^\s;&|)<>])|&&|\|\||[()<>;]")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\[[^\]\n]*\])?(\+?)=", re.ASCII)
_RESERVED = re.compile(
    r";;&|;;|;&|&&|\|\||\|&|&(?!>)|[;|()\n]"
    r"|(?:if|then|elif|else|fi|for|select|while|until|do|done|case|esac|in|function|time|coproc"
    r"|[{}!]|\[\[|\]\])(?=(?:\\\n)*(?:[ \t\n;&|()<>]|\Z))"
)


class Lexer(WordScanner):
    def __init__(self, source: Source, contents: Contents) -> None:
        super().__init__(source, contents)
        self._heredocs: list[tuple[Redirect, Word]] = []
        self._peeked = -1, -1, ""

    def peek(self) -> str:
        """The next operator or reserved word; `word` for any other token; empty at the end."""
        if self._peeked[:2] != (self.position, self.end):
            self.skip_blanks()
            found = _RESERVED.match(self.text, self.position, self.end)
            token = found[0] if found else "word" if self.position < self.end else ""
            self._peeked = self.position, self.end, token
        return self._peeked[2]

    def accept(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self.position += len(token)
        return True

    def at_word(self) -> bool:
        """Where no command starts, a reserved word is a word like any other."""
        return self.peek()[:1] not in METACHARACTERS

    def at_array(self) -> bool:
        found = _ASSIGNMENT.match(self.text, self.position, self.end)
        return found is not None and self.text.startswith("(", found.end())

    def skip_lines(self) -> None:
        while self.accept("\n"):
            self._read_heredocs()

    def unexpected(self) -> ShellSyntaxError:
        token, at = self.peek(), self.source.place(self.position)
        found = self.text[self.position : self.position + at.width] if token == "word" else token
        return ShellSyntaxError(f"unexpected {found.strip() or 'end of line'}", at)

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

    def argument(self, variable: str = "", nests: str = "") -> Word:
        start = self.position
        if self.at("<(", ">("):
            part = self.substitution(True)
            return Word((part,), part.at, part.source)
        word = self.word(nests=nests)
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

    def _read_heredocs(self) -> None:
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
