"""Follows a Meson project's `if`s and subfolders as far as its options decide them."""

import posixpath
import re
from collections.abc import Iterator

from recipelint.model.conditions import ALWAYS, NEVER, Condition, opaque
from recipelint.model.meanings import State, Tool, meaning_of
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want, Wants, built_for, option_is_on
from recipelint.readers.source.tree import Tree

_TOP = "meson.build"
_LANGUAGES = {"c": "c", "cpp": "cxx", "fortran": "fortran", "cuda": "cuda"}
_SYSTEMS = {"linux": "linux", "darwin": "osx", "windows": "win"}
_ARGUMENTS = r"\((?P<arguments>(?:[^()]|\([^()]{0,300}+\)){0,1500}+)\)"
_STATEMENT = re.compile(
    r"(?m)^[ \t]*+(?P<block>if|elif|else|endif|foreach|endforeach)\b(?P<test>.*)"
    rf"|(?<![\w.])(?P<call>dependency|project|add_languages|subdir|subdir_done)[ \t]*+{_ARGUMENTS}"
)
_OPTION = re.compile(rf"(?m)^option\s*+{_ARGUMENTS}")
_COMMENT = re.compile(r"(?m)^[ \t]*+#.*|(?<=[ \t])#[^'\n]*$")
_GET_OPTION = re.compile(r"(not )?get_option\('([\w-]+)'\)(?:\.enabled\(\))?")
_ON_SYSTEM = re.compile(r"host_machine\.system\(\) ?([=!])= ?'(linux|darwin|windows)'")


def read(tree: Tree) -> Wants | None:
    if _TOP not in tree.texts:
        return None
    found = Wants()
    text = tree.texts.get("meson.options") or tree.texts.get("meson_options.txt", "")
    for option in _OPTION.finditer(text):
        name, value = _strings(option["arguments"])[:1], _keyword(option["arguments"], "value")
        spelt = meaning_of("-Dx=" + value.strip("'"), Tool.MESON).spelt
        if name and spelt is not State.UNKNOWN:
            found.defaults[f"-D{name[0]}"] = ALWAYS if spelt is State.ON else NEVER
    found.wants += _follow(tree, _TOP, ALWAYS, set())
    return found


def _strings(arguments: str) -> list[str]:
    """Those before the first keyword."""
    return re.findall(r"'([^']*)'", re.split(r"\b\w++\s*+:", arguments)[0])


def _keyword(arguments: str, name: str) -> str:
    found = re.search(rf"\b{name}\s*:\s*([^,\n]*)", arguments)
    return found[1].strip() if found else ""


def _test(text: str, at: Place) -> Condition:
    if found := _GET_OPTION.fullmatch(text.strip()):
        return ~option_is_on(f"-D{found[2]}") if found[1] else option_is_on(f"-D{found[2]}")
    if found := _ON_SYSTEM.fullmatch(text.strip()):
        return built_for(_SYSTEMS[found[2]]) if found[1] == "=" else ~built_for(_SYSTEMS[found[2]])
    return opaque(f"the test at {at}")


def _follow(tree: Tree, path: str, when: Condition, followed: set[str]) -> Iterator[Want]:
    text = "" if path in followed else tree.texts.get(path, "")
    followed.add(path)
    blocks: list[tuple[Condition, Condition]] = []
    for each in _STATEMENT.finditer(_COMMENT.sub(lambda found: " " * len(found[0]), text)):
        tree.spend(10 + len(when.axes))
        word, at = each["block"] or each["call"], tree.place(path, each.start())
        if word in ("if", "foreach"):
            blocks.append((when, when))
        if word in ("if", "elif", "else", "foreach") and blocks:
            outer, left = blocks[-1]
            holds = ALWAYS if word == "else" else _test(each["test"], at)
            when, blocks[-1] = left & holds, (outer, left & ~holds)
        elif word.startswith("end") and blocks:
            when = blocks.pop()[0]
        elif word == "subdir_done":
            return
        elif word == "subdir":
            for name in _strings(each["arguments"]):
                below = posixpath.join(posixpath.dirname(path), name, _TOP)
                yield from _follow(tree, posixpath.normpath(below), when, followed)
        elif each["call"]:
            yield from _wants(word, each["arguments"], at, when)


def _wants(call: str, arguments: str, at: Place, when: Condition) -> Iterator[Want]:
    names, required = _strings(arguments), _keyword(arguments, "required")
    is_required = required != "false"
    when &= ALWAYS if required in ("", "true", "false") else _test(required, at)
    oldest = re.search(r">= ?([\d.]+)", _keyword(arguments, r"(?:meson_)?version"))
    if call != "dependency":
        words = names[call == "project" :] if is_required else ()
        yield from (
            Want(Sought.LANGUAGE, _LANGUAGES[w], at, when) for w in words if w in _LANGUAGES
        )
        if oldest:
            yield Want(Sought.PROGRAM, "meson", at, oldest=oldest[1])
    elif len(names) == 1 and arguments.lstrip()[0] == "'" and not _keyword(arguments, "fallback"):
        yield Want(Sought.PKG_CONFIG, names[0], at, when, is_required, oldest[1] if oldest else "")
