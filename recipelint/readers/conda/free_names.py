"""The names that a recipe's template tags use, and leave to the builder or the variants."""

import re
from collections.abc import Iterable, Iterator, Mapping

from recipelint.model.conda import Builder, FreeName
from recipelint.model.places import Place
from recipelint.readers.conda.template_lines import TemplateLine

_INNER = r"""((?:"[^"]*+"|'[^']*+'|(?!\{\{)[^"']){0,999}?)"""
_SKIPPED = r"\{#.*?(?:#\}|$)| #.*"
_SETTING = rf"\{{%-? *set [\w, ]+={_INNER}%\}}"
_TAGS = {
    Builder.CONDA_BUILD: re.compile(rf"\{{\{{{_INNER}\}}\}}|{_SETTING}|{_SKIPPED}"),
    Builder.RATTLER_BUILD: re.compile(rf"\$\{{\{{{_INNER}\}}\}}|{_SKIPPED}"),
}
# A string, a filter, an attribute or a test, or else a name that is no keyword argument.
_TOKEN = re.compile(
    r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|(?:[|.]|\bis(?: +not)? ) *\w+|\d\w*"""
    r"|(?P<name>[^\W\d]\w*+)(?! *=[^=])(?P<call> *\()?"
)
_KEYWORDS = frozenset(("if", "else", "and", "or", "not", "in", "true", "false", "none"))
_KEYWORD_ARGUMENT = re.compile(r"(\w++) *=(?!=)")
_BINDING = re.compile(
    r"\{%[-+]?\s*(?:set\s([^=%]*)|for\s([\w\s,()]*?)\sin\b|(?:macro|with|call)\b([^%]*))"
)
_OPTIONAL = re.compile(r"\b(\w++) *(?:\| *d(?:efault)?\b| is (?:not )?(?:un)?defined)")
_CHOICE = re.compile(r" (?:if|and|or) ")
_BORROWING = re.compile(r"\{%[-+]?\s*(?:import|from|include|extends)\b")


def free_names(
    path: str,
    text: str,
    lines: Iterable[TemplateLine],
    builder: Builder,
    conditions: Mapping[int, str],
) -> Iterator[FreeName]:
    """None at all if another file may define some. One with a default is not free."""
    if _BORROWING.search(text):
        return
    bindings = " ".join(map(" ".join, _BINDING.findall(text)))
    bound = {*re.findall(r"\w+", bindings), *_OPTIONAL.findall(text)}
    for number, line, _ in lines:
        for tag in _TAGS[builder].finditer(line):
            start, end = tag.span(tag.lastindex) if tag.lastindex else (0, 0)
            caller = ""
            for token in _TOKEN.finditer(line, start, end):
                name = token["name"] or ""
                if name and name not in bound and name.lower() not in _KEYWORDS:
                    rest = line[token.end() : end] if token["call"] else ""
                    yield FreeName(
                        name,
                        Place(path, number, token.start() + 1, len(name)),
                        bool(token["call"]),
                        tuple(_KEYWORD_ARGUMENT.findall(rest.partition(")")[0])),
                        caller,
                        number in conditions or bool(_CHOICE.search(line)),
                    )
                caller = name if token["call"] else ""
