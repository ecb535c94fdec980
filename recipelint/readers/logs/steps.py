"""Follows a build from step to step, and marks where it gave up.

Only a few phrases are looked for on the way. The lines around a mark are read at the end, and
only if the build did not go on, so neither the size of a log nor the number of causes adds to that.
"""

from __future__ import annotations

import re

from msgspec import structs

from recipelint.model.stops import Line, Stage, Step
from recipelint.readers.logs.commands import words_of
from recipelint.readers.logs.facts import MAX_MESSAGE
from recipelint.readers.logs.headings import package_names
from recipelint.readers.logs.lines import Lines, Mark, Phrase

MAX_STEP_WORDS = 50
CONFIGURING = ("configure", "cmake", "meson")

#: Each group is named for the kind of program that gives up with such a line.
_GIVING_UP = re.compile(
    r"(?P<make>\S*?g?make(?:\.exe)?(?:\[\d+\])?: \*\*\* (?!Waiting|Deleting|\[.*\(ignored\))"
    r"|\S+:\d+: \*\*\* .*Stop\.|FAILED: (?:\[code=\d+\] )?[^\s\[])"
    r"|(?P<configure>configure(?::\d+)?: error:(?! in [`']))"
    r"|(?P<cmake>CMake Error)"
    r"|(?P<meson>\S*meson\.build:[\d:]+ ERROR)"
)
#: Once the outermost make has given up, only another command can print these.
_WORKING = re.compile(
    r"\S*(?:cc|\+\+|clang|fortran)(?:-[\d.]+)? (?!.*(?:error|warning):)|\[ *\d+(?:%|/\d+)\] "
    r"|(?:CC|CXX|FC|CCLD) |Making \w+ in |\S*make(?:\[1\])?: Entering|-- Install|\S*install -"
)
_OUTERMOST = re.compile(r"g?make: \*\*\* ")
_WATCHED_LINES = 20
_CONFIGURED = ("checking ", "config.status: ", "configure: exit 0", "-- Configuring done")
#: The builder or the CI service says that the job failed.
FAILED = re.compile(
    r"==> (?:\[[\d:.-]+\] )?Error: |.*(?:conda_build|conda_test_runner|bld|run_test)\.(?:sh|bat)"
    r".{0,9} returned non-zero exit status|\W*error Script failed with status|Error: +\u00d7 "
    r"|(?:\S+: )?TESTS FAILED: |(?:WARNING:\S*\s*)?Tests failed for |conda_build\.exceptions\."
    r"|(?:Error: )?Process completed with exit code [1-9]|\S+ exited with code '[1-9]"
    r"|ERROR: Job failed"
)
_COMMAND = re.compile(r"\++ (?=\S)|==> (?:\[[\d:.-]+\] )?(?=')")
_PHASE = re.compile(r"==> .{0,200}?Executing phase ?: '(\w+)'")
_STAGES = (
    (Stage.BUILD, re.compile(r"source tree in: |\W*Running build script")),
    (Stage.PACKAGING, re.compile(r"Resource usage statistics from b|\W*Packaging new files")),
    (Stage.TEST, re.compile(r"TEST START: (.*)|\W*Running \w+ test for recipe: (.*)")),
)
_OUTPUT = re.compile(r"Packaging ([a-z0-9_][\w.+-]*)$")
_PASSED = re.compile(r"TEST END: |Archive written to |\W*all tests passed")
#: After a failure, a script runs these to go on regardless, and those to show what went wrong.
_EXCUSING = frozenset({"true", ":"})
_REPORTING = frozenset("cat tail head grep find ls [ [[ test set cd popd pushd for".split())  # noqa: SIM905
_NO_STEP = frozenset({"echo", "printf", "exit", "false", "return"})


class Steps:
    phrases: tuple[Phrase, ...] = (
        re.compile(rb"\+(?: (?<![^\s+]\+ )(?<![^\s+]\+\+ )|\] )"),
        re.compile(rb"==> "),
        re.compile(rb"\*\*\* "),
        re.compile(rb"\xc3\x97 "),
        re.compile(rb"E(?:RROR: |D: (?<=FAILED: )|ST (?<=TEST )[SE])"),
        re.compile(rb"R(?:unning (?:build script|\w+ test for)|esource usage statistics from b)"),
        b"CMake Error",
        b"-- Configuring done",
        b"returned non-zero exit status",
        b"Process completed with exit code",
        b" exited with code '",
        b"source tree in: ",
        b"Archive written to ",
        b"Packaging ",
    )

    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self.step = Step()
        #: The number of the line on which the step began.
        self.since = 0
        #: The first line of this step on which a program gave up, and the kind of that program.
        self.given_up: Mark | None = None
        self.tool = ""
        #: Where the builder said that the build had failed.
        self.failed: Mark | None = None
        #: A failure that the script went on from, without a sign that it meant to.
        self.passed_over: Line | None = None
        #: The line up to which the builder has said that all went well.
        self.passed = 0
        #: Whether its last word was that a package had been made, or had passed its tests.
        self.has_passed = False
        self._watched = 0
        #: Where make gave up before other work followed, and where that step began.
        self._set_aside: tuple[Mark, int] | None = None

    @property
    def wants_next(self) -> bool:
        return self._watched > 0

    def take_back(self) -> bool:
        """In a build that did fail, the work after make's failure may be output that came late."""
        if self.given_up or not self._set_aside:
            return False
        (self.given_up, self.since), self.tool = self._set_aside, "make"
        return True

    def feed(self, line: Line) -> None:
        text = line.text[:MAX_MESSAGE]
        if self._watched:
            self._watch(text.strip(), line)
        # Spack alone goes on to quote the log after it has said that the build failed.
        if self.failed and (self.given_up or not self.failed.line.text.startswith("==> ")):
            return
        if found := _GIVING_UP.match(text.lstrip()):
            if not self.given_up:
                self.given_up, self.tool = self._lines.mark(line), found.lastgroup or ""
                self._watched = _WATCHED_LINES if _OUTERMOST.match(text) else 0
        elif self.failed:
            return
        elif command := _COMMAND.match(text):
            self._command(words_of(text[command.end() :]), line)
        elif text.lstrip().startswith(_CONFIGURED):
            self._configured()
        elif FAILED.match(text[:1000]):
            self.failed = self._lines.mark(line)
        elif found := _PHASE.match(text):
            self._begin(Step(Stage.BUILD, found[1]), line, passed=True)
        elif found := _OUTPUT.match(text):
            output = (package_names(found[1]) if self.step.output else []) or [found[1]]
            self._begin(Step(Stage.PACKAGING, output=output[0]), line, passed=True)
        elif _PASSED.match(text):
            self._begin(Step(), line, passed=True)
            self.has_passed = True
        else:
            for stage, pattern in _STAGES:
                if found := pattern.match(text):
                    named = package_names(found[found.lastindex]) if found.lastindex else []
                    self._begin(Step(stage, output="".join(named[-1:])), line, passed=True)

    def _watch(self, text: str, line: Line) -> None:
        """Without a trace, further work is the only sign of `make clean || true`."""
        self._watched -= 1
        if not self.given_up or self.failed or _OUTERMOST.match(text):
            self._watched = 0
        elif _WORKING.match(text):
            self.passed_over = self.passed_over or self.given_up.line
            aside = self.given_up, self.since
            self._begin(self.step, line)
            self._set_aside = aside

    def _command(self, words: list[str], line: Line) -> None:
        if not words or words[0] in _NO_STEP or (len(words) == 1 and "=" in words[0]):
            return
        if self.given_up and words[0] in _REPORTING:
            return
        if self.given_up and words[0] not in _EXCUSING:
            self.passed_over = self.passed_over or self.given_up.line
        self._begin(structs.replace(self.step, words=tuple(words[:MAX_STEP_WORDS])), line)

    def _configured(self) -> None:
        """A nested configure, or a generator that was only tried, may fail without harm."""
        # Under make -j, one project may go on configuring while another's make gives up.
        if self.given_up and (self.tool in CONFIGURING or self.given_up.line.text[:5] == "make:"):
            self.given_up, self.tool = None, ""

    def _begin(self, step: Step, line: Line, passed: bool = False) -> None:
        self.step, self.since, self.given_up, self.tool = step, line.number, None, ""
        self._watched, self._set_aside = 0, None
        if passed:
            self.passed, self.passed_over, self.has_passed = line.number, None, False
