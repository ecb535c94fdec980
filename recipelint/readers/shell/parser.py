"""From a script's text to its tree."""

from recipelint.model.places import InputError
from recipelint.model.shell import Contents, Fault, Slip
from recipelint.readers.shell.lexer import Lexer
from recipelint.readers.shell.source import Source
from recipelint.readers.shell.syntax import Script, ShellSyntaxError


def parse_script(source: Source) -> Script:
    contents = Contents()
    try:
        body = Lexer(source, contents).commands("")
    except ShellSyntaxError as error:
        contents.faults.append(Fault(Slip.SYNTAX, error.detail, error.at))
        body = None
    except RecursionError:
        raise InputError(source.path, "nested past the limit of about 100 levels") from None
    return Script(body, contents, source.path)
