"""Finds the line of a recipe that holds something which no configuring call shows."""

import re
from collections.abc import Mapping

from recipelint.model.places import Place

#: A command that compiles, for a recipe that configures nothing.
BUILDING = (
    r"""^[\s-]*(?P<it>g?make|ninja|"?\$\{?(CC|CXX|FC|MAKE)\}?"?|nvcc|gcc|g\+\+)(?= +[-\w$"])"""
    r"|(?<![^\s])(?<!\S\s)(?:g?make|ninja)$"
)


def written_at(sources: Mapping[str, str], word: str) -> Place | None:
    """The first place outside a comment that matches; a group named `it` narrows the place."""
    pattern = re.compile(word)
    for path, text in sources.items():
        if "/.ci_support/" not in f"/{path}":
            for number, line in enumerate(text.split("\n"), 1):
                if (match := pattern.search(line)) and "#" not in line[: match.start()]:
                    start, end = match.span("it" if match.groupdict().get("it") else 0)
                    return Place(path, number, start + 1, end - start)
    return None


def naming_library(link_flag: str) -> str:
    return rf"(?<![\w-]){re.escape(link_flag)}(?![\w+.-])"


def naming_output(stem: str) -> str:
    """A compiler's `-o` for a library or program, by its name without folder or suffix."""
    return rf"""(?<=-o )(\S*/|["'])?{re.escape(stem)}(?![\w-]|\.o\b)\S*"""
