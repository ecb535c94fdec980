"""What configure printed, on the terminal or in `config.log`."""

from __future__ import annotations

import re

from recipelint.model.logs import Rejected
from recipelint.model.meanings import Tool, meaning_of
from recipelint.model.places import Gap
from recipelint.model.stops import Line
from recipelint.readers.logs.facts import MAX_MESSAGE, Kept, Verdicts
from recipelint.readers.logs.lines import quoted
from recipelint.readers.logs.remarks import NAME, given_up, path_in, state_of, summarised

MAX_MESSAGES = 200_000
#: A summary of features stands within this many lines of configure's last message.
_SUMMARY_LINES = 150

_MESSAGE = re.compile(r"configure(?::\d+)?: (.*)")
_UNKNOWN = re.compile(r"(WARNING|error): unrecognized options?: (.*)")
_DECISION = re.compile(
    rf"(?:if|whether) (?:we |to )?(?:have|build|enable|use) {NAME}"
    rf"|(?:if|whether) {NAME} (?:is|should be|will be) (?:enabled|available|built|usable)"
    rf"|for {NAME} support"
)
_TEST = re.compile(
    r"for (?:\w+ in -l|library containing )?([\w+-]+)(?:/\S*|\.h\w*| library| [>=]+ \S+)?"
)


class Configure:
    def __init__(
        self, rejected: Kept[Rejected], verdicts: Verdicts, gaps: list[Gap], messages: int
    ) -> None:
        """`messages` counts those that the earlier sections of the log had."""
        self.phrases: tuple[bytes, ...] = (b"checking ", b"configure:", b"config.status:")
        self._gaps = gaps
        self.messages = messages
        self._rejected = rejected
        self._verdicts = verdicts
        self._question = ""
        self._left = 0

    @property
    def wants_next(self) -> bool:
        return self._left > 0

    def feed(self, line: Line) -> None:
        if not self.phrases:
            return
        text = line.text[:MAX_MESSAGE].strip()
        if text.startswith("checking "):
            question, dots, answer = text[9:].partition("... ")
            if dots:
                self._answer(question, answer, line)
        elif text.startswith("configure:") and (message := _MESSAGE.match(text)):
            self._message(message[1], line)
        elif not text.startswith("config.status:"):
            if self._left:
                self._left = 0 if text.startswith(("make", "+ make")) else self._left - 1
                self._summary(text, line)
            return
        self._left = _SUMMARY_LINES
        self.messages += 1
        if self.messages > MAX_MESSAGES:
            self.phrases, self._left = (), 0
            reason = f"more lines from configure than the limit of {MAX_MESSAGES:,}"
            self._gaps.append(Gap(f"{reason}; the rest of them were not read", line.at))

    def _message(self, text: str, line: Line) -> None:
        if text.startswith("checking "):
            self._question = text[9:]
        elif text.startswith("result: "):
            question, self._question = self._question, ""
            if question:
                answer = text[8:]
                self._answer(question, answer, Line(f"checking {question}... {answer}", line.at))
        elif found := _UNKNOWN.match(text):
            for option in re.findall(r"-[\w.+-]+(?:=[^\s,]*)?", found[2]):
                key = meaning_of(option, Tool.CONFIGURE).key
                fact = Rejected(Tool.CONFIGURE, key, quoted(line), found[1] == "error")
                self._rejected.add(key, fact, line.at)
        else:
            self._summary(text, line)
            for name in given_up(text, is_fatal=text.startswith("error:")):
                self._verdicts.note(name, False, True, line)

    def _answer(self, question: str, answer: str, line: Line) -> None:
        on = state_of(answer)
        if on is None or len(question) > 200:
            return
        if found := _DECISION.fullmatch(question):
            self._verdicts.note(found[found.lastindex or 0], on, True, line)
        elif found := _TEST.fullmatch(question):
            self._verdicts.note(found[1], on, False, line, path_in(answer))
        if on and question.startswith("for "):
            self._verdicts.note_success(question[4:].replace(" -l", " "), line)

    def _summary(self, text: str, line: Line) -> None:
        for name, on in summarised(text):
            self._verdicts.note(name, on, True, line)
