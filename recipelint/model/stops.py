"""Where a failed build stopped, as its log shows it."""

from __future__ import annotations

import re
from enum import StrEnum

from msgspec import Struct

from recipelint.model.places import Place

MAX_QUOTE = 300
MAX_BRIEF = 200
_FOLDERS = re.compile(r"""(?<![^\s'"`(\[=‘])(?:[^\s/\\'"`:]*[/\\]|[A-Za-z]:[/\\]){3,}+(?=[\w.])""")  # noqa: RUF001


class Line(Struct, frozen=True):
    """A line without its colours, timestamp and margin."""

    text: str
    at: Place

    @property
    def number(self) -> int:
        return self.at.line or 0

    @property
    def quoted(self) -> str:
        """As it is shown for evidence. A long line loses its folders before any of its words."""
        text = self.text.strip()
        text = text if len(text) <= MAX_QUOTE else _FOLDERS.sub(".../", text)
        return text if len(text) <= MAX_QUOTE else f"{text[:MAX_QUOTE]} ..."

    def is_said_by(self, program: str) -> bool:
        return bool(program) and self.text.startswith(f"{program}: ")

    @property
    def brief(self) -> str:
        """Without the build machine's folders, which differ from run to run."""
        text = " ".join(_FOLDERS.sub("", self.text).split())
        return text if len(text) <= MAX_BRIEF else f"{text[:MAX_BRIEF]} ..."


class Stage(StrEnum):
    #: Fetching, patching and solving; or not known, since the log does not say.
    OTHER = "other"
    BUILD = "build"
    #: The builder's own checks on what was installed.
    PACKAGING = "packaging"
    TEST = "test"


class Step(Struct, frozen=True):
    """What the builder was doing. A part that the log does not show is empty."""

    stage: Stage = Stage.OTHER
    #: Spack's phase.
    phase: str = ""
    #: The conda output.
    output: str = ""
    #: The command, as the shell or Spack echoed it.
    words: tuple[str, ...] = ()


class Stop(Struct, frozen=True):
    #: The first real error, and then the others. Never empty.
    messages: tuple[Line, ...]
    #: The other lines around them, nearest first.
    near: tuple[Line, ...] = ()
    step: Step = Step()
    #: The kind of program that gave up: `configure`, `cmake`, `meson`, `make`, `pip` and so on.
    tool: str = ""
    #: False if the log only ends on these lines, and nothing in them says that the build failed.
    is_certain: bool = True
    #: The line of the recipe that Spack itself shows, by its file's path there.
    shown: Place | None = None
    #: Whether it is not certain, but the last line is a program's complaint.
    is_suspect: bool = False

    @property
    def first(self) -> Line:
        return self.messages[0]

    @property
    def words(self) -> str:
        """The first error without what two logs of one build put before it."""
        return self.first.text.partition("error: ")[2] or self.first.text
