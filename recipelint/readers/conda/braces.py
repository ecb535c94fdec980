"""Text in a recipe that looks like a template's tag, and that no builder takes for one."""

import re
from collections.abc import Iterator

from recipelint.model.conda import Braces, Builder
from recipelint.model.places import Place

_STATEMENT = r"\{%.*?(?:%\}|$)|\{#.*?(?:#\}|$)"
_CLOSED = r"\{\{(?:(?!\{\{).){0,999}?\}\}"
_TAGS = {
    Builder.CONDA_BUILD: re.compile(rf"{_STATEMENT}|(?<!\$){_CLOSED}"),
    Builder.RATTLER_BUILD: re.compile(rf"{_STATEMENT}|\${_CLOSED}"),
}
_LOOSE = re.compile(
    r"(?P<opening>(?:\$ ?)?\{(?: ?\{)?) *"
    r"(?P<inner>(?P<name>[A-Za-z_]\w*+)(?P<rest>[(|. \[][^{}]{0,200}?)?)"
    r" *(?P<closing>\}(?: ?\})?)"
)
_KEY = re.compile(r" *(?:- +)*([\w-]+):(?: |$)")
_RAW = re.compile(r"\{%-? *(end)?raw\b")


def loose_braces(path: str, text: str, builder: Builder) -> Iterator[Braces]:
    keys: list[tuple[int, str]] = []
    in_raw = in_tag = False
    for number, line in enumerate(text.split("\n"), 1):
        body = line.lstrip()
        if not body or body[0] == "#":
            continue
        if body[:2] not in ("{%", "{#"):
            depth = len(line) - len(body.lstrip("- "))
            while keys and keys[-1][0] >= depth:
                keys.pop()
            keys += [(depth, found[1])] if (found := _KEY.match(line)) else []
        is_code, in_raw = in_raw or in_tag or _RAW.search(line), _is_raw(line, in_raw)
        in_tag = _is_open(line, in_tag)
        if "{" not in line or is_code:
            continue
        bare = _TAGS[builder].sub(lambda tag: "\0" * len(tag[0]), line).partition(" #")[0]
        for found in _LOOSE.finditer(bare):
            yield Braces(
                found["opening"],
                found["inner"].strip(),
                found["closing"],
                found["name"],
                (found["rest"] or "").startswith("("),
                tuple(key for _, key in keys),
                Place(path, number, found.start() + 1, len(found[0])),
            )


def _is_raw(line: str, was_raw: bool) -> bool:
    ends = _RAW.findall(line)
    return not ends[-1] if ends else was_raw


def _is_open(line: str, was_open: bool) -> bool:
    """Whether a statement or a comment goes on in the next line."""
    opened, closed = max(map(line.rfind, ("{%", "{# "))), max(map(line.rfind, ("%}", "#}")))
    return was_open if opened == closed else opened > closed
