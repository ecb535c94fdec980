"""The checks that configure.ac makes under no condition."""

import re
from collections.abc import Iterator

from recipelint.model.conditions import ALWAYS
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want, Wants
from recipelint.readers.source.m4 import M4File, split_arguments
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.modules import pkg_config_wants

_LANGUAGES = {"CC": "c", "CXX": "cxx", "FC": "fortran", "F77": "fortran"}
_TOKEN = re.compile(
    r"(?m)[\[\]]|(?:^|;)[ \t]*+(?P<shell>if|case|for|while|fi|esac|done)\b"
    r"|\b(?P<macro>(?:AC|PKG|AS|AM)_\w++)"
)
_FATAL = re.compile(r"AC_MSG_(?:ERROR|FAILURE)")
_LONGEST_CALL = 4000


def read(tree: Tree) -> Wants | None:
    path = next((name for name in ("configure.ac", "configure.in") if name in tree.texts), None)
    if path is None:
        return None
    text, found = M4File(tree.texts[path]).text, Wants()
    quotes = blocks = call_end = 0
    for token in _TOKEN.finditer(text):
        tree.spend(1)
        quotes += {"[": 1, "]": -1}.get(token[0], 0)
        if quotes or token.start() < call_end:
            continue
        if token["shell"]:
            blocks += -1 if token["shell"] in ("fi", "esac", "done") else 1
        elif token["macro"]:
            head = text[token.end() : token.end() + _LONGEST_CALL]
            arguments, length = split_arguments(head[1:]) if head[:1] == "(" else ([], 0)
            tree.spend(length // 10)
            call_end = token.end() + length
            if not blocks and (length or head[:1] != "("):
                found.wants += _wants(token["macro"], arguments, tree.place(path, token.start()))
    return found


def _wants(macro: str, arguments: list[str], at: Place) -> Iterator[Want]:
    first, second, third, fourth = [*arguments, "", "", "", ""][:4]
    if language := _LANGUAGES.get(macro.removeprefix("AC_PROG_")):
        yield Want(Sought.LANGUAGE, language, at)
    elif macro == "PKG_CHECK_MODULES":
        yield from pkg_config_wants(second, at, ALWAYS, not fourth or bool(_FATAL.match(fourth)))
    elif macro == "AC_CHECK_LIB" and re.fullmatch(r"[\w+.-]+", first):
        yield Want(Sought.LIBRARY, f"-l{first}", at, is_required=bool(_FATAL.match(fourth)))
    elif macro in ("AC_CHECK_HEADER", "AC_CHECK_HEADERS") and _FATAL.match(third):
        yield from (Want(Sought.HEADER, name, at) for name in first.split() if "$" not in name)
