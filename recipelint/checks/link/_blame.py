"""Puts a finding on the recipe's line, with the built file as its evidence."""

import re
from collections.abc import Sequence
from dataclasses import replace

from recipelint.checks.link._intent import feature_request
from recipelint.loader.built import Built
from recipelint.model.binaries import Binary, Format, library_stem
from recipelint.model.builds import Build
from recipelint.model.chain import Feature
from recipelint.model.commands import BUILDING, naming_output, written_at
from recipelint.model.findings import Finding, Related
from recipelint.model.flags import Flag
from recipelint.model.places import Place

BY_SONAME = "Give the library a SONAME with -Wl,-soname, and link it with -L and -l"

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
    tag = "NEEDED" if binary.format is Format.ELF else "links"
    return Related(f"{tag}: {', '.join(binary.needed) or 'nothing'}", binary.at)


def search_path_of(binary: Binary) -> Related:
    if binary.format is Format.PE:
        return Related("searches its own folder and PATH", binary.at)
    tag = "RPATH" if binary.runpath is None else "RUNPATH"
    return Related(f"{tag}: {':'.join(binary.search_path) or 'none'}", binary.at)


def blamed(
    built: Built, finding: Finding, feature: Feature | None = None, *, words: Sequence[str] = ()
) -> Finding:
    """Move a finding from its file to a line with one of the patterns, or the feature's flag."""
    finding = replace(finding, related=finding.related[:_RELATED])
    if not built.builds:
        return finding
    at = next(filter(None, (place_of(built, word) for word in words)), None)
    message = finding.message
    if at is None and feature and (asked := _switch(built, feature)):
        at = asked.at
        message += f" ({asked} is {'set' if asked.text.startswith(('+', '~')) else 'passed'} here)"
    at = at or _maker(built, built.builds[0], library_stem(finding.at.path))
    return replace(finding, message=message, at=at, variants=built.variants)


def _switch(built: Built, feature: Feature) -> Flag | None:
    asked = feature_request(built, feature, on=True) or feature_request(built, feature, on=False)
    return asked.flag if asked else None


def flag_with(built: Built, word: str) -> Flag | None:
    """A flag or variable of the recipe's own that holds the pattern, and may reach a call."""
    pattern = re.compile(word)
    for build in built.configuring:
        for call in build.calls:
            for flag in (*call.flags, *call.environment):
                is_ours = flag.at.path in built.pairing.sources
                if is_ours and pattern.search(str(flag)) and build.space.possible(flag.when):
                    return flag
    return None


def place_of(built: Built, word: str) -> Place | None:
    """A flag that holds the pattern, or else a line of the recipe that does."""
    flag = flag_with(built, word)
    return flag.at if flag else written_at(built.pairing.sources, word)


def _maker(built: Built, build: Build, stem: str) -> Place:
    """The call that configured the build, or else the command that compiles the file."""
    if call := next((call for call in build.calls if build.space.possible(call.when)), None):
        return call.at
    sources = built.pairing.sources
    return written_at(sources, naming_output(stem)) or written_at(sources, BUILDING) or build.at
