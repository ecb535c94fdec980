"""Recognises the commands that configure a build, and the flags that they pass."""

import re
from collections.abc import Sequence

from recipelint.model.conditions import NEVER
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.places import Place
from recipelint.model.shell import Field
from recipelint.model.text import show
from recipelint.readers.shell.paths import both
from recipelint.readers.shell.state import State
from recipelint.readers.shell.values import BLANKS, split_fields

_WRAPPERS = re.compile(r"env|time|nice|nohup|stdbuf|xvfb-run|emconfigure|emcmake|arch")
_PYTHON = re.compile(r"python[\d.]*|\$PYTHON|perl|\$PERL")
_CONFIGURE = re.compile(r"[cC]onfigure([-_.]\w+)?")
_MAY_CONFIGURE = ("autogen.sh", "bootstrap", "bootstrap.sh")
_CMAKE_MODES = ("--build", "--install", "-E", "-P", "--version", "-version", "--help", "--workflow")
_MESON_MODES = re.compile(r"compile|install|test|dist|introspect|wrap|subprojects|--version|-v")
_CMAKE_PAIRED = ("-D", "-U", "-G", "-S", "-B", "-C", "-T", "-A")
_SETTING = re.compile(r"(?:-C|--config-settings?=)?(cmake\.args=|cmake\.define\.|setup-args=)")
_INHERITED = ("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "CUDAARCHS")
_TOOLCHAIN_ARGUMENTS = ("CMAKE_ARGS", "MESON_ARGS")
_PIP_VARIABLES = {
    "CMAKE_ARGS": BLANKS,
    "SKBUILD_CONFIGURE_OPTIONS": BLANKS,
    "SKBUILD_CMAKE_ARGS": ";",
}


def program_name(word: Field) -> str:
    return word.text.rpartition("/")[2]


def unwrapped(words: Sequence[Field]) -> Sequence[Field]:
    """The command that `env`, `time` and their kin go on to run."""
    while len(words) > 1 and _WRAPPERS.fullmatch(program_name(words[0])):
        words = words[1:]
        while len(words) > 1 and re.match(r"-|\w+=|\d+$", words[0].text):
            words = words[1:]
    return words


def recognise(words: Sequence[Field], state: State) -> Call | None:
    at = state.at
    words = unwrapped(words)
    if len(words) > 1 and _PYTHON.fullmatch(show(program_name(words[0]))):
        words = words[2:] if words[1].text == "-m" and len(words) > 2 else words[1:]
    name, arguments = program_name(words[0]), words[1:]
    texts = [word.text for word in arguments]
    if _CONFIGURE.fullmatch(name) or (name in _MAY_CONFIGURE and "--prefix" in "".join(texts)):
        return None if texts[:1] == ["--help"] else _call(Tool.CONFIGURE, arguments, at, state)
    if name in ("cmake", "cmake3") and texts and not any(t in _CMAKE_MODES for t in texts):
        return _call(Tool.CMAKE, _paired(arguments, _CMAKE_PAIRED), at, state)
    if name in ("meson", "meson.py") and texts and not _MESON_MODES.fullmatch(texts[0]):
        return _call(Tool.MESON, _paired(arguments, ("-D",)), at, state)
    builds = {"install", "wheel", "build", "bdist_wheel"} & {name, *texts[:3]}
    if name in ("pip", "pip3", "build", "setup.py") and builds:
        return _python_build(arguments, at, state)
    return None


def _paired(words: Sequence[Field], options: Sequence[str]) -> list[Field]:
    joined: list[Field] = []
    for word in words:
        last = joined[-1] if joined else None
        if last and last.text in options and last.when == word.when:
            at = word.at if last.text == "-D" else last.at
            joined[-1] = Field(last.text + word.text, at, word.when, last.pieces + word.pieces)
        else:
            joined.append(word)
    return joined


def _python_build(arguments: Sequence[Field], at: Place, state: State) -> Call | None:
    """A Python package's backend takes its flags from settings and from the environment."""
    tool = Tool.CMAKE
    flags: list[Field] = []
    for word in arguments:
        if not (found := _SETTING.match(word.text)):
            continue
        value = word.text[found.end() :]
        tool = Tool.MESON if found[1] == "setup-args=" else tool
        values = value.split(";") if found[1] == "cmake.args=" else [value]
        prefix = "-D" if found[1] == "cmake.define." else ""
        flags += [word._replace(text=prefix + text) for text in values]
    if tool is Tool.CMAKE:
        inherited = [
            word
            for name, separators in _PIP_VARIABLES.items()
            for word in _exported_words(name, separators, state)
        ]
        for word in inherited:
            state.use(word.pieces)
        if flags or any(show(word.text) != "$CMAKE_ARGS" for word in inherited):
            flags = [*_paired(inherited, _CMAKE_PAIRED), *flags]
    return _call(tool, flags, at, state) if flags else None


def _exported_words(name: str, separators: str, state: State) -> list[Field]:
    variable = state.get(name)
    if not variable.exported or variable.items is not None:
        return []
    pieces = [piece._replace(quoted=False) for piece in variable.pieces]
    return split_fields(pieces, separators, state.at)


def _call(tool: Tool, words: Sequence[Field], at: Place, state: State) -> Call:
    when = state.settled(state.when)

    def flags(fields: Sequence[Field], prefix: str = "") -> list[Flag]:
        found = (Flag(prefix + word.text, word.at, both(when, word.when)) for word in fields)
        return [flag for flag in found if flag.text and flag.when is not NEVER]

    assigned = (assignment.name for assignment in state.trace.assignments)
    environment = [
        flag
        for name in dict.fromkeys((*_INHERITED, *_TOOLCHAIN_ARGUMENTS, *assigned))
        if state.stored(name).exported
        for flag in flags(_exported_words(name, BLANKS, state), f"{name}=")
    ]
    return Call(tool, at, tuple(flags(words)), when, tuple(environment))
