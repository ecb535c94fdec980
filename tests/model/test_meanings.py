"""A flag is on or off by its own tool's rules. tests/real holds these against the tools."""

import pytest

from recipelint.model.meanings import State, Tool, meaning_of
from recipelint.model.text import hole, symbol

CMAKE_FALSE = ["OFF", "off", "0", "No", "false", "n", "ignore", "NOTFOUND", "x-NOTFOUND", ""]
CMAKE_FALSE += ["OFF ", "'OFF'"]
CMAKE_TRUE = ["ON", "Y", "1", "2", "disabled", "None", "notfound", " OFF", '"OFF"', "00", "/usr"]
STATES = [
    *((Tool.CMAKE, f"-DX={value}", "off") for value in CMAKE_FALSE),
    *((Tool.CMAKE, f"-DX:BOOL={value}", "on") for value in CMAKE_TRUE),
    (Tool.CMAKE, "-DX=AUTO", "auto"),
    (Tool.CMAKE, f"-DX={hole('$(x)')}", "unknown"),
    (Tool.CMAKE, "-DX", "unknown"),
    (Tool.MESON, "-Dx=disabled", "off"),
    (Tool.MESON, "-Dx=False", "off"),
    (Tool.MESON, "-Dx=enabled", "on"),
    (Tool.MESON, "-Dx=auto", "auto"),
    (Tool.MESON, "-Dx=", "off"),
    (Tool.CONFIGURE, "--with-x", "on"),
    (Tool.CONFIGURE, "-with-x", "on"),
    (Tool.CONFIGURE, f"--with-x={symbol('$PREFIX')}", "on"),
    (Tool.CONFIGURE, f"--with-x={hole('$(x)')}/lib", "on"),
    (Tool.CONFIGURE, f"--with-x={hole('$(x)')}", "unknown"),
    (Tool.CONFIGURE, "--with-x=no", "off"),
    (Tool.CONFIGURE, "--disable-x", "off"),
    (Tool.CONFIGURE, "--enable-x=false", "unknown"),
    (Tool.CONFIGURE, "--enable-x=check", "auto"),
    (Tool.CONFIGURE, "--prefix=/usr", "unknown"),
    (Tool.CONFIGURE, "X=1", "unknown"),
    (None, "USE_X=1", "on"),
    (None, "-Dx=disabled", "off"),
    (None, "-with-x", "unknown"),
    (None, "+x", "on"),
    (None, "~x", "off"),
]


@pytest.mark.parametrize(("tool", "text", "state"), STATES)
def test_state(tool, text, state):
    assert meaning_of(text, tool).state is State(state)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("--without-x-y", ("--without-x-y", "--with-x-y", "x-y", "")),
        ("-DX:Bool=ON", ("-DX", "-DX", "X", "BOOL")),
        ("-Dzlib:tests=true", ("-Dzlib:tests", "-Dzlib:tests", "zlib:tests", "")),
    ],
)
def test_names(text, parts):
    meaning = meaning_of(text)
    assert (meaning.name, meaning.key, meaning.option, meaning.type) == parts
