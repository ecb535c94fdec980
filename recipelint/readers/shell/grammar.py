"""Builds statements from tokens, with tree-sitter-bash."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from recipelint.model.places import Place
from recipelint.model.shell import Contents, Written
from recipelint.readers.shell import syntax as sh
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.written import describe, single_tests, tests_in

#: The kind of the `in` of a `for`.
LIST_OPENER = "in list"
_OPENERS = {
    "if": "then",
    "elif": "then",
    "then": "fi",
    "case": "esac",
    "do": "done",
    "{": "}",
    "(": ")",
}
_TERMINATORS = (";;", ";&", ";;&")


class Token(NamedTuple):
    """`kind` is `word`, or the keyword or operator itself."""

    kind: str
    value: object
    source: Source
    offset: int
    #: The range of the script's mentions that lie within it.
    mentions: tuple[int, int]


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_bash.language()))


def _stand_in(token: Token, before: Token | None) -> str:
    if token.kind == "do" and before and before.kind == "word":
        return "; do "
    if token.kind == LIST_OPENER:
        # The grammar wants at least one item, and bash does not.
        return "in w "
    if token.kind in _TERMINATORS:
        return ";; "
    return {"word": "w ", ">": "> w ", "\n": "\n"}.get(token.kind, token.kind + " ")


def parse_tokens(tokens: Sequence[Token], contents: Contents) -> sh.Block:
    if not tokens:
        return sh.Block(())
    stand_ins = [_stand_in(*pair) for pair in zip(tokens, (None, *tokens), strict=False)]
    root = _parser().parse(("".join(stand_ins) + "\n").encode()).root_node
    builder = _Builder(tokens, [0, *accumulate(map(len, stand_ins))], contents)
    if root.has_error:
        raise builder.first_error(root)
    return builder.block(root.named_children)


class _Builder:
    def __init__(self, tokens: Sequence[Token], starts: list[int], contents: Contents) -> None:
        self._tokens = tokens
        self._starts = starts
        self._contents = contents
        #: Where the last command and its last token stood.
        self._previous: tuple[Place, Token] | None = None

    def _token(self, byte: int) -> Token:
        return self._tokens[min(bisect_right(self._starts, byte), len(self._tokens)) - 1]

    def _error(self, token: Token, detail: str = "") -> sh.ShellSyntaxError:
        at = token.source.place(token.offset)
        found = token.source.text[token.offset : token.offset + at.width] or "end of line"
        return sh.ShellSyntaxError(detail or f"unexpected {found}", at)

    def first_error(self, node: Node) -> sh.ShellSyntaxError:
        # Recovery spreads an unclosed block's error over the file; its opener says more.
        open_blocks: list[Token] = []
        for token in self._tokens:
            expected = _OPENERS[open_blocks[-1].kind] if open_blocks else ""
            if token.kind == expected or (token.kind, expected) == ("elif", "fi"):
                open_blocks.pop()
            elif token.kind in ("fi", "esac", "done", "}", "else", "elif") and expected == "then":
                break
            elif token.kind in ("fi", "esac", "done", "}"):
                return self._error(token)
            if token.kind in _OPENERS:
                open_blocks.append(token)
        if open_blocks:
            return self._unclosed(open_blocks[-1])
        while inner := next((child for child in node.children if child.has_error), None):
            node = inner
        return self._error(self._token(node.start_byte))

    def _unclosed(self, opener: Token) -> sh.ShellSyntaxError:
        for before, token in pairwise(self._tokens if opener.kind == "then" else ()):
            if (before.kind, token.kind) == ("else", "if"):
                return self._error(before, "`else if` needs a fi of its own; elif does not")
        name = "if" if opener.kind == "then" else opener.kind
        return self._error(opener, f"{name} has no {_OPENERS[opener.kind]}")

    def _word(self, node: Node) -> sh.Word:
        token = self._token(node.start_byte)
        if not isinstance(token.value, sh.Word):
            raise self._error(token)
        return token.value

    def block(self, nodes: Sequence[Node], within: Node | None = None) -> sh.Block:
        if not nodes:
            if within:
                token = self._token(within.start_byte)
                raise self._error(token, f"{token.kind} has no command in it")
            return sh.Block(())
        first = self._token(nodes[0].start_byte).mentions[0]
        last = self._token(nodes[-1].end_byte - 1).mentions[1]
        return sh.Block(
            tuple(map(self._statement, nodes)), tuple(self._contents.mentions[first:last])
        )

    def _statement(self, node: Node) -> sh.Statement:
        children = node.named_children
        match node.type:
            case "command":
                return self._command(node)
            case "list":
                return self._chain(node)
            case "pipeline":
                return sh.Pipeline(tuple(map(self._statement, children)))
            case "negated_command":
                return sh.Negation(self._statement(children[0]))
            case "subshell":
                return sh.Subshell(self.block(children, node))
            case "compound_statement":
                return self.block(children, node)
            case "redirected_statement":
                return sh.Redirected(self._statement(children[0]))
            case "function_definition":
                return sh.Function(self._word(children[0]).source, self._statement(children[1]))
            case "if_statement":
                return self._if(node)
            case "case_statement":
                return self._case(self._word(children[0]), children[1:])
            case "for_statement":
                return self._for(node)
            case "while_statement":
                body = self.block(children[-1].named_children, children[-1])
                return sh.While(self.block(children[:-1]), node.children[0].type == "until", body)
        raise self._error(self._token(node.start_byte))

    def _command(self, node: Node) -> sh.Statement:
        first = bisect_right(self._starts, node.start_byte) - 1
        tokens = self._tokens[first : bisect_right(self._starts, node.end_byte - 1)]
        if len(tokens) == 1 and isinstance(tokens[0].value, sh.Conditional | sh.Calculation):
            if isinstance(tokens[0].value, sh.Conditional):
                self._contents.tests += tests_in(tokens[0].value.expression, "[[")
            return tokens[0].value
        assignments: list[sh.Assign] = []
        words: list[sh.Word | sh.Assign] = []
        redirects: list[sh.Redirect] = []
        for token in tokens:
            if isinstance(token.value, sh.Redirect):
                redirects.append(token.value)
            elif isinstance(token.value, sh.Assign) and not words:
                assignments.append(token.value)
            elif isinstance(token.value, sh.Word | sh.Assign):
                words.append(token.value)
            else:
                raise self._error(token)
        at = words[0].at if words else tokens[0].source.place(tokens[0].offset)
        if words and isinstance(words[0], sh.Word) and words[0].source in ("[", "test"):
            plain = [word for word in words if isinstance(word, sh.Word)]
            self._contents.tests += single_tests(plain, redirects)
        sources = tuple(w.source if isinstance(w, sh.Word) else f"{w.name}=" for w in words)
        names = tuple(assignment.name for assignment in assignments)
        self._contents.commands.append(Written(names, sources, at, self._continued(tokens[0])))
        self._previous = at, tokens[-1]
        return sh.Simple(tuple(assignments), tuple(words), tuple(redirects), at)

    def _continued(self, first: Token) -> Place | None:
        if self._previous is None:
            return None
        at, last = self._previous
        return at if first.source.lines_up(last.offset, first.offset) else None

    def _chain(self, node: Node) -> sh.Chain:
        rest = []
        while node.type == "list":
            rest.append((node.children[1].type, self.block(node.named_children[1:])))
            node = node.named_children[0]
        return sh.Chain(self._statement(node), tuple(reversed(rest)))

    def _if(self, node: Node) -> sh.If:
        clauses = [child for child in node.named_children if child.type.endswith("_clause")]
        arms = []
        for clause in (node, *clauses):
            own = [c for c in clause.named_children if not c.type.endswith("_clause")]
            then = next((c.start_byte for c in clause.children if c.type == "then"), 0)
            test = self.block([c for c in own if c.start_byte < then]) if then else None
            arms.append((test, self.block([c for c in own if c.start_byte > then], clause)))
        return sh.If(tuple(arms))

    def _case(self, subject: sh.Word, nodes: Sequence[Node]) -> sh.Case:
        arms = tuple(map(self._case_arm, nodes))
        for pattern in (pattern for arm in arms for pattern in arm.patterns):
            self._contents.tests.append(describe(sh.Primary("==", (subject, pattern)), "case"))
        return sh.Case(subject, arms)

    def _case_arm(self, node: Node) -> sh.CaseArm:
        patterns = node.children_by_field_name("value")
        last = self._token(node.end_byte - 1).kind
        body = self.block(node.named_children[len(patterns) :])
        return sh.CaseArm(
            tuple(map(self._word, patterns)), body, last if last in _TERMINATORS else ";;"
        )

    def _for(self, node: Node) -> sh.Statement:
        variable, *items, group = node.named_children
        body = self.block(group.named_children, group)
        head = self._token(variable.start_byte).value
        if isinstance(head, sh.Calculation):
            start, test, step = (sh.Calculation(word, head.at) for word in _clauses(head))
            return sh.Block((start, sh.While(test, False, body, step)))
        listed = tuple(map(self._word, items[1:])) if items else None
        return sh.For(self._word(variable), listed, body)


def _clauses(head: sh.Calculation) -> list[sh.Word]:
    clauses: list[list[sh.Part]] = [[]]
    for part in head.expression.parts:
        if not isinstance(part, sh.Literal):
            clauses[-1].append(part)
            continue
        first, *others = (part._replace(text=text) for text in part.text.split(";"))
        clauses[-1].append(first)
        clauses += [[other] for other in others]
    if len(clauses) != 3:
        raise sh.ShellSyntaxError("for (( )) takes three expressions", head.at)
    return [head.expression._replace(parts=tuple(parts)) for parts in clauses]
