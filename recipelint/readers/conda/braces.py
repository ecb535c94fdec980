"""Text in a recipe that looks like a template's tag, and that no builder takes for one."""

import re
from collections.abc import Iterable, Iterator

from recipelint.model.conda import Braces, Builder
from recipelint.model.places import Place
from recipelint.readers.conda.template_lines import TemplateLine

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
# What sed is to find may be another template's tag.
_SEARCHED_FOR = re.compile(r"""[\s"';]s([/|@,:])(?:(?!\1).)*\Z""")


def loose_braces(path: str, lines: Iterable[TemplateLine], builder: Builder) -> Iterator[Braces]:
    for number, line, keys in lines:
        bare = _TAGS[builder].sub(lambda tag: "\0" * len(tag[0]), line).partition(" #")[0]
        for found in _LOOSE.finditer(bare):
            if _SEARCHED_FOR.search(bare, max(found.start() - 200, 0), found.start()):
                continue
            yield Braces(
                found["opening"],
                found["inner"].strip(),
                found["closing"],
                found["name"],
                (found["rest"] or "").startswith("("),
                keys,
                Place(path, number, found.start() + 1, len(found[0])),
            )
