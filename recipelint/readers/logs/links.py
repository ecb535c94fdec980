"""Failed links, as GNU ld, gold, lld, mold and the linkers of Apple and MSVC report them."""

from __future__ import annotations

import re

from msgspec import Struct, field

from recipelint.model.logs import LinkError
from recipelint.model.places import Gap
from recipelint.model.stops import Line
from recipelint.readers.logs.facts import MAX_FAULTS, MAX_MESSAGE, TRIAL, Kept
from recipelint.readers.logs.lines import Lines, quoted

MAX_NAMES = 100
#: How many lines may part the messages of one link, or those from make's word on it.
_NEAR = 30

_MISSING = re.compile(
    r"(?:ld|bfd|gold|real)(?:\.exe|-[\d.]+)?: (?:error: |fatal: )?"
    r"(?:(?:cannot find|unable to find library) (?:-l|(?=lib[^/\s]+$))|library not found: )"
    r"(:?[\w.+-]+)"
    r"|(?:ld|bfd|gold|lld|mold)(?:-[\d.]+)?: (?:error: |fatal: )?cannot (?:find|open) "
    r"(/[^\s:]{0,300}/lib[\w.+-]+\.(?:a|so[\d.]*))(?::|$)"
    r"|ld: (?:error: )?library (?:not found for -l|'(?=\S+' not found))([\w.+-]+)"
    r"|(?:LNK1181: cannot open input file|LNK1104: cannot open file|link: error: could not open) "
    r"""['"]([^'"]{1,300}\.lib)['"]"""
)
_UNDEFINED = re.compile(
    r"undefined reference to (?:symbol )?[`'\u2018](.+?)['\u2019](?:$|,)"
    r"|ld(?:-[\d.]+|-link)?: error: (?:\S+: ){0,2}undefined (?:hidden )?(?:symbol|reference):? (.+)"
    r'|^\s*"_?(.+)", referenced from:'
    r"""|error LNK20(?:01|19): unresolved external symbol (?:"(.+?)" \(|(?:__imp_)?(\S+))"""
)
_UNNAMED = re.compile(r"([^/\s]{1,200}): (?:error adding symbols: DSO missing|could not read sym)")
_UNREACHED = re.compile(r"warning: (\S+), needed by \S+, not found")
_MAKE = re.compile(r"make(?:\[\d+\])?: (?:\*\*\* )?\[(?:[^\]]*?:\d+: )?([^\]]+)\] Error \d+")
_ANNOUNCED = re.compile(
    r"^FAILED: (?:\[code=\d+\] )?(\S+)|^\s*(?:CC|CXX|FC|F77|GEN)?LD +(\S+)$|\] Linking .*?(\S+)$"
)
_OUTPUT = re.compile(r" -o +(\S+)")
#: `gcc a.c -lx || gcc a.c`, but not `|| exit 1` or `|| { rm a; false; }`.
_FALLBACK = re.compile(r" -[lo].*\|\| (?!.*\b(?:exit|false)\b)")
_ENDED = re.compile(r"ld returned \d+ exit st|linker command failed|LNK1120|^configure:\d+: \$\? =")
_SAYS_UNDEFINED = ("undefined ", "referenced from:", "unresolved external")
_SAYS_MISSING = ("find", "not found", "not open")
_CONFIGURE_STEP = re.compile(r"configure:\d+: (checking|error:) ")


class _Link(Struct):
    last: int = 0
    target: str = ""
    searched: tuple[str, ...] = ()
    is_probe: bool = False
    ended: bool = False
    has_fallback: bool = False
    unnamed: str = ""
    unreached: str = ""
    libraries: dict[str, Line] = field(default_factory=dict)
    symbols: dict[str, Line] = field(default_factory=dict)


class Links:
    phrases = (
        b": cannot ",
        b"find library -l",
        b"library not found",
        b"undefined ",
        b"needed by",
        b"ld: library '",
        b", referenced from:",
        b"unresolved external symbol",
        b"link: error: could not open",
    )

    def __init__(self, lines: Lines, gaps: list[Gap]) -> None:
        self._lines = lines
        self._link: _Link | None = None
        self._probe: _Link | None = None
        self.missing: Kept[LinkError] = Kept("links that lack a library", MAX_FAULTS, gaps)
        self.undefined: Kept[LinkError] = Kept("links that lack a symbol", MAX_FAULTS, gaps)
        self.probes: Kept[LinkError] = Kept("failed probes", MAX_FAULTS, [])
        #: The first message of each link whose command had a fallback, and its last line's number.
        self.fallbacks: dict[Line, int] = {}

    @property
    def wants_next(self) -> bool:
        return self._link is not None

    def feed(self, line: Line) -> None:
        text, number = line.text[-MAX_MESSAGE:], line.at.line or 0
        if self._link and number > self._link.last + _NEAR:
            self.close()
        if any(words in text for words in _SAYS_UNDEFINED):
            link = self._link
            if link and not link.ended and len(link.symbols) >= MAX_NAMES:
                link.last = number
            elif "warning: undefined" not in text and (found := _UNDEFINED.search(text)):
                symbol = found[found.lastindex or 0].removeprefix("to ").partition(" [--")[0]
                _keep(self._open(line).symbols, symbol.partition("@")[0], line)
        elif any(words in text for words in _SAYS_MISSING) and (found := _MISSING.search(text)):
            _keep(self._open(line).libraries, found[found.lastindex or 0], line)
        elif "needed by" in text and (found := _UNREACHED.search(text)):
            link = self._open(line)
            link.unreached = link.unreached or found[1]
        elif text.startswith("configure:"):
            self._follow_configure(text)
        elif self._link:
            self._follow_link(self._link, text, number)

    def close(self) -> None:
        link, self._link = self._link, None
        if link and link.is_probe:
            self._probe = link
        if link:
            self._record(link)

    def _record(self, link: _Link) -> None:
        # gold goes on without a missing library, and then lists all that it would have defined.
        if link.libraries:
            kept, names = self.probes if link.is_probe else self.missing, link.libraries
        elif link.symbols and not link.is_probe:
            kept, names = self.undefined, link.symbols
        else:
            return
        line = next(iter(names.values()))
        if link.has_fallback and len(self.fallbacks) < MAX_FAULTS:
            self.fallbacks[line] = link.last
        details = (link.target, link.searched, link.unnamed, link.unreached, link.is_probe)
        kept.add((link.target, *names), LinkError(tuple(names), line, *details), line.at)

    def _follow_link(self, link: _Link, text: str, number: int) -> None:
        if "] Error" in text and (found := _MAKE.search(text)):
            if "(ignored)" in text:
                self._link = None
                return
            # Under make -j the command just above the message may be another target's.
            if found[1] != link.target and _looks_linked(found[1], link.target):
                same = found[1].rpartition("/")[2].split(".")[0] in link.target
                link.target, link.searched = found[1], link.searched if same else ()
            link.is_probe |= bool(TRIAL.search(found[1]))
            self.close()
        elif text.startswith("FAILED: "):
            self.close()
        elif _ENDED.search(text):
            link.ended, link.last = True, number
        elif "symbols: " in text and (found := _UNNAMED.search(text)):
            link.unnamed = found[1]

    def _follow_configure(self, text: str) -> None:
        """A failed probe is the fault after all when configure gives up straight after it."""
        self.close()
        if step := _CONFIGURE_STEP.match(text):
            probe, self._probe = self._probe, None
            if probe and step[1] == "error:":
                probe.is_probe, probe.target = False, "configure's test program"
                self._record(probe)

    def _open(self, line: Line) -> _Link:
        if self._link is None or self._link.ended:
            self.close()
            self._link = self._look_back(_Link())
        self._link.last = line.at.line or 0
        self._link.is_probe |= bool(TRIAL.search(line.text[-MAX_MESSAGE:]))
        return self._link

    def _look_back(self, link: _Link) -> _Link:
        above = (text for text in self._lines.before() if "in function" not in text.lower())
        link.has_fallback = bool(_FALLBACK.search(next(above, "")[:MAX_MESSAGE]))
        for text in self._lines.before():
            if _ENDED.search(text[-MAX_MESSAGE:]) or "] Error " in text:
                break
            if " -c " not in text and (found := _OUTPUT.search(text)):
                link.target = found[1].strip("'\"`")[-200:]
                words = (word for word in text.split() if word.startswith(("-L", "-l")))
                link.searched = tuple(word[:500] for word in dict.fromkeys(words))[:MAX_NAMES]
            elif found := _ANNOUNCED.search(text[:500]):
                link.target = found[found.lastindex or 0]
            else:
                continue
            link.is_probe = bool(TRIAL.search(text))
            break
        return link


def _keep(names: dict[str, Line], name: str, line: Line) -> None:
    if len(names) < MAX_NAMES and name[:200] not in names:
        names[name[:200]] = quoted(line)


def _looks_linked(made: str, linked: str) -> bool:
    """`all` and its kin say less than the link command does, and an object file is not linked."""
    name = made.rpartition("/")[2]
    phony = re.fullmatch(r"(all|install|check|default)(-\w+)?|.*\.l?o", name)
    return not (phony and linked)
