"""The three answers to a question about input that may be only partly read."""

from enum import Enum, auto
from typing import NoReturn


class Answer(Enum):
    YES = auto()
    NO = auto()
    UNKNOWN = auto()

    def __bool__(self) -> NoReturn:
        raise TypeError("say which answer is meant, as in `is Answer.YES`")
