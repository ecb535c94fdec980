"""From a script's text to its tree."""

import re
from copy import copy

from recipelint.model.places import InputError
from recipelint.model.shell import Contents, Fault, Slip
from recipelint.readers.shell.grammar import Parser
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import Script, ShellSyntaxError

_ASSIGNED = re.compile(r"\b(\w+)\+?=")
_EXIT = re.compile(r"(?m)^exit(?: +[\w$?]+)? *\n")


def _parsed_up_to(source: Source, end: int) -> Script | None:
    """bash reads a command at a time, so what follows an `exit` at the top level is free text."""
    start, contents = copy(source), Contents()
    start.text = source.text[:end]
    try:
        return Script(Parser(start, contents).commands(""), contents, source.path)
    except (ShellSyntaxError, RecursionError):
        return None


def parse_script(source: Source) -> Script:
    contents = Contents()
    try:
        body = Parser(source, contents).commands("")
    except ShellSyntaxError as error:
        if (end := _EXIT.search(source.text)) and (before := _parsed_up_to(source, end.end())):
            return before
        contents.faults.append(Fault(Slip.SYNTAX, error.detail, error.at))
        # Half a script would show variables as unset that the other half sets.
        contents.writes.update(_ASSIGNED.findall(source.text))
        contents.commands.clear()
        contents.tests.clear()
        body = None
    except RecursionError:
        raise InputError(source.path, "nested past the limit of about 100 levels") from None
    return Script(body, contents, source.path)
