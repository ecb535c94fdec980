"""Puts a finding on the recipe's line, with the built file as its evidence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from recipelint.checks.link._intent import feature_request
from recipelint.knowledge.libraries import Feature
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, library_stem
from recipelint.model.builds import Build
from recipelint.model.findings import Finding, Related
from recipelint.model.flags import Flag
from recipelint.model.places import Place
from recipelint.model.text import show

_SHOWN = 3
_RELATED = 10


def listing(names: Sequence[str]) -> str:
    """`a`, `a and b`, or `a, b, c and 4 more`."""
    if len(names) > _SHOWN + 1:
        return f"{', '.join(names[:_SHOWN])} and {len(names) - _SHOWN} more"
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def subject(binaries: Sequence[Binary]) -> str:
    """The first file, in a form that takes a verb in the singular."""
    others = len(binaries) - 1
    return binaries[0].path + (f", like {others} more," if others else "")


def needs_of(binary: Binary) -> Related:
    return Related(f"NEEDED: {', '.join(binary.needed) or 'nothing'}", binary.at)


def search_path_of(binary: Binary) -> Related:
    tag = "RPATH" if binary.runpath is None else "RUNPATH"
    return Related(f"{tag}: {':'.join(binary.search_path) or 'none'}", binary.at)


def blamed(
    built: Built, finding: Finding, feature: Feature | None = None, *, word: str | None = None
) -> Finding:
    """Move a finding from its file to the line with the pattern `word`, or the feature's flag."""
    finding = replace(finding, related=finding.related[:_RELATED])
    if not built.builds:
        return finding
    at = place_of(built, word) if word else None
    message = finding.message
    if at is None and feature and (asked := feature_request(built, feature, on=True)):
        at = asked.flag.at
        message += f" ({asked.flag} is {'set' if _is_variant(asked.flag) else 'passed'} here)"
    at = at or _maker(built, built.builds[0], library_stem(finding.at.path))
    return replace(finding, message=message, at=at, variants=built.variants)


def _is_variant(flag: Flag) -> bool:
    return flag.text.startswith("+")


def place_of(built: Built, word: str) -> Place | None:
    """A flag that holds the pattern, or else a line of the recipe that does."""
    pattern = re.compile(word)
    sources = built.pairing.sources
    for build in built.builds:
        for call in build.calls:
            for flag in (*call.flags, *call.environment):
                if flag.at.path in sources and pattern.search(show(flag.text)):
                    return flag.at
    for path, text in sources.items():
        if "/.ci_support/" not in f"/{path}":
            for number, line in enumerate(text.split("\n"), 1):
                if (match := pattern.search(line)) and "#" not in line[: match.start()]:
                    return Place(path, number, match.start() + 1, len(match[0]))
    return None


def _maker(built: Built, build: Build, stem: str) -> Place:
    """The call that configured the build, or the compiler command that names the file."""
    if call := next((call for call in build.calls if build.space.possible(call.when)), None):
        return call.at
    return place_of(built, rf"(?<=-o )\S*{re.escape(stem)}\S*") or build.at
