"""Nests a CMake file's commands into its blocks."""

from msgspec import Struct

from recipelint.readers.source.cmake_syntax import commands
from recipelint.readers.source.wants.budget import Budget

_OPENING = frozenset({"if", "foreach", "while", "function", "macro", "block"})


class Statement(Struct, frozen=True):
    name: str
    #: A quoted one starts with `"`.
    words: list[str]
    path: str
    offset: int
    #: An `if` has its `elseif` and `else` among these.
    body: list["Statement"]


def statements(path: str, text: str, budget: Budget) -> list[Statement]:
    top: list[Statement] = []
    bodies = [top]
    for command in commands(text):
        budget.spend(1)
        if command.name.startswith("end") and command.name[3:] in _OPENING:
            bodies = bodies[:-1] or bodies
            continue
        statement = Statement(command.name, command.written, path, command.offset, [])
        bodies[-1].append(statement)
        if command.name in _OPENING:
            bodies.append(statement.body)
            budget.spend(len(bodies))
    return top
