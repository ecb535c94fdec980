"""The test of an `if`, in terms of the project's options and the system."""

from collections.abc import Iterator, Sequence

from recipelint.model.conditions import ALWAYS, NEVER, Condition, all_of, any_of
from recipelint.model.wants import built_for
from recipelint.readers.source.wants.budget import Budget
from recipelint.readers.source.wants.cmake.variables import REFERENCE, Variables, constant

_SYSTEMS = {"Windows": "win", "Darwin": "osx", "Linux": "linux"}


def holds(words: Sequence[str], variables: Variables, when: Condition, budget: Budget) -> Condition:
    def whole(words: Sequence[str]) -> Condition:
        budget.spend(len(words))
        parts, joints = [], set()
        for part, joint in _parts(words):
            parts.append(part)
            joints.add(joint)
        # CMake takes AND and OR from left to right, which few of its users mean.
        if joints >= {"AND", "OR"}:
            return budget.unknown()
        with budget.deeper():
            return budget.bounded((all_of if "AND" in joints else any_of)(map(term, parts)))

    def term(words: Sequence[str]) -> Condition:
        match words:
            case ["NOT", first, *rest] if first != "NOT":
                return ~term([first, *rest])
            case ["(", *inner, ")"]:
                return whole(inner)
            case [left, "STREQUAL" | "MATCHES", right] if _is_system(left, right):
                return built_for(_SYSTEMS[right.lstrip('"')])
            case [left, "STREQUAL", right]:
                one, other = operand(left), operand(right)
                if "$" not in one + other:
                    return ALWAYS if one == other else NEVER
            case [word] if word[:1] != '"':
                text = variables.expanded(word, when)
                if (known := constant(text)) is not None:
                    return known
                if text.isidentifier():
                    return variables.truth(text)
                if named := REFERENCE.fullmatch(word):
                    return variables.truth(named[1])
        return budget.unknown()

    def operand(word: str) -> str:
        """A bare word may name a variable, of the project's or from the command line."""
        text = variables.expanded(word, when)
        return text[1:] if word[:1] == '"' else variables.text(text, when)

    return whole(words)


def _is_system(left: str, right: str) -> bool:
    return left.strip('"${}') == "CMAKE_SYSTEM_NAME" and right.lstrip('"') in _SYSTEMS


def _parts(words: Sequence[str]) -> Iterator[tuple[Sequence[str], str]]:
    """What stands between each AND and OR outside brackets, with the one that follows it."""
    start = depth = 0
    for index, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if not depth and word in ("AND", "OR"):
            yield words[start:index], word
            start = index + 1
    yield words[start:], ""
