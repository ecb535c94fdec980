"""Splits a log into its builds, and says how each one ended."""

from __future__ import annotations

from msgspec import structs

from recipelint.model.logs import Log, Subject
from recipelint.model.places import Gap, Place
from recipelint.model.stops import Line, Stop
from recipelint.readers.logs.headings import Names, is_finished, started
from recipelint.readers.logs.lines import Lines, Mark
from recipelint.readers.logs.messages import ends_complaining, ends_midway, is_of_a_build, read_stop
from recipelint.readers.logs.section import Section, gone_on_from

MAX_SECTIONS = 5_000
MAX_STOPS = 50
#: Of test results and cache entries, over all sections.
MAX_TOTAL_ENTRIES = 200_000


class Splitter:
    def __init__(self, path: str, lines: Lines, succeeded: bool) -> None:
        self._path = path
        self._lines = lines
        self._succeeded = succeeded
        self._names = Names()
        self._section = Section(path, lines, Subject(), None)
        self._logs: list[Log] = []
        self._stops = self._entries = self._closed = 0
        #: Whether the builder announced this section, and so would also say how it ended.
        self._is_announced = False

    def read(self) -> list[Log]:
        """At least one. The first has the gaps of the file as a whole."""
        lines = self._lines
        for line in lines.scan(
            lambda: [*Names.phrases, *self._section.phrases()], lambda: self._section.wants_next()
        ):
            self._feed(line)
            if self._closed >= MAX_SECTIONS or self._entries > MAX_TOTAL_ENTRIES:
                limits = f"{MAX_SECTIONS:,} builds or {MAX_TOTAL_ENTRIES:,} test results"
                reason = f"more than the limit of {limits}; split the log to have the rest read"
                lines.gaps.append(Gap(reason, line.at))
                break
        else:
            self._close(end := lines.mark(), is_last=True)
            is_telling = self._closed > 1 or any(map(_tells_something, self._logs))
            if not (is_telling or lines.gaps or is_of_a_build(end)):
                reason = (
                    "nothing in this log was recognised; give the output of conda-build, "
                    "rattler-build, Spack or a build tool, in English"
                )
                lines.gaps.append(Gap(reason, Place(self._path)))
        first, *others = self._logs or [Log(self._path, variants=tuple(self._names.variants))]
        return [structs.replace(first, gaps=(*lines.gaps, *first.gaps)), *others]

    def _feed(self, line: Line) -> None:
        self._names.feed(line)
        section = self._section
        if subject := started(line, section.subject):
            self._next(subject, line)
            self._is_announced = "Executing phase" not in line.text
            self._section.variants = tuple(self._names.variants)[-1:]
        elif is_finished(line) and not section.steps.failed:
            section.steps.passed = line.number
            self._next(Subject(), line, finished=True)
            self._is_announced = False
            return
        self._section.feed(line)

    def _next(self, subject: Subject, line: Line, finished: bool = False) -> None:
        self._close(self._lines.mark(line), finished=finished)
        self._section = Section(self._path, self._lines, subject, self._section)
        self._section.steps.since = line.number

    def _close(self, end: Mark, finished: bool = False, is_last: bool = False) -> None:
        section = self._section
        if self._succeeded:
            section.steps.passed = end.line.number
        stop = None if finished or self._succeeded else self._stop(end, is_last)
        if not section.subject.names:
            section.variants = tuple(self._names.variants)
        log = section.log(stop, self._names.externals)
        self._closed += 1
        self._entries += len(log.verdicts) + len(log.cache)
        if log != Log(self._path, variants=log.variants, externals=log.externals):
            self._logs.append(log)

    def _stop(self, end: Mark, is_last: bool) -> Stop | None:
        section, steps = self._section, self._section.steps
        is_between = not section.subject.names and (self._closed > 0 or not is_last)
        if is_between and (self._stops or not (steps.failed or steps.given_up)):
            # Between builds there is only a builder's summary of the failures that it has shown.
            return None
        if self._stops >= MAX_STOPS:
            if steps.failed or steps.given_up:
                reason = f"more failed builds than the limit of {MAX_STOPS}; this one was not read"
                section.gaps.append(Gap(reason, end.line.at))
            return None
        is_read = is_last or steps.failed or steps.given_up
        stop = read_stop(steps, end, section.excused()) if is_read else None
        if stop and stop.is_certain:
            stop = read_stop(steps, end) if steps.take_back() else stop
            self._stops += 1
        elif steps.passed_over:
            section.gaps.append(gone_on_from(steps.passed_over))
        elif is_last and not steps.has_passed and (self._is_announced or ends_midway(end)):
            reason = "the log ends before the build does; give the whole log"
            section.gaps.append(Gap(reason, Place(self._path, end.line.number - 1)))
        elif stop and not steps.has_passed:
            stop = structs.replace(stop, is_suspect=ends_complaining(stop))
        return stop


def _tells_something(log: Log) -> bool:
    """Any text has last words, which are kept in case a known cause is among them."""
    bare = Log(log.path, variants=log.variants, externals=log.externals)
    return log.has_failed or structs.replace(log, stop=None) != bare
