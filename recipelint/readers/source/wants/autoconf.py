"""The checks that configure.ac makes, as far as its options decide them."""

import re
from collections import Counter
from collections.abc import Iterator

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.places import Gap, Place
from recipelint.model.wants import Sought, Want, Wants, resolved
from recipelint.readers.source.m4 import M4File, split_arguments
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.autoconf_tests import ShellTests, assignments
from recipelint.readers.source.wants.budget import Budget, ExhaustedError
from recipelint.readers.source.wants.modules import pkg_config_wants

_LANGUAGES = {"CC": "c", "CXX": "cxx", "FC": "fortran", "F77": "fortran"}
_TOKEN = re.compile(
    r"(?m)[\[\]]|(?:^|;|\bthen\b|\bdo\b)[ \t]*+"
    r"(?P<shell>if|elif|else|case|for|while|fi|esac|done)\b"
    r"|\b(?P<macro>(?:AC|PKG|AS|AM)_\w++)"
)
_TEST = re.compile(r"(.{0,400}?)[;\n]\s*then\b", re.DOTALL)
_STRUCTURE = re.compile(r"[\[\](),]")
_FATAL = re.compile(r"AC_MSG_(?:ERROR|FAILURE)")
_LIBRARY = re.compile(r"[\w+.-]+")
_LONGEST_CALL = 4000


def read(tree: Tree) -> Wants | None:
    path = next((name for name in ("configure.ac", "configure.in") if name in tree.texts), None)
    if path is None:
        return None
    script = _Script(tree, path)
    try:
        script.follow(0, len(script.text), ALWAYS)
    except ExhaustedError as error:
        script.found.gap = Gap(str(error), tree.place(path))
    return script.found


class _Script:
    def __init__(self, tree: Tree, path: str) -> None:
        self.found = Wants()
        self.text = M4File(tree.texts[path]).text
        self._tree, self._path = tree, path
        self._budget = Budget()
        assigned: Counter[str] = assignments(self.text)
        for _, text in tree.named(r".*\.m4"):
            assigned += assignments(text)
        self._tests = ShellTests(assigned, self._budget)

    def follow(self, start: int, end: int, when: Condition) -> None:
        # For each open block, the condition around it and what is left for its later branches.
        blocks: list[tuple[Condition, Condition]] = []
        quotes = call_end = 0
        for token in _TOKEN.finditer(self.text[start:end]):
            self._budget.spend(1)
            quotes += {"[": 1, "]": -1}.get(token[0], 0)
            if quotes or start + token.start() < call_end:
                continue
            word, after = token["shell"], start + token.end()
            if word in ("if", "case", "for", "while"):
                blocks.append((when, when))
            if word in ("fi", "esac", "done"):
                when = blocks.pop()[0] if blocks else self._budget.unknown()
            elif word and blocks:
                outer, left = blocks[-1]
                test = _TEST.match(self.text, after) if word.endswith("if") else None
                holds = ALWAYS if word == "else" else self._tests.holds(test[1] if test else "")
                when, blocks[-1] = left & holds, (outer, self._budget.bounded(left & ~holds))
            elif token["macro"]:
                call_end = self._call(token["macro"], after, when)

    def _call(self, macro: str, after: int, when: Condition) -> int:
        """Returns where it ends."""
        head = self.text[after : after + _LONGEST_CALL]
        arguments, length = split_arguments(head[1:]) if head[:1] == "(" else ([], 0)
        self._budget.spend(length // 10 if length or head[:1] != "(" else len(head) // 10)
        if when is NEVER or (head[:1] == "(" and not length):
            return after + length
        first, _, third, fourth = [*arguments, "", "", "", ""][:4]
        if macro == "AS_IF":
            self._branch(arguments, list(_spans(head[: length + 1], after)), when)
        elif macro in ("AC_ARG_WITH", "AC_ARG_ENABLE"):
            self._tests.declare(macro[7:].lower(), first, third, fourth, when is ALWAYS)
        else:
            at = self._tree.place(self._path, after - len(macro))
            self.found.wants += _wants(macro, arguments, at, when)
        return after + length

    def _branch(self, arguments: list[str], spans: list[tuple[int, int]], left: Condition) -> None:
        with self._budget.deeper():
            for test, span in zip(arguments[::2], spans[1::2], strict=False):
                holds = self._tests.holds(test)
                self.follow(*span, left & holds)
                left = self._budget.bounded(left & ~holds)
            if len(spans) % 2 and spans[1:]:
                self.follow(*spans[-1], left)


def _spans(call: str, offset: int) -> Iterator[tuple[int, int]]:
    """Where each argument is, without its outer quotes."""
    start, quotes, depth = 1, 0, 0
    for mark in _STRUCTURE.finditer(call):
        quotes += {"[": 1, "]": -1}.get(mark[0], 0)
        depth += 0 if quotes else {"(": 1, ")": -1}.get(mark[0], 0)
        if not quotes and (mark[0], depth) in ((",", 1), (")", 0)):
            text = call[start : mark.start()]
            is_quoted = text.strip()[:1] + text.strip()[-1:] == "[]"
            begin, end = (text.find("[") + 1, text.rfind("]")) if is_quoted else (0, len(text))
            yield offset + start + begin, offset + start + end
            start = mark.end()


def _wants(macro: str, arguments: list[str], at: Place, when: Condition) -> Iterator[Want]:
    first, second, third, fourth = [*arguments, "", "", "", ""][:4]
    is_fatal = bool(_FATAL.match(fourth))
    if language := _LANGUAGES.get(macro.removeprefix("AC_PROG_")):
        # configure goes on without a second compiler, so one is wanted only if a flag asks.
        if when is ALWAYS or resolved(when, _with_no_flags) is NEVER:
            yield Want(Sought.LANGUAGE, language, at, when)
    elif macro == "PKG_CHECK_MODULES":
        for want in pkg_config_wants(second, at, when, not fourth or is_fatal):
            yield structs.replace(want, unless=f"{first}_LIBS")
    elif macro == "AC_CHECK_LIB" and _LIBRARY.fullmatch(first):
        yield Want(Sought.LIBRARY, f"-l{first}", at, when, is_fatal)
    elif macro == "AC_SEARCH_LIBS" and _LIBRARY.fullmatch(second) and is_fatal:
        yield Want(Sought.LIBRARY, f"-l{second}", at, when, is_fallback=True)
    elif macro in ("AC_CHECK_HEADER", "AC_CHECK_HEADERS") and _FATAL.match(third):
        yield from (
            Want(Sought.HEADER, name, at, when) for name in first.split() if "$" not in name
        )


def _with_no_flags(kind: str, name: str) -> Condition | None:
    return {"absent": ALWAYS, "value": NEVER}.get(kind)
