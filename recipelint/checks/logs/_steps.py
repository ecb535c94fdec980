"""Finds the recipe's line that ran the step in which a build stopped."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from recipelint.checks.logs._blame import Search, Suspect, configuring, written
from recipelint.knowledge import Knowledge
from recipelint.model.builds import Build
from recipelint.model.commands import written_at
from recipelint.model.logs import LoggedBuild
from recipelint.model.places import Place
from recipelint.model.shell import Command
from recipelint.model.stops import Stage, Stop
from recipelint.model.text import is_literal, show

#: A program stands among this many of a command's first words, after its launchers.
_LEADING_WORDS = 6


def running(logged: LoggedBuild, stop: Stop, knowledge: Knowledge) -> list[Search]:
    """The most exact search first. The last one always finds a line."""
    if stop.step.stage is Stage.TEST:
        return [_test_command(logged, stop), written(logged, r"^\s*(?P<it>tests?):"), configuring]
    commands = knowledge.log_words.commands_for(stop.tool)
    return [
        _echoed(logged, stop.step.words),
        _commands(logged, lambda command: stop.first.is_said_by(command.program)),
        _phase(logged, stop),
        *(_commands(logged, _starting_with(pattern)) for pattern in commands),
        configuring,
    ]


def shown_by_spack(logged: LoggedBuild, stop: Stop) -> Search:
    """Only if the recipe at hand is as long as that, since the log's may be another revision."""

    def search(build: Build) -> Iterator[Suspect]:
        shown, path = stop.shown, build.at.path
        is_its_own = shown and shown.path.replace("_", "-").endswith(f"{build.name}/package.py")
        if shown and is_its_own and (shown.line or 0) <= len(logged.sources[path].splitlines()):
            yield Suspect(Place(path, shown.line))

    return search


def _commands(logged: LoggedBuild, wanted: Callable[[Command], bool]) -> Search:
    return lambda build: (Suspect(c.at) for c in logged.commands_of(build) if wanted(c))


def _starting_with(pattern: re.Pattern[str]) -> Callable[[Command], bool]:
    def is_wanted(command: Command) -> bool:
        words = (command.program, *(word.marked for word in command.arguments))
        return bool(pattern.match(show(" ".join(words))))

    return is_wanted


def _echoed(logged: LoggedBuild, words: tuple[str, ...]) -> Search:
    programs = {word.rpartition("/")[2] for word in words[:_LEADING_WORDS]}

    def likeness(command: Command) -> tuple[int, int]:
        known = [word.marked for word in command.arguments if is_literal(word.marked)]
        agreeing = sum(1 if text in words else -1 for text in known)
        return agreeing, -abs(len(words) - len(command.words))

    def search(build: Build) -> Iterator[Suspect]:
        # A program that a variable names, as $CC does, is known by its arguments alone.
        commands = [
            command
            for command in logged.commands_of(build)
            if (command.program in programs if is_literal(command.words[0].marked) else words)
            and (command.program in programs or likeness(command)[0] > 0)
        ]
        return (Suspect(c.at) for c in sorted(commands, key=likeness, reverse=True))

    return search


def _phase(logged: LoggedBuild, stop: Stop) -> Search:
    """A Spack phase is the recipe's method of that name, or else its base class's."""

    def search(build: Build) -> Iterator[Suspect]:
        if build.variant:
            return
        own = {build.at.path: logged.sources.get(build.at.path, "")}
        if at := written_at(own, rf"def (?P<it>{re.escape(stop.step.phase)})\("):
            yield Suspect(at)

    return search


def _test_command(logged: LoggedBuild, stop: Stop) -> Search:
    """The builder fills in the prefix, so a word is known by what follows its last folder."""
    program, *arguments = [re.escape(word.rpartition("/")[2]) for word in stop.step.words] or [""]
    last = rf".*{arguments[-1]}" if arguments else ""
    return written(logged, rf"^\s+- (?P<it>{program}\b{last})" if program else "(?!)")
