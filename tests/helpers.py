"""Run the command line as a user would, in this process."""

import contextlib
import io
import json
import textwrap
from pathlib import Path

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


def rules_of(report):
    """The rule of each finding, for a report in which every input was read."""
    assert report["errors"] == []
    return [finding["rule"] for finding in report["findings"]]
