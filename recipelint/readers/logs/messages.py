"""Picks the errors out of the lines on which a build ended."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import structs

from recipelint.model.places import Place
from recipelint.model.stops import Line, Stop
from recipelint.readers.logs.commands import words_of
from recipelint.readers.logs.facts import TRIAL
from recipelint.readers.logs.lines import Mark
from recipelint.readers.logs.steps import CONFIGURING, FAILED, Steps

#: How many lines are read above and below a mark.
ABOVE, BELOW = 3_000, 400
MAX_MESSAGES = 12
MAX_NEAR = 60
MAX_TEXT = 1_500
#: A complaint that is no error in so many words counts if it is this close to the stop.
_CLOSE = 8
#: With nothing to say that the build failed, an error counts if it is this close to the end.
_LAST_LINES = 40
#: A conda builder has had its say this many lines after its first word of the failure.
_AFTERMATH = 80

_ERROR = re.compile(
    r"(?i:(?<![\w.=/-])(?:fatal |catastrophic )?error"
    r"(?: ?#?[A-Z]*\d+[\w-]*|\[\w+\]| \([^)]*\))? ?:)"
    r"|(?<![\w/-])[\w.]*[a-z](?:Error|Exception|NotFound|Unavailable)(?::|$)"
    r"|^CMake Error|^ERROR\b|^Error\b|\b(?:nvcc|ptxas|nvlink) (?:fatal|error)|-[SF]-\d{4}-"
    r"|\b(?:ld|bfd|gold|mold)(?:\.exe)?: (?!.*(?:in function|[Ww]arning|WARNING))"
    r"|undefined reference to|multiple definition of|referenced from:|^duplicate symbol "
    r"|relocation truncated|\*\*\* .*Stop\.|\.go:\d+:\d+: |^go: (?!downloading|finding)|panicked at"
    r"|Hunk #\d+ FAILED|hunks? (?:FAILED|ignored)|^Can't locate |^FAILED \S+(?:::|\.py)"
    r"|: [Cc]ommand not found$|is not recognized as an internal or external command"
    r"|: bad interpreter: "
    r"|(?:line \d+|\S*make(?:\[\d+\])?|^\S*/bin/\S+): .*No such file or directory$"
    r"|^\S*/bin/\S+: No such file|log length has exceeded"
    r"|^The following tests FAILED|^Errors while running CTest"
    r"|^\d+/\d+ .* (?:FAIL|TIMEOUT|ERROR|UNEXPECTEDPASS) +[\d.]+s\b"
)
_COMPLAINT = re.compile(
    r"not found|No such file|Permission denied|Killed|Segmentation fault|Illegal instruction"
    r"|[Cc]annot |[Cc]an't |[Cc]ould not |[Uu]nable to |Bad CPU type|Exec format error"
    r"|[Ff]ailed|fatal|out of memory|exhausted|No space left|is missing|not recognized"
)
#: Lines that only pass a failure on. A group's name is the kind of program.
_RELAYED = re.compile(
    r"(?P<make>\S*make(?:\.exe)?(?:\[\d+\])?: \*\*\* (?!No rule|No targets|.*(?:Killed|fault))"
    r"|\S*make: Target .* not remade because of errors"
    r"|\S+:\d+: recipe for target|FAILED: |ninja: build stopped|NMAKE : fatal error U1077)"
    r"|(?P<pip>error: (?:subprocess-exited|metadata-generation|legacy-install|failed-wheel)"
    r"|ERROR: (?:Failed (?:building|to build)|Command errored out"
    r"|Could not build wheels|Exception:)"
    r"|ERROR Backend subprocess|\W*(?:Building|Preparing|Getting) .* did not run succ"
    r"|error: [Cc]ommand .* failed with exit (?:code|status)|\*\*\* CMake \w+ failed"
    r"|(?:\S+\.)?(?:InstallationSubprocessError|CompileError))|(?:\S+\.)?CalledProcessError"
    r"|(?P<cargo>error: (?:could not compile|failed to (?:compile|run custom build)|aborting due"
    r"|linking with)|\U0001f4a5)"
    r"|(?P<R>ERROR: (?:compilation|configuration|lazy loading|loading) failed for package)"
    r"|(?P<cmake>-- (?:Configuring incomplete|Generate step failed))"
    r"|(?P<configure>configure(?::\d+)?: error: (?:in [`']|\S+ failed for ))"
    r"|(?P<link>.*(?:ld returned \d+ exit status|linker command failed|LNK1120"
    r"|ld: symbol\(s\) not found|ld: final link failed: [Bb]ad value))"
    r"|==> (?:\[[\d:.-]+\] )?Error: (?:ProcessError|\S+-[a-z2-7]{32}: |Installation req"
    r"|Terminating after|Failed to install)|\W*error (?:Script |$| )|Error: +\u00d7 Script failed"
    r"|\S+ exited with code '|(?:Error: )?Process completed with|ERROR: Job failed|Error was:"
    r"|ERROR: Failed to get package records|\S*BuildScriptException"
    r"|Command '\[.* returned non-zero|.*error MSB(?:3073|8066|6006)"
)
_WARNING = re.compile(
    r"(?i)(?:^|[\s:(])(?:warning|note|remark)(?: #?\w+)?(?: ?:| \()|^W\w+:conda|^⚠"
)
_QUOTED_SOURCE = re.compile(r"\d* *\|(?: |$)|[\^~ ]+$")
_NOISE = re.compile(
    r"\S*make(?:\[\d+\])?: (?:Leaving|Entering)|Traceback \(|The above exception|During handling"
    r"|compilation terminated|\d+ (?:errors?|warnings?).* (?:generated|found in build log)"
    r"|See build log|\S+/spack-build[\w.-]*$|\.\.\.$|\[end of output|note: This |hint: |\+ |'\S+'"
    r"|[╭╰]|export \w+=|configure: exit|```"
)
#: Shows that the build went on after an error, which was then the answer to a question.
_WENT_ON = re.compile(
    r"(?:configure:\d+: )?checking .*|config\.status: |configure: exit 0|-- Configuring done"
    r"|running (?:build|install|bdist)|building '\S+' extension|Found ninja|Build targets in"
    r"|Successfully (?:built|installed)|Finished `?(?:release|dev)|.* Error \d+ \(ignored\)"
)
_MAY_HAVE_GONE_ON = re.compile(
    r"configure:\d+: result: "
    r"|-- (?!Configuring incomplete)|\[ *\d+%\] Built target|(?:copying|creating|Installing) "
    r"|libtool: (?:install|finish)|\S*install -|.*\b(?:[Tt]ests? passed|passed in |PASS)"
    r"|\S*(?:cc|\+\+|clang|fortran) .*-[co] |\* DONE|(?:Checking|Has header|Compiler for) "
)
_OF_A_BUILD = re.compile(
    r"-- |\[ *\d+(?:%|/\d+)\] |\S*make(?:\[\d+\])?: |checking |configure:|libtool: |==> |\++ "
    r"|\S*(?:cc|\+\+|clang|fortran|cl\.exe)\S* .*[-/][co]\b|(?:CC|CXX|FC|CCLD|Compiling|running) "
    r"|(?:Building|Processing|Successfully|Installing|The Meson|\* installing) |\w+:[A-Z]+="
)
_MIDWAY = re.compile(
    r"checking |-- (?:Looking for|Performing Test|Detecting|Check for) "
    r"|\[(?: *\d\d?%|(\d+)/(?!\1\])\d+)\] (?:Building|Compiling) "
)
_BATCH_ECHO = re.compile(r"(?:\([^)]*\) )?(?:%\w+%|[A-Za-z]:\\)[^>\s]*> ?(?=\S)")
_NO_BATCH_STEP = re.compile(r"(?i)(?:if|exit|echo|set|rem|goto|cd|popd|pushd|type)\b")
_RECIPE_LINE = re.compile(r"(\S+/package\.py):(\d+), in \w+:$")
_COMMAND_FOLLOWS = "Command exited with status"
#: Messages that go on in the lines below, up to one that is not indented.
_PARAGRAPH = re.compile(
    r"CMake Error|Error: +\u00d7 |==> .*Error: |.*Package requirements \("
    r"|The following tests FAILED"
)
#: A program's own message, or the shell's word on how one ended.
_OF_A_PROGRAM = re.compile(r"[\w./+-]+: ")


def read_stop(steps: Steps, end: Mark, excused: int = 0) -> Stop | None:
    """`end` is where the build's part of the log ends. None if nothing shows a failure.

    The lines up to `excused` are of a command that had a fallback.
    """
    marks = [mark for mark in (steps.given_up, steps.failed) if mark] or [end]
    by_number = {line.number: line for mark in marks for line in mark.lines(ABOVE, BELOW)}
    last = end.line.number
    if steps.failed and not steps.failed.line.text.startswith("==> "):
        last = min(last, steps.failed.line.number + _AFTERMATH)
    numbers = sorted(n for n in by_number if max(steps.since, excused) < n < last)
    lines = _paragraphs([by_number[number] for number in numbers])
    told = marks[0].line if marks[0] is not end else _telling(lines)
    relays = (_RELAYED.match(line.text) for line in lines)
    tool = steps.tool or next(
        (found.lastgroup for found in relays if found and found.lastgroup), ""
    )
    messages = _messages(lines, told, steps.tool) if told else _last_errors(lines)
    if not (told or messages):
        messages = _of_the_last_command(lines, steps.step.words)
    is_certain = bool(told or messages)
    if not (messages := messages or _last_words(lines, told)):
        return None
    step = structs.replace(steps.step, words=steps.step.words or _command_in(lines, messages[0]))
    near = _near(lines, messages, told)
    return Stop(tuple(messages[:MAX_MESSAGES]), near, step, tool, is_certain, _shown(lines))


def is_of_a_build(end: Mark) -> bool:
    return any(_OF_A_BUILD.match(line.text[:MAX_TEXT].strip()) for line in end.lines(ABOVE, 0))


def ends_midway(end: Mark) -> bool:
    """Whether its last line is one that no tool ends on."""
    last = [line.text.strip() for line in end.lines(ABOVE, 0) if line.text.strip()][-1:]
    return any(map(_MIDWAY.match, last))


def ends_complaining(stop: Stop) -> bool:
    """Whether the last words may be those of a command that failed."""
    return bool(_OF_A_PROGRAM.match(stop.first.text)) and _is_complaint(stop.first)


def _of_the_last_command(lines: Sequence[Line], words: Sequence[str]) -> list[Line]:
    """A trace would show what the script ran next, so its last command gives its status."""
    if not (lines and words and _is_complaint(last := lines[-1])):
        return []
    names = (words[0], words[0].rpartition("/")[2])
    return [last] if any(map(last.is_said_by, names)) else []


def _telling(lines: Sequence[Line]) -> Line | None:
    """The first line to say that something failed, of those that the build did not go on from."""
    last = _since_going_on(lines, lines[-1].number + 1) if lines else []
    return next((n for n in last if _RELAYED.match(n.text) or FAILED.match(n.text)), None)


def _paragraphs(lines: Sequence[Line]) -> list[Line]:
    """Without blank lines and a traceback's frames, and with each message on one line."""
    joined: list[Line] = []
    is_open, in_frame, depth = False, False, 0
    for line in lines:
        raw = line.text[:MAX_TEXT]
        if not (text := raw.strip()):
            continue
        indent = len(raw) - len(raw.lstrip())
        if text.startswith('File "'):
            in_frame, depth, is_open = True, indent, False
        elif in_frame and indent > depth:
            continue
        elif is_open and _goes_on(joined[-1].text, text, indent - depth):
            joined[-1] = Line(f"{joined[-1].text} {text}"[:MAX_TEXT], joined[-1].at)
        else:
            joined.append(Line(text, line.at))
            is_open, in_frame, depth = bool(_PARAGRAPH.match(text)), False, indent
            is_open = (is_open and _COMMAND_FOLLOWS not in text) or text.endswith(": error:")
    return joined


def _goes_on(message: str, text: str, indent: int) -> bool:
    if message.endswith((": error:", "were not met:")):
        return True
    if message.startswith("Error: "):
        return not text.startswith(("╰", "Error: ", "+ ")) and not FAILED.match(text)
    return indent > 0 and not _PARAGRAPH.match(text)


def _is_error(line: Line) -> bool:
    text = line.text
    found = _ERROR.search(text)
    if not found or text.startswith(("-- ", "checking ")) or _QUOTED_SOURCE.match(text):
        return False
    return not (_WARNING.search(text[: found.end()]) or _RELAYED.match(text))


def _after(lines: Sequence[Line], line: Line) -> Iterator[Line]:
    return (each for each in lines if each.number > line.number)


def _since_going_on(lines: Sequence[Line], until: int) -> list[Line]:
    start = max((n.number for n in lines if n.number < until and _WENT_ON.match(n.text)), default=0)
    return [line for line in lines if line.number > start]


def _messages(lines: Sequence[Line], told: Line, tool: str) -> list[Line]:
    if tool in CONFIGURING:
        return _of_configuring(lines, told)
    errors = [
        line
        for line in _since_going_on(lines, told.number)
        if _is_error(line) and not TRIAL.search(line.text)
    ]
    above = [line for line in lines if line.number < told.number and not _NOISE.match(line.text)]
    close = [line for line in above[-_CLOSE:] if _is_complaint(line) and line not in errors]
    # An error below the stop is the builder's last word, or that of another job of make's.
    if close and not (errors and errors[0].number < told.number) and not _is_verdict(errors, told):
        return [close[-1], *close[:-1], *errors]
    return errors + close


def _is_verdict(errors: Sequence[Line], told: Line) -> bool:
    """Whether the errors are the builder's or ninja's, which come after the word that it failed."""
    return bool(errors) and (
        errors[0].number == told.number or told.text.startswith(("FAILED: ", "==> "))
    )


def _is_complaint(line: Line) -> bool:
    text = line.text
    is_other = _RELAYED.match(text) or _WARNING.search(text) or text.startswith(("-- ", "check"))
    return bool(_COMPLAINT.search(text)) and not is_other and not _QUOTED_SOURCE.match(text)


def _of_configuring(lines: Sequence[Line], told: Line) -> list[Line]:
    """The program's own words come first, and then the errors of the test that it ran last."""
    own = [line for line in lines if line.number >= told.number and _is_error(line)]
    own = [line for line in own if line.text.startswith(told.text.lstrip()[:9])] or [told]
    tried = _since_going_on(lines, own[-1].number)
    above = [line for line in tried if line.number < own[-1].number and line not in own]
    if not told.text.lstrip().startswith("configure"):
        above = above[-_CLOSE:]
    return own + [line for line in above if _is_error(line)]


def _last_errors(lines: Sequence[Line]) -> list[Line]:
    """Those that an excerpt ends on."""
    last = _unfinished(lines)
    # A trial's errors stand right below its command.
    pairs = list(pairwise((*lines[:1], *lines)))[len(lines) - len(last) :]
    errors = [n for above, n in pairs if _is_error(n) and not TRIAL.search(above.text + n.text)]
    return errors if errors and errors[-1] in last[-_LAST_LINES:] else []


def _unfinished(lines: Sequence[Line]) -> Sequence[Line]:
    for index in range(len(lines), 0, -1):
        text = lines[index - 1].text
        if _WENT_ON.match(text) or (_MAY_HAVE_GONE_ON.match(text) and not _ERROR.search(text)):
            return lines[index:]
    return lines


def _last_words(lines: Sequence[Line], told: Line | None) -> list[Line]:
    """With no error to go by, what was said last is the likeliest to be the reason."""
    if told is None:
        return list(_unfinished(lines)[-1:])
    until = told.number
    if told.text.startswith(("FAILED: ", "==> ")):
        # These stand above what the program printed.
        below = (line.number for line in _after(lines, told) if _ends_output(line))
        until = next(below, until + BELOW)
    said = [
        line
        for line in lines
        if line.number < until and not (_NOISE.match(line.text) or _RELAYED.match(line.text))
    ]
    return said[-1:] or [Line(told.text[:MAX_TEXT].strip(), told.at)]


def _ends_output(line: Line) -> bool:
    return bool(_RELAYED.match(line.text) or re.match(r"\[\d+/\d+\] |See build log", line.text))


def _near(lines: Sequence[Line], messages: Sequence[Line], told: Line | None) -> tuple[Line, ...]:
    index = {line.number: position for position, line in enumerate(lines)}
    centres = [index[n.number] for n in (messages[0], told) if n and n.number in index]
    if told is None:
        lines = _unfinished(lines)
    distances = (
        (min((abs(index[line.number] - centre) for centre in centres), default=0), line)
        for line in lines
        if line not in messages[:MAX_MESSAGES] and not _QUOTED_SOURCE.match(line.text)
    )
    return tuple(line for _, line in sorted(distances, key=lambda pair: pair[0])[:MAX_NEAR])


def _command_in(lines: Sequence[Line], first: Line) -> tuple[str, ...]:
    """The command that Spack says has failed, or the last one that cmd.exe echoed."""
    words: list[str] = []
    for line, below in zip(lines, (*lines[1:], first), strict=False):
        if _COMMAND_FOLLOWS in line.text and below.text.startswith("'"):
            return tuple(words_of(below.text))
        echo = _BATCH_ECHO.match(line.text) if line.number < first.number else None
        if echo and not _NO_BATCH_STEP.match(line.text, echo.end()):
            words = line.text[echo.end() :].replace('"', "").split()
    return tuple(words)


def _shown(lines: Sequence[Line]) -> Place | None:
    """Spack prints the recipe around the line that failed, under a heading with its number."""
    found = next(filter(None, (_RECIPE_LINE.match(line.text) for line in lines)), None)
    return Place(found[1], int(found[2][:9])) if found else None
