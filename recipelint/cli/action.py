"""The GitHub Action. action.yml hands its inputs over as INPUT_* variables."""

import glob
import json
import os
import sys
from collections.abc import Iterator, Mapping

from recipelint.cli import guarded
from recipelint.cli.arguments import parse_arguments
from recipelint.cli.commands import emit, exit_code, run_as_asked
from recipelint.engine.changes import contains, merged_into
from recipelint.engine.writing import append, write_atomically
from recipelint.model.findings import Severity
from recipelint.model.places import InputError

_PATH_LISTS = {
    "built": "built",
    "prefixes": "prefix",
    "previous": "previous",
    "logs": "log",
    "spack-repos": "spack-repo",
    "variant-configs": "variant-config",
}
_SINGLE = ("source", "variant", "fail-on", "config")
_SWITCHES = ("strict", "show-notes")


def _input(name: str, environment: Mapping[str, str]) -> str:
    return environment.get(f"INPUT_{name.upper().replace('-', '_')}", "").strip()


def _paths(text: str) -> Iterator[str]:
    """One path or pattern a line. A pattern that matches nothing is kept, to be reported."""
    for line in filter(None, map(str.strip, text.splitlines())):
        found = [] if os.path.lexists(line) else glob.glob(line, recursive=True)
        yield from sorted(found) or [line]


def _base(environment: Mapping[str, str]) -> str | None:
    given = _input("base", environment) or "auto"
    if given != "auto":
        return None if given == "none" else given
    if not (path := environment.get("GITHUB_EVENT_PATH")):
        return None
    with open(path, "rb") as file:
        event = json.load(file)
    if not (pull_request := event.get("pull_request")):
        return str(event["merge_group"]["base_sha"]) if "merge_group" in event else None
    head = pull_request["head"]["sha"]
    if environment.get("GITHUB_EVENT_NAME") == "pull_request_target" and not contains(head):
        raise InputError(
            "pull_request_target",
            "this event checks out the base, which would be compared with itself; use the "
            "pull_request event, or check out the pull request's head",
        )
    # The event's own base commit can be older than the one that GitHub merged the change into.
    return merged_into(head) or str(pull_request["base"]["sha"])


def _command_line(environment: Mapping[str, str]) -> Iterator[str]:
    yield "check"
    # With `=` and `./`, no value can be taken for an option.
    yield from (os.path.join(os.curdir, path) for path in _paths(_input("paths", environment)))
    for name, option in _PATH_LISTS.items():
        yield from (f"--{option}={path}" for path in _paths(_input(name, environment)))
    yield from (f"--{name}={value}" for name in _SINGLE if (value := _input(name, environment)))
    for name in _SWITCHES:
        if (value := _input(name, environment).lower()) not in ("", "true", "false"):
            raise InputError(name, f"must be true or false, not {value}")
        yield from [f"--{name}"] if value == "true" else []
    if base := _base(environment):
        yield f"--base={base}"


def _run() -> int:
    options, report = run_as_asked(parse_arguments(list(_command_line(os.environ))))
    emit(report, options, "github", None)
    if sarif := _input("sarif", os.environ):
        from recipelint.reports.sarif import render_sarif

        os.makedirs(os.path.dirname(sarif) or os.curdir, exist_ok=True)
        write_atomically(sarif, render_sarif(report, options.show_notes))
    code = exit_code(report, options)
    if path := os.environ.get("GITHUB_OUTPUT"):
        outputs = {f"{level}s": report.count(level) for level in Severity}
        outputs |= {"undecided": len(report.undecided), "exit-code": code}
        append(path, "".join(f"{name}={value}\n" for name, value in outputs.items()))
    return code


if __name__ == "__main__":
    sys.exit(guarded(_run))
