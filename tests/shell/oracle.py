"""Run a script under real bash and under our evaluator, and collect what `tool` is given."""

import subprocess

from recipelint.model.conditions import ALWAYS
from recipelint.model.shell import Piece
from recipelint.readers.shell.commands import follow
from recipelint.readers.shell.parser import parse_script
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.state import NOWHERE, Budget

ENVIRONMENT = {"platform": "linux-64", "version": "12.9.1", "spaced": "a  b c", "empty": ""}
# The stand-in writes to a descriptor of its own, so that no pipe or redirection hides a call.
PRELUDE = "exec 9>&1 >/dev/null\nshopt -s extglob\nset -f\n"
STAND_IN = "tool() { for word; do printf '%s\\0' \"$word\"; done >&9; printf '\\1' >&9; }\n"


def trace_of(text):
    def environment(name):
        return (Piece(ENVIRONMENT[name], NOWHERE),) if name in ENVIRONMENT else None

    return follow(parse_script(Source("build.sh", text)), environment, lambda _: None, Budget())


def ours(text, choice=None):
    """`choice` settles the tests that the evaluator leaves undecided."""

    def holds(condition):
        return condition.given({axis: choice(axis) for axis in condition.axes}) is ALWAYS

    return [
        [word.marked for word in command.words[1:] if holds(word.when)]
        for command in trace_of(text).commands
        if command.words[0].marked == "tool" and holds(command.when)
    ]


def under_bash(text, folder="/"):
    done = subprocess.run(
        ["bash", "-c", PRELUDE + STAND_IN + text],
        env=ENVIRONMENT | {"PATH": "/usr/bin:/bin", "LC_ALL": "C"},
        cwd=folder,
        capture_output=True,
        text=True,
        stdin=subprocess.DEVNULL,
    )
    return [call.split("\0")[:-1] for call in done.stdout.split("\1")[:-1]]
