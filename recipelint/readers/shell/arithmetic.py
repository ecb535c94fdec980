"""Integer expressions, as in `$(( ))`. None stands for a value that is not known."""

import operator
import re
from collections.abc import Callable

_TOKEN = re.compile(r"\s*(\w+(?:#\w+)?|\+\+|--|\*\*|&&|\|\||<<|>>|[-+*/%<>=!]=|\S)")
_WIDTH = 1 << 64


def _divide(left: int, right: int) -> int:
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


_LEVELS: list[dict[str, Callable[[int, int], int]]] = [
    {"||": lambda a, b: bool(a or b)},
    {"&&": lambda a, b: bool(a and b)},
    {"|": operator.or_},
    {"^": operator.xor},
    {"&": operator.and_},
    {"==": operator.eq, "!=": operator.ne},
    {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge},
    {"<<": lambda a, b: a << b % 64, ">>": lambda a, b: a >> b % 64},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": _divide, "%": lambda a, b: a - b * _divide(a, b)},
    {"**": lambda a, b: pow(a, abs(b), _WIDTH)},
]
_BINARY = {
    sign: (rank, apply) for rank, level in enumerate(_LEVELS) for sign, apply in level.items()
}
_UNARY: dict[str, Callable[[int], int]] = {
    "-": operator.neg,
    "+": operator.pos,
    "!": operator.not_,
    "~": operator.invert,
}


def integer(text: str) -> int | None:
    text = text.strip()
    base, _, digits = text.rpartition("#")
    try:
        radix = int(base) if base else 8 if re.fullmatch(r"-?0\d+", text) else 0
        return int(digits, radix) if len(text) < 40 and "_" not in text else None
    except ValueError:
        return None


def _apply(sign: str, left: int | None, right: int | None) -> int | None:
    if left is None or right is None or (right == 0 and sign in "/%"):
        return None
    return (_BINARY[sign][1](left, right) + _WIDTH // 2) % _WIDTH - _WIDTH // 2


def calculate(
    text: str, read: Callable[[str], int | None], write: Callable[[str, int | None], None]
) -> int | None:
    tokens = _TOKEN.findall(text)[::-1]

    def take(*wanted: str) -> str:
        return str(tokens.pop()) if tokens and tokens[-1] in wanted else ""

    def store(name: str, value: int | None) -> int | None:
        write(name, value)
        return value

    def expression() -> int | None:
        value = binary(0)
        if take("?"):
            then = expression()
            otherwise = expression() if take(":") else None
            return None if value is None else then if value else otherwise
        return value

    def binary(rank: int) -> int | None:
        value = unary()
        while tokens and tokens[-1] in _BINARY and _BINARY[tokens[-1]][0] >= rank:
            sign = tokens.pop()
            value = _apply(sign, value, binary(_BINARY[sign][0] + (sign != "**")))
        return value

    def unary() -> int | None:
        if sign := take(*_UNARY):
            value = unary()
            return None if value is None else int(_UNARY[sign](value))
        if take("("):
            value = expression()
            return value if take(")") else None
        step = take("++", "--")
        name = tokens.pop() if tokens else "?"
        if not name.isidentifier():
            return integer(name)
        if step:
            return store(name, _apply(step[0], read(name), 1))
        if take("="):
            return store(name, expression())
        value = read(name)
        if sign := take("+=", "-=", "*=", "/=", "%="):
            return store(name, _apply(sign[0], value, expression()))
        if step := take("++", "--"):
            write(name, _apply(step[0], value, 1))
        return value

    result = expression()
    while take(","):
        result = expression()
    return None if tokens else result
