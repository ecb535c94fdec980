"""Reads one build's part of a log."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import structs

from recipelint.model.logs import LinkError, Log, Rejected, Subject
from recipelint.model.places import Gap
from recipelint.model.stops import Line, Stop
from recipelint.readers.logs.commands import Commands
from recipelint.readers.logs.configure import Configure
from recipelint.readers.logs.facts import MAX_ENTRIES, MAX_FAULTS, Kept, Verdicts
from recipelint.readers.logs.generators import Cache, Generators, Remarks
from recipelint.readers.logs.headings import inferred, system_in
from recipelint.readers.logs.lines import Lines, Phrase
from recipelint.readers.logs.links import Links
from recipelint.readers.logs.steps import Steps


def gone_on_from(line: Line) -> Gap:
    reason = "this step failed and the script went on; the log does not show how it ended"
    return Gap(f"{reason}: {line.brief}", line.at)


class Section:
    def __init__(self, path: str, lines: Lines, subject: Subject, earlier: Section | None) -> None:
        self.subject = subject
        self.gaps: list[Gap] = []
        self.variants: tuple[str, ...] = ()
        self.steps = Steps(lines)
        self._path = path
        self._rejected: Kept[Rejected] = Kept("rejected options", MAX_FAULTS, self.gaps)
        self._verdicts = Verdicts("test results", MAX_ENTRIES, self.gaps)
        self._links = Links(lines, self.gaps)
        read = earlier._configure.messages if earlier else 0
        self._configure: Configure = Configure(self._rejected, self._verdicts, self.gaps, read)
        self._generators = Generators(self._rejected, self._verdicts, self.gaps)
        self._cache = Cache(path, self.gaps)
        self._commands = Commands(self.gaps)
        self._parsers = (
            self._links,
            self._configure,
            self._generators,
            Remarks(self._verdicts, self.gaps),
            self._cache,
            self._commands,
            self.steps,
        )

    def phrases(self) -> list[Phrase]:
        return [phrase for parser in self._parsers for phrase in parser.phrases]

    def wants_next(self) -> bool:
        return any(parser.wants_next for parser in self._parsers)

    def feed(self, line: Line) -> None:
        for parser in self._parsers:
            parser.feed(line)

    def excused(self) -> int:
        """The last line of a failed link that had a fallback, if no program gave up after all."""
        self._links.close()
        is_open = not (self.steps.given_up or self.steps.failed)
        return max(self._links.fallbacks.values(), default=0) if is_open else 0

    def _faults(self, errors: Kept[LinkError], stop: Stop | None) -> tuple[LinkError, ...]:
        """Unless the build failed, a link that it went on from may have been only a first try."""
        steps, faults = self.steps, []
        for error in (each for each in errors.all() if each.line.number > steps.passed):
            went_on = error.line in self._links.fallbacks or error.line.number < steps.since
            if not went_on or (stop and stop.is_certain):
                faults.append(error)
            elif not self.gaps:
                self.gaps.append(gone_on_from(error.line))
        return tuple(faults)

    def log(self, stop: Stop | None, externals: Mapping[str, bool]) -> Log:
        """A link that failed in a step that the builder went on from was no fault."""
        links, passed = self._links, self.steps.passed
        links.close()
        missing, undefined = self._faults(links.missing, stop), self._faults(links.undefined, stop)
        subject = self.subject
        if stop:
            lines = (*stop.messages, *stop.near)
            subject = subject if subject.names else inferred(lines)
            subject = structs.replace(subject, system=system_in(lines))
        return Log(
            self._path,
            self._commands.calls.all(),
            missing + links.probes.all(),
            undefined,
            self._rejected.all(),
            tuple(e for e in self._generators.not_found.all() if e.line.number > passed),
            self._verdicts.all(),
            {str(name): entry for name, entry in self._cache.entries.items.items()},
            self.variants,
            tuple(self.gaps),
            subject,
            stop,
            externals,
        )
