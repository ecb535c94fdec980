"""Run the command line as a user would."""

import contextlib
import io
import json
import resource
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from recipelint.cli import main

ROOT = Path(__file__).resolve().parent.parent


def write(folder, files):
    """Write {relative path: text or bytes}; text is dedented and loses a leading newline."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, bytes):
            path.write_bytes(content)
        else:
            path.write_text(textwrap.dedent(content).removeprefix("\n"))
    return Path(folder)


def run(folder, *args):
    """The exit code, standard output and standard error."""
    out, err = io.StringIO(), io.StringIO()
    with (
        contextlib.chdir(folder),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            code = main([str(arg) for arg in args])
        except SystemExit as stop:
            code = stop.code
    return code, out.getvalue(), err.getvalue()


def check(folder, *args):
    """The JSON report, notes included."""
    return json.loads(run(folder, "check", *args, "--format", "json", "--show-notes")[1])


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


def capped_check(folder, *args):
    """The JSON report of a process of its own, which may use 1 GiB and 10 s."""
    command = [sys.executable, "-m", "recipelint", "check", *args, "--format=json", "--jobs=1"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode in (0, 1, 2), done.stderr
    return json.loads(done.stdout)


def rules_of(report):
    """The rule of each finding, for a report in which every input was read."""
    assert report["errors"] == []
    return [finding["rule"] for finding in report["findings"]]


def cases(names, table):
    """Parametrize a test from {what the case shows: its values}."""
    return pytest.mark.parametrize(names, table.values(), ids=list(table))


def edited(text, finding):
    for edit in reversed(finding["edits"]):
        text = text[: edit["start"]] + edit["text"] + text[edit["end"] :]
    return text
