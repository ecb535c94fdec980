"""Standard output and error. rich is slow to import, so it is used only where colour shows."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING, TextIO, TypeVar

from recipelint.model.findings import Failure
from recipelint.reports.lines import Line, patch_lines, plain

if TYPE_CHECKING:
    from rich.console import Console

T = TypeVar("T")

_PROGRESS_AFTER_SECONDS = 0.3
_REDRAW_SECONDS = 0.1
_NARROWEST, _WIDEST = 40, 140
_ASCII = str.maketrans({"└": "`", "─": "-", "…": "~"})


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.is_live = stream.isatty() and os.environ.get("TERM") != "dumb"
        is_forced = os.environ.get("FORCE_COLOR", "") not in ("", "0")
        self._has_colour = (self.is_live or is_forced) and not os.environ.get("NO_COLOR")

    @property
    def width(self) -> int | None:
        """Where to wrap prose; None in a pipe."""
        if not self.is_live:
            return None
        columns = os.get_terminal_size(self._stream.fileno()).columns or _WIDEST
        return max(_NARROWEST, min(columns, _WIDEST))

    def console(self) -> Console:
        from rich.console import Console

        return Console(file=self._stream, force_terminal=True, highlight=False, markup=False)

    def show(self, lines: Iterable[Line]) -> None:
        text = self._styled(lines) if self._has_colour else plain(lines)
        if os.environ.get("GITHUB_ACTIONS") == "true" and ("##[" in text or _has_command(text)):
            from recipelint.reports.github import inert

            text = inert(text)
        self.write(text)

    def _styled(self, lines: Iterable[Line]) -> str:
        console = self.console()
        with console.capture() as captured:
            print_lines(console, lines)
        return captured.get()

    def show_markdown(self, text: str) -> None:
        if self._has_colour:
            from rich.markdown import Markdown

            console = self.console()
            with console.capture() as captured:
                console.print(Markdown(text), width=self.width)
            text = captured.get()
        self.write(text)

    def write(self, text: str) -> None:
        encoding = self._stream.encoding or "utf-8"
        if not encoding.lower().startswith("utf"):
            text = text.translate(_ASCII)
        try:
            self._stream.write(text.encode(encoding, "backslashreplace").decode(encoding))
            self._stream.flush()
        except BrokenPipeError:
            # The reader, such as `head`, has seen enough. Python would try again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def write_bytes(self, data: bytes) -> None:
        """A file's own bytes for a pipe, and text that can do no harm for a screen or a CI log."""
        is_shown = self._stream.isatty() or os.environ.get("GITHUB_ACTIONS") == "true"
        if is_shown or not isinstance(self._stream, io.TextIOWrapper):
            self.show(patch_lines(data))
        else:
            with suppress(BrokenPipeError):
                self._stream.buffer.write(data)
                self._stream.flush()


def _has_command(text: str) -> bool:
    return any(line.lstrip().startswith("::") for line in text.split("\n"))


def print_lines(console: Console, lines: Iterable[Line]) -> None:
    from rich.segment import Segment, Segments
    from rich.style import Style

    segments = []
    for line in lines:
        segments += [Segment(span.text, Style.parse(span.style)) for span in line]
        segments.append(Segment.line())
    console.print(Segments(segments), crop=False)


def complain(failures: Sequence[Failure]) -> None:
    if failures:
        from recipelint.reports.text import failure_lines

        Terminal(sys.stderr).show(failure_lines(failures))


def progress_bar(results: Iterator[T], total: int, label: str) -> Iterator[T]:
    """Shown on a terminal, once the work has proved slow. It starts no thread, which would make
    a fork unsafe."""
    terminal = Terminal(sys.stderr)
    if not terminal.is_live:
        yield from results
        return
    due = time.monotonic() + _PROGRESS_AFTER_SECONDS
    with ExitStack() as stack:
        bar = None
        for done, result in enumerate(results, 1):
            if done < total and time.monotonic() >= due:
                if bar is None:
                    from rich.progress import MofNCompleteColumn, Progress

                    columns = *Progress.get_default_columns(), MofNCompleteColumn()
                    bar = Progress(
                        *columns, console=terminal.console(), auto_refresh=False, transient=True
                    )
                    bar.add_task(f"Reading {label}", total=total)
                    # In this order, so that the cursor comes back whenever Ctrl-C strikes.
                    stack.callback(bar.stop)
                    bar.start()
                bar.update(bar.task_ids[0], completed=done, refresh=True)
                due = time.monotonic() + _REDRAW_SECONDS
            yield result
