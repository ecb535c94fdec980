"""Text with unknown parts answers yes, no or unknown, and never a silent no."""

import pytest

from recipelint.model.answers import Answer
from recipelint.model.text import Text, hole, symbol

PATH = Text(f"--with-x={symbol('$PREFIX')}/lib")
PARTLY = Text(f"-DX={hole('$(which x)')}/bin/{hole('$name')}.so")


@pytest.mark.parametrize(
    ("text", "part", "answer"),
    [
        (PATH, "$PREFIX", Answer.YES),
        (PATH, "=$PREFIX/l", Answer.YES),
        (PATH, "stubs", Answer.NO),
        (PARTLY, "/bin/", Answer.YES),
        (PARTLY, "stubs", Answer.UNKNOWN),
        (PARTLY, "which", Answer.UNKNOWN),
    ],
)
def test_contains(text, part, answer):
    assert text.contains(part) is answer


def test_an_end_is_certain_only_up_to_a_hole():
    assert PATH.startswith("--with-x=$PREFIX") and PARTLY.endswith(".so")
    assert not PARTLY.startswith("-DX=$(") and not PARTLY.endswith("name.so")


def test_only_text_with_no_symbol_or_hole_is_literal():
    assert (Text("-DX=1").literal, PATH.literal, PARTLY.literal) == ("-DX=1", None, None)


@pytest.mark.parametrize(
    "slip", [lambda: "$PREFIX" in PATH, lambda: PATH == "x", lambda: bool(PATH.contains("x"))]
)
def test_a_question_that_could_fail_silently_raises(slip):
    with pytest.raises(TypeError):
        slip()
