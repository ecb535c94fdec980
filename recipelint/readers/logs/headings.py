"""The lines on which a builder starts and finishes one package."""

from __future__ import annotations

import re
from collections.abc import Iterable

from recipelint.model.chain import Ecosystem
from recipelint.model.logs import Subject
from recipelint.model.stops import Line
from recipelint.readers.logs.facts import MAX_ENTRIES, MAX_FAULTS

SPACK, CONDA = Ecosystem.SPACK, Ecosystem.CONDA

#: Spack's `name-version-hash`. A version starts with a digit, or is a branch's name.
_INSTALLED = r"([\w+.-]+?)-(\d[\w.-]*|[a-z][\w.=]*)-[a-z2-7]{32}"
_SPACK_START = re.compile(rf"==> (?:\[[\d:.-]+\] )?Installing (?:{_INSTALLED}|([\w+.-]+)$)")
_SPACK_PHASE = re.compile(r"==> (?:\[[\d:.-]+\] )?([\w+.-]+): Executing phase")
_SPACK_PREFIX = re.compile(rf"\[\+\] \S*?(?: \((external) |/){_INSTALLED}\)?$")
_CONDA_START = re.compile(r"BUILD START: (.*)|\W*Running build for recipe: (\S+)")
_CONDA_PACKAGE = re.compile(r"([\w+.-]+)-[\w.+!]+-[\w.+]+")
_FINISHED = re.compile(
    r"==> (?:\[[\d:.-]+\] )?(?:[\w+.-]+: )?Successfully installed "
    r"|Resource usage summary:|# Automatic uploading is disabled|\W*Build summary$"
)
_VARIANT = re.compile(r"\.ci_support[/\\]([\w.+-]{1,250})\.yaml")
_FOLDER = re.compile(
    rf"spack-stage-{_INSTALLED}|(?:conda-bld|build_artifacts|bld)[/\\](?:rattler-build_)?"
    r"([\w+.-]+)_\d{10,13}[/\\]|Attempting to finalize metadata for (\S+)"
)

_SYSTEM = re.compile(
    r"(?P<osx>-apple-darwin|/Users/|MacOSX|\.dylib|for architecture )"
    r"|(?P<win>%(?:SRC_DIR|PREFIX)%|\b[A-Z]:[\\/]|error (?:C|LNK)\d{4})"
    r"|(?P<linux>-linux-|/usr/bin/ld)"
)
_STORED = re.compile(rf"/{_INSTALLED}(?![\w-])")


class Names:
    """The variants and prefixes that a log names, wherever in it."""

    phrases = (
        b"BUILD START: ",
        b"Running build for recipe: ",
        b"Resource usage summary:",
        b"Automatic uploading is disabled",
        "─ Build summary".encode(),
        b".ci_support",
    )

    def __init__(self) -> None:
        #: The conda variants named so far, the latest last.
        self.variants: dict[str, None] = {}
        self.externals: dict[str, bool] = {}

    def feed(self, line: Line) -> None:
        if ".ci_support" in line.text:
            for name in _VARIANT.findall(line.text):
                self.variants.pop(name, None)
                if len(self.variants) < MAX_FAULTS:
                    self.variants[name] = None
        elif len(self.externals) >= MAX_ENTRIES:
            return
        elif line.text.startswith("[+] ") and (found := _SPACK_PREFIX.match(line.text[:1000])):
            self.externals[found[2]] = bool(found[1])
        elif line.text.startswith("==> "):
            for path in re.findall(r"/[\w+.=-]{36,300}", line.text):
                if found := _STORED.match(path):
                    self.externals.setdefault(found[1], False)


def started(line: Line, current: Subject) -> Subject | None:
    """What the builder starts to build on this line."""
    text = line.text[:2000]
    if text.startswith("==> "):
        if found := _SPACK_START.match(text):
            return Subject(SPACK, (found[1] or found[3],), found[2] or "")
        if (found := _SPACK_PHASE.match(text)) and found[1] not in current.names:
            return Subject(SPACK, (found[1],))
    elif ("BUILD START" in text or "for recipe: " in text) and (found := _CONDA_START.match(text)):
        return Subject(CONDA, tuple(dict.fromkeys(package_names(found[1] or found[2] or ""))))
    return None


def is_finished(line: Line) -> bool:
    return bool(_FINISHED.match(line.text[:200]))


def package_names(text: str) -> list[str]:
    """Of each conda package's file that is named."""
    files = (_CONDA_PACKAGE.fullmatch(word[:300]) for word in re.findall(r"[\w.+!-]+", text))
    return [found[1] for found in files if found]


def system_in(lines: Iterable[Line]) -> str:
    found = next(filter(None, (_SYSTEM.search(line.text) for line in lines)), None)
    return found.lastgroup or "" if found else ""


def inferred(lines: Iterable[Line]) -> Subject:
    """An excerpt has no heading, but its paths name the folder that the package was built in."""
    for line in lines:
        if found := _FOLDER.search(line.text):
            if found[1]:
                return Subject(SPACK, (found[1],), found[2], is_inferred=True)
            return Subject(CONDA, (found[3] or found[4],), is_inferred=True)
    return Subject()
