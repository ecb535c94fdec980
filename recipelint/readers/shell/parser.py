"""From a script's text to its tree."""

import re

from recipelint.model.places import InputError
from recipelint.model.shell import Contents, Fault, Slip
from recipelint.readers.shell.grammar import Parser
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import Script, ShellSyntaxError

_ASSIGNED = re.compile(r"\b(\w+)\+?=")


def parse_script(source: Source) -> Script:
    contents = Contents()
    try:
        body = Parser(source, contents).commands("")
    except ShellSyntaxError as error:
        contents.faults.append(Fault(Slip.SYNTAX, error.detail, error.at))
        # Half a script would show variables as unset that the other half sets.
        contents.writes.update(_ASSIGNED.findall(source.text))
        contents.commands.clear()
        contents.tests.clear()
        body = None
    except RecursionError:
        raise InputError(source.path, "nested past the limit of about 100 levels") from None
    return Script(body, contents, source.path)
