"""What the checks are told of each program that a script runs."""

import pytest

from tests.shell.oracle import trace_of


@pytest.mark.parametrize(
    ("script", "launchers", "program", "arguments"),
    [
        ("/usr/bin/make -j2 all", (), "make", ["-j2", "all"]),
        ("env -i X=1 python3 -m pip install .", ("env", "python3"), "pip", ["install", "."]),
        ("python setup.py build", (), "python", ["setup.py", "build"]),
        ("nice -n 5 bash ./autogen.sh", ("nice", "bash"), "autogen.sh", []),
        ("sudo -u root make", ("sudo",), "make", []),
        ("sudo -v", (), "sudo", ["-v"]),
        ("$(pick_tool) build", (), "", ["build"]),
    ],
)
def test_the_program_is_what_does_the_work(script, launchers, program, arguments):
    command = trace_of(script).commands[-1]
    assert (command.launchers, command.program) == (launchers, program)
    assert [str(word.text) for word in command.arguments] == arguments


def test_a_program_inherits_what_is_exported_at_that_point():
    script = "export A=1 B=2; C=3; (export D=4); unset B; E=5 env F=6 go build; export G=7"
    variables = trace_of(script).commands[-1].variables
    assert {name: str(v.text) for name, v in variables.items()} == {"A": "1", "E": "5", "F": "6"}


def test_a_failure_is_tolerated_where_the_script_goes_on():
    script = "a && b || true; if c; then d; fi; ! e; f || { echo no; exit 1; }; g && h"
    assert [c.program for c in trace_of(script).commands if c.is_tolerated] == ["a", "b", "c", "e"]
