"""`rules/causes/`: why builds fail, known by what they print. docs/logs.md has the format."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import cached_property
from typing import TypeVar

from msgspec import Struct

from recipelint.knowledge.tables import Table
from recipelint.model.builds import Role
from recipelint.model.spelling import did_you_mean
from recipelint.model.stops import Line, Stage, Stop

E = TypeVar("E", bound=StrEnum)
_FIELD = re.compile(r"(?<![{$])\{([a-z_]+)\}")
_KEYS = (
    "name rule patterns near unless details defaults stage tried means lacks at cure conda spack"
)
_PROVENANCE = ("seen", "source", "example")
#: A line that is no error itself can name the cause if it is one of this many nearest.
_NEAREST = 12


class Kind(StrEnum):
    """The rule that reports a cause."""

    OTHER = "build-failed"
    REQUIREMENT = "requirement-not-found"
    LINK = "link-failed"
    TOOLCHAIN = "incompatible-toolchain"
    GPU = "gpu-arch-refused"
    SOURCE = "source-not-prepared"
    PACKAGE = "package-check-failed"
    # These two find a fault themselves, and take only its cure from a cause.
    LIBRARY = "cannot-find-library"
    SYMBOL = "undefined-reference"


class Lack(StrEnum):
    HEADER = "header"
    CMAKE = "cmake"
    PKG_CONFIG = "pkg-config"
    LIBRARY = "library"
    PYTHON = "python"
    PROGRAM = "program"
    COMPILER = "compiler"
    #: Something that a project calls by a name of its own choosing.
    PACKAGE = "package"


class Turn(StrEnum):
    FIRST = "first"
    #: After the other causes, on the same line.
    LATE = "late"
    #: Only if no line has another cause.
    LAST = "last"


class Seen(StrEnum):
    RUN = "run"
    SOURCE = "source"
    REPORT = "report"


class Where(StrEnum):
    REQUIREMENT = "requirement"
    SECTION = "section"
    LIBRARY = "library"
    CALL = "call"
    FLAG = "flag"
    PATCH = "patch"
    TEXT = "text"


class Cause(Struct, frozen=True, eq=False, dict=True):
    name: str
    kind: Kind
    turn: Turn
    stage: Stage | None
    lacks: Lack | None
    means: str
    at: tuple[tuple[Where, str], ...]
    #: By ecosystem.
    cures: Mapping[str, str]
    table: Table

    @cached_property
    def patterns(self) -> list[re.Pattern[str]]:
        return self.table.patterns("patterns")

    def read(self, line: Line, around: Sequence[Line]) -> Explanation | None:
        """None unless the line is of this cause."""
        if not (found := _search(self.patterns, (line,))):
            return None
        lines = (line, *around)
        near = _search(self.table.patterns("near"), lines)
        if ("near" in self.table and not near) or _search(self.table.patterns("unless"), lines):
            return None
        defaults = self.table.table("defaults")
        values = {name: defaults.text(name) for name in defaults}
        details = (_search((each,), lines) for each in self.table.patterns("details")[::-1])
        for match in filter(None, (*details, near, found)):
            values |= {name: text.strip() for name, text in match.groupdict().items() if text}
        return Explanation(self, line, values)

    def validate(self) -> None:
        """Ours are validated by the tests, so that a run compiles only the patterns it needs."""
        table = self.table
        if not self.patterns:
            raise table.error("patterns", "is missing")
        given = set(table.table("defaults"))
        given.update(name for each in table.patterns("near") for name in each.groupindex)
        for key in ("unless", "details"):
            table.patterns(key)
        texts = (self.means, *self.cures.values(), *(text for _, text in self.at))
        wanted = {name for text in texts for name in _FIELD.findall(text)}
        for pattern in self.patterns:
            if pattern.search(""):
                raise table.error("patterns", f"has `{pattern.pattern}`, which matches every line")
            for name in sorted((wanted | ({"name"} if self.lacks else set())) - given):
                if name not in pattern.groupindex:
                    problem = f"has `{pattern.pattern}`, which lacks the group (?P<{name}>...)"
                    raise table.error("patterns", f"{problem}; add it, or a default for it")
        for where, text in self.at:
            if where is not Where.SECTION:
                table.compiled("at", _FIELD.sub("x", text))
            elif text not in list(Role):
                raise table.error("at", f"names the section {text}; use build, host or run")
        example = table.text("example", "").strip().splitlines()
        if example and not any(p.search(text) for p in self.patterns for text in example):
            raise table.error("example", "is matched by none of the patterns")


class Explanation(Struct, frozen=True):
    """A cause, the line that shows it, and what its patterns' groups matched."""

    cause: Cause
    line: Line
    values: Mapping[str, str]

    def filled(self, text: str) -> str:
        return _FIELD.sub(lambda field: self._value(field[1]), text)

    def pattern(self, text: str) -> re.Pattern[str]:
        return re.compile(_FIELD.sub(lambda field: re.escape(self._value(field[1])), text))

    def _value(self, name: str) -> str:
        return Line(self.values.get(name, ""), self.line.at).brief


class Causes:
    def __init__(self, ours: Iterable[Table], theirs: Iterable[Table]) -> None:
        """A user's causes are tried before ours, and replace those of the same name."""
        self._theirs = [cause for file in theirs for cause in _causes(file)]
        for cause in self._theirs:
            cause.validate()
        names = {cause.name for cause in self._theirs}
        built_in = (cause for file in ours for cause in _causes(file) if cause.name not in names)
        self.all = [*self._theirs, *sorted(built_in, key=lambda c: list(Turn).index(c.turn))]
        self._explained: dict[Stop, Explanation | None] = {}

    def explain(self, stop: Stop) -> Explanation | None:
        if stop not in self._explained:
            self._explained[stop] = next(self._explanations(stop), None)
        return self._explained[stop]

    def about(self, kind: Kind, name: str, line: Line) -> Explanation | None:
        """For a library or a symbol that a link lacks."""
        causes = (cause for cause in self.all if cause.kind is kind)
        return next(filter(None, (c.read(Line(name, line.at), (line,)) for c in causes)), None)

    def _explanations(self, stop: Stop) -> Iterator[Explanation]:
        around = (*stop.messages, *stop.near)
        first, *later = stop.messages
        lines = (first, *stop.near[:_NEAREST], *later)
        causes = [
            cause
            for cause in self.all
            if cause.kind not in (Kind.LIBRARY, Kind.SYMBOL)
            and cause.stage in (None, stop.step.stage)
        ]
        rounds = (
            ([cause for cause in causes if cause in self._theirs], around),
            ([cause for cause in causes if cause.turn is not Turn.LAST], lines),
            ([cause for cause in causes if cause.turn is Turn.LAST], stop.messages),
        )
        for tried, among in rounds:
            for line in among:
                is_error = stop.is_certain and line in stop.messages
                fitting = (cause for cause in tried if is_error or cause.turn is Turn.FIRST)
                yield from filter(None, (cause.read(line, around) for cause in fitting))


def _causes(file: Table) -> Iterator[Cause]:
    for table in file.allow("cause").tables("cause"):
        table.allow(*_KEYS.split(), *_PROVENANCE)
        _member(table, "seen", Seen)
        cures = {each: table.text(each, table.text("cure", "")) for each in ("conda", "spack")}
        lacks = _member(table, "lacks", Lack)
        if not (lacks or all(cures.values())):
            raise table.error("cure", "is missing; give it, or both conda and spack")
        yield Cause(
            table.text("name"),
            _member(table, "rule", Kind) or (Kind.REQUIREMENT if lacks else Kind.OTHER),
            _member(table, "tried", Turn) or Turn.FIRST,
            _member(table, "stage", Stage),
            lacks,
            table.text("means"),
            tuple(
                (Where(key), at.text(key)) for at in table.tables("at") for key in at.allow(*Where)
            ),
            cures,
            table,
        )


def _member(table: Table, key: str, kind: type[E]) -> E | None:
    if key not in table:
        return None
    if (value := table.text(key)) not in list(kind):
        hint = did_you_mean(value, list(kind)) or f"; use one of {', '.join(kind)}"
        raise table.error(key, f"has the unknown value {value}{hint}")
    return kind(value)


def _search(patterns: Sequence[re.Pattern[str]], lines: Iterable[Line]) -> re.Match[str] | None:
    return next(filter(None, (each.search(line.text) for line in lines for each in patterns)), None)
