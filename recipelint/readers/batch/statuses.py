"""What a batch file's statements do about a failure, told without running them."""

import re
from collections.abc import Sequence
from itertools import takewhile

from recipelint.model.places import Place
from recipelint.readers.batch import syntax as bat

_LEAVES = re.compile(r"exit|goto", re.IGNORECASE)
_SUCCEEDS = re.compile(r"exit\s*(/b\s*)?0\s*$", re.IGNORECASE)
_SAYS = re.compile(r"echo", re.IGNORECASE)


def _text(statement: bat.Statement) -> str:
    parts = statement.parts if isinstance(statement, bat.Simple) else ()
    return "".join(part.text if isinstance(part, bat.Literal) else part.source for part in parts)


def leaves(statement: bat.Statement) -> bool:
    if isinstance(statement, bat.Block):
        return any(map(leaves, statement.statements))
    if isinstance(statement, bat.Chain):
        return leaves(statement.right)
    return bool(_LEAVES.match(_text(statement)))


def success(statement: bat.Statement) -> Place | None:
    """Its `exit 0`, if it does nothing else. One that says why is meant."""
    if isinstance(statement, bat.Block) and len(statement.statements) == 1:
        return success(statement.statements[0])
    is_exit = _SUCCEEDS.match(_text(statement))
    return statement.at if is_exit and isinstance(statement, bat.Simple) else None


def asks_for_status(test: bat.If) -> bool:
    parts = (part for operand in test.operands for part in operand)
    names = (part.name for part in parts if isinstance(part, bat.Variable))
    return "errorlevel" in (test.operator, *map(str.lower, names))


def has_work(statements: Sequence[bat.Statement]) -> bool:
    """Whether a command that matters comes before the next label or exit."""
    run = takewhile(lambda each: not (isinstance(each, bat.Label) or leaves(each)), statements)
    return any(isinstance(each, bat.Simple) and not _SAYS.match(_text(each)) for each in run)
