"""Recognises the commands that configure a build, and the flags that they pass."""

import re
from collections.abc import Sequence

from msgspec import structs

from recipelint.model.conditions import NEVER
from recipelint.model.flags import Call, Flag, Tool
from recipelint.model.places import Place
from recipelint.model.shell import Field
from recipelint.model.text import Text, show
from recipelint.readers.shell.paths import both
from recipelint.readers.shell.state import State
from recipelint.readers.shell.values import BLANKS, split_fields

_WRAPPERS = re.compile(r"env|sudo|time|timeout|nice|nohup|stdbuf|xvfb-run|emconfigure|emcmake|arch")
# The options of each that take a word of their own.
_WITH_VALUE = {
    "env": ("-u", "--unset", "-C"),
    "sudo": ("-u", "-g"),
    "time": ("-f", "-o"),
    "xvfb-run": ("-s", "-e", "-f"),
    "arch": ("-arch",),
}
_NO_PROGRAM = re.compile(r"-|\w+=|\d+[smh]?$")
_PYTHON = re.compile(r"python[\d.]*|\$PYTHON|perl|\$PERL")
_ENTRY_POINT = re.compile(r"\$(BUILD_)?PREFIX/Scripts/[\w-]+")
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
    return word.marked.rpartition("/")[2]


def unwrapped(words: Sequence[Field]) -> Sequence[Field]:
    """The command that `env`, `time` and their kin go on to run."""
    while len(words) > 1:
        is_by_cmake = [word.marked for word in words[:3]] == ["cmake", "-E", "env"]
        if not _WRAPPERS.fullmatch(wrapper := program_name(words[2 * is_by_cmake])):
            break
        rest = words[1 + 2 * is_by_cmake :]
        while rest and _NO_PROGRAM.match(rest[0].marked):
            rest = rest[2 if rest[0].marked in _WITH_VALUE.get(wrapper, ()) else 1 :]
        if not rest:
            break
        words = rest
    return words


def launchers_in(words: Sequence[Field]) -> tuple[str, ...]:
    """The programs among the words that stand before a launched command."""
    values = {option for options in _WITH_VALUE.values() for option in options}
    previous = ("", *(word.marked for word in words))
    return tuple(
        show(program_name(word))
        for before, word in zip(previous, words, strict=False)
        if not _NO_PROGRAM.match(word.marked) and before not in values
    )


def launched(words: Sequence[Field]) -> Sequence[Field]:
    """The command that does the work: after any wrapper, and after `python -m`."""
    words = unwrapped(words)
    is_python = _PYTHON.fullmatch(show(program_name(words[0])))
    if is_python and len(words) > 1 and _ENTRY_POINT.fullmatch(show(words[1].marked)):
        return words[1:]
    return words[2:] if is_python and len(words) > 2 and words[1].marked == "-m" else words


def recognise(words: Sequence[Field], state: State) -> Call | None:
    at = state.at
    words = launched(words)
    is_interpreted = len(words) > 1 and bool(_PYTHON.fullmatch(show(program_name(words[0]))))
    words = words[is_interpreted:]
    name, arguments = program_name(words[0]), words[1:]
    texts = [word.marked for word in arguments]
    if _CONFIGURE.fullmatch(name) or (name in _MAY_CONFIGURE and "--prefix" in "".join(texts)):
        if texts[:1] == ["--help"]:
            return None
        call = _call(Tool.CONFIGURE, arguments, at, state)
        is_handwritten = is_interpreted or name.startswith(("C", "bootstrap"))
        return structs.replace(call, is_handwritten=True) if is_handwritten else call
    if name in ("cmake", "cmake3") and texts and not any(t in _CMAKE_MODES for t in texts):
        return _call(Tool.CMAKE, _paired(arguments, _CMAKE_PAIRED), at, state)
    if name in ("meson", "meson.py") and texts and not _MESON_MODES.fullmatch(texts[0]):
        return _call(Tool.MESON, _paired(arguments, ("-D",)), at, state)
    builds = {"install", "wheel", "build", "bdist_wheel"} & {name, *texts[:3]}
    if name in ("pip", "pip3", "build", "setup.py") and builds:
        return _python_build(arguments, at, state)
    return None


def _paired(words: Sequence[Field], options: Sequence[str]) -> list[Field]:
    """An option takes the next word, which may be another one on each path."""
    joined: list[Field] = []
    option, waiting = None, NEVER
    for word in words:
        if option and (both := word.when & waiting) is not NEVER:
            at = word.at if option.marked == "-D" else option.at
            pieces = option.pieces + word.pieces
            joined.append(Field(option.marked + word.marked, at, both, pieces))
            if both != word.when:
                joined.append(structs.replace(word, when=word.when & ~waiting))
            waiting = NEVER if word.when == waiting else waiting & ~word.when
        elif word.marked in options:
            option, waiting = word, word.when
        else:
            joined.append(word)
    return [*joined, option] if option and option is words[-1] else joined


def _python_build(arguments: Sequence[Field], at: Place, state: State) -> Call | None:
    """A Python package's backend takes its flags from settings and from the environment."""
    tool = Tool.CMAKE
    flags: list[Field] = []
    for word in arguments:
        if not (found := _SETTING.match(word.marked)):
            continue
        value = word.marked[found.end() :]
        tool = Tool.MESON if found[1] == "setup-args=" else tool
        values = value.split(";") if found[1] == "cmake.args=" else [value]
        prefix = "-D" if found[1] == "cmake.define." else ""
        flags += [structs.replace(word, marked=prefix + text) for text in values]
    if tool is Tool.CMAKE:
        inherited = [
            word
            for name, separators in _PIP_VARIABLES.items()
            for word in _exported_words(name, separators, state)
        ]
        for word in inherited:
            state.use(word.pieces)
        if flags or any(show(word.marked) != "$CMAKE_ARGS" for word in inherited):
            flags = [*_paired(inherited, _CMAKE_PAIRED), *flags]
    return _call(tool, flags, at, state) if flags else None


def _exported_words(name: str, separators: str, state: State) -> list[Field]:
    variable = state.get(name)
    if not variable.exported or variable.items is not None:
        return []
    pieces = [structs.replace(piece, quoted=False) for piece in variable.pieces]
    return split_fields(pieces, separators, state.at)


def _call(tool: Tool, words: Sequence[Field], at: Place, state: State) -> Call:
    when = state.settled(state.when)

    def flags(fields: Sequence[Field], given_to: Tool | None, prefix: str = "") -> list[Flag]:
        found = (Flag(Text(prefix + w.marked), w.at, both(when, w.when), given_to) for w in fields)
        return [flag for flag in found if flag.text and flag.when is not NEVER]

    environment = [
        flag
        for name in dict.fromkeys((*_INHERITED, *_TOOLCHAIN_ARGUMENTS, *state.assigned))
        if state.stored(name).exported
        for flag in flags(_exported_words(name, BLANKS, state), None, f"{name}=")
    ]
    return Call(tool, at, tuple(flags(words, tool)), when, tuple(environment))
