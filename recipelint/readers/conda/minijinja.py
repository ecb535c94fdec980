"""Where rattler-build's template language departs from Jinja."""

import re
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

from recipelint.model.constraints import allows
from recipelint.model.text import hole
from recipelint.readers.conda.sandbox import Sandbox
from recipelint.readers.conda.templates import LineMarks


def _matches(version: object, spec: str) -> bool:
    text = str(version).partition(" ")[0].removesuffix(".*")

    def holds(clause: str) -> bool:
        # `allows` gives these two the benefit of the doubt, so they are asked the other way round.
        opposite = re.sub(r"^!=", "==", re.sub(r"^>(?!=)", "<=", clause))
        return allows(opposite, text, "") == (opposite == clause)

    choices = (choice.split(",") for choice in spec.replace(" ", "").split("|"))
    return text[:1].isdigit() and any(all(map(holds, clauses)) for clauses in choices)


_FILTERS: dict[str, Callable[..., Any]] = {
    "split": lambda text, separator=None: str(text).split(separator),
    "version_to_buildstring": lambda version: "".join(re.findall(r"\d+", str(version))[:2]),
    "bool": bool,
}

FUNCTIONS = {
    "match": _matches,
    "is_unix": lambda name: not str(name).startswith("win"),
    "is_linux": lambda name: str(name).startswith("linux"),
    "is_osx": lambda name: str(name).startswith("osx"),
    "is_windows": lambda name: str(name).startswith("win"),
    "env": SimpleNamespace(
        get=lambda name, default=None: hole(f"${name}") if default is None else default,
        exists=lambda _name: False,
    ),
}


class MiniJinja(Sandbox):
    def __init__(self) -> None:
        delimiters = {"variable_start_string": "${{", "comment_start_string": "#{{"}
        super().__init__(_FILTERS, extensions=[LineMarks], **delimiters)
        self.tests.update(startingwith=str.startswith, endingwith=str.endswith)

    def spell(self, value: object) -> object:
        return str(value).lower() if isinstance(value, bool) or value is None else value
