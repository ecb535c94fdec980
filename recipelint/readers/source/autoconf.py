"""The options that `configure`, `configure.ac` and their macros declare."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from recipelint.model.places import Gap, Place
from recipelint.model.source import Declared, option_key
from recipelint.readers.source.m4 import M4File, MacroCall
from recipelint.readers.source.templates import Templates, parameter, products, split_names
from recipelint.readers.source.tree import Tree

FILES = r"configure(\.ac|\.in)?|.*\.m4"

_VERBS = {"AC_ARG_WITH": "with", "AC_ARG_ENABLE": "enable"}
#: These call the macro that they are given, with arguments that are not followed.
_MAPPING = {"m4_apply", "m4_indir", "m4_map", "m4_map_args", "m4_map_args_pair", "m4_mapall"}
_USER_OPTIONS = re.compile(r"^ac_user_opts='([\w\s]*)'", re.MULTILINE)
_READ = re.compile(r"\$\{?(with|enable)_(\w+)")
_AUTOTOOLS = re.compile(r"_?(A[CHMNSU]|LT\w*|PKG)_.*")
_ASSIGNED = re.compile(r"\b(\w+)_L(?:DFLAGS|IBS)\+?=(?=([^\n;]{0,300}))")
_PASSED_ON = re.compile(r"(?:\bLDFLAGS|_LIBS)\+?=([^\n;]{0,300})")


class Autoconf:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._files = {
            path: M4File(text) for path, text in tree.named(r"configure\.(ac|in)|.*\.m4")
        }
        self._defined = {name for file in self._files.values() for name in file.defined()}
        self._templates = Templates(tree.spend)
        self._declarations: dict[str, list[tuple[str, Place]]] = defaultdict(list)
        self._called: set[str] = set()
        self._foreign: set[str] = set()
        self._gaps: list[Gap] = []
        self._handed_to: dict[str, set[str]] = defaultdict(set)
        self._substitutions: list[tuple[str, str, Place]] = []
        self._variables: dict[str, list[str]] = defaultdict(list)
        for file in self._files.values():
            for name, values in file.variables(tree.spend):
                self._variables[name] += values
        for path, file in self._files.items():
            for call in file.calls(tree.spend, self._defined | _MAPPING):
                self._take(path, call)

    def declared(self) -> Declared | None:
        """None for a tree with no configure, or with one that autoconf did not write."""
        generated = {
            path: found
            for path, text in self._tree.named("configure")
            if (found := _USER_OPTIONS.search(text))
        }
        inputs = [path for path, _ in self._tree.named(r"configure\.(ac|in)")]
        own = "configure" in self._tree.texts and "configure" not in generated
        if not (generated or inputs) or (own and not any("/" not in path for path in inputs)):
            return None
        options, computed = split_names(
            (option_key(name), place)
            for owner, declarations in self._declarations.items()
            for template, at in declarations
            for name, place in self._templates.names(owner, template, at)
        )
        for path, found in generated.items():
            for name in found[1].split():
                options.setdefault(option_key(f"--{name}"), self._tree.place(path))
        texts = [file.text for file in self._files.values()]
        texts += [self._tree.texts[path] for path in generated]
        read = {option_key(f"--{v}-{name}") for text in texts for v, name in _READ.findall(text)}
        # A generated configure has every name worked out, and every macro expanded.
        shallowest = min((*generated, *inputs), key=lambda path: (path.count("/"), path))
        whole = shallowest in generated
        gaps = [gap for gap in self._gaps if not (whole and gap.reason.startswith("the macro"))]
        return Declared(
            options,
            frozenset(read),
            {} if whole else computed,
            frozenset() if whole else frozenset(self._called),
            (*self._tree.gaps, *gaps),
        )

    def substituted(self) -> set[str]:
        """The variables that configure fills in for make."""
        names = {
            name
            for owner, template, at in self._substitutions
            for name, _ in self._templates.names(owner, template, at)
        }
        for _, text in self._tree.named("configure"):
            if found := re.search(r"^ac_subst_vars='([\w\s]*)'", text, re.MULTILINE):
                names.update(found[1].split())
        return names

    def passed_on(self) -> set[str]:
        """The variables that configure copies into LDFLAGS or a list of libraries."""
        values = (v for file in self._files.values() for v in _PASSED_ON.findall(file.text))
        return {name for value in values for name in re.findall(r"\$\{?(\w+)", value)}

    def switches(self) -> dict[str, set[str]]:
        """For each prefix, the options that fill it, and those of the macros that handle it."""
        macros = defaultdict(set, {name: set(each) for name, each in self._handed_to.items()})
        keys: dict[str, set[str]] = defaultdict(set)
        for file in self._files.values():
            for found in _ASSIGNED.finditer(file.text):
                macros[found[1]].add(file.owner_at(found.start()))
                keys[found[1]].update(option_key(f"--{v}-{n}") for v, n in _READ.findall(found[2]))
        return {
            name: {*self._declared_by(owners - {""}), *keys[name]}
            for name, owners in macros.items()
        }

    def _declared_by(self, macros: set[str]) -> Iterator[str]:
        for macro in macros:
            declared = (t for t, _ in self._declarations.get(macro, ()) if "\0" not in t)
            # A macro's first option is its switch; the rest refine it.
            yield from (option_key(template) for template in list(declared)[:1])

    def _take(self, path: str, call: MacroCall) -> None:
        self._called.add(call.name)
        first = call.arguments[0] if call.arguments else ""
        if call.name in _VERBS and first:
            at = self._tree.place(path, call.offset)
            names = self._templates_of(first)
            self._declarations[call.owner] += ((f"--{_VERBS[call.name]}-{n}", at) for n in names)
        elif call.name in _MAPPING:
            self._templates.add_call(call.owner, first, [], self._tree.place(path, call.offset))
        elif call.name == "AC_SUBST" and first.endswith("_LDFLAGS"):
            self._substitutions.append((call.owner, _template(first), Place(path)))
        elif call.name == "AC_CONFIG_SUBDIRS":
            self._subprojects(path, call, first)
        elif call.name in self._defined and call.arguments:
            values = [self._templates_of(argument) for argument in call.arguments[:9]]
            at = self._tree.place(path, call.offset)
            self._templates.add_call(call.owner, call.name, values, at)
            if first.isidentifier():
                self._handed_to[first].add(call.name)
        elif call.name not in self._foreign and self._is_foreign(path, call):
            self._foreign.add(call.name)
            reason = f"the macro {call.name} is not in the source"
            self._gaps.append(Gap(reason, self._tree.place(path, call.offset)))

    def _templates_of(self, argument: str) -> list[str]:
        """As it is written, and with each value of the m4 variables in it."""
        template = _template(argument)
        pieces = re.split(r"([A-Za-z_]\w*)", template)
        if self._variables.keys().isdisjoint(pieces):
            return [template]
        names = products(self._variables.get(piece, [piece]) for piece in pieces)
        self._tree.spend(len(names) + len(pieces))
        return list(dict.fromkeys([template, *names]))

    def _subprojects(self, path: str, call: MacroCall, folders: str) -> None:
        for folder in folders.split():
            if posixpath.basename(path) != "aclocal.m4" and not self._tree.has_folder(path, folder):
                reason = f"the subproject {folder} is not there"
                self._gaps.append(Gap(reason, self._tree.place(path, call.offset)))

    def _is_foreign(self, path: str, call: MacroCall) -> bool:
        if call.name in self._defined or _AUTOTOOLS.fullmatch(call.name):
            return False
        text = self._files[path].text
        start, end = call.offset, call.offset + len(call.name)
        stands_alone = not text[max(0, start - 80) : start].rpartition("\n")[2].strip()
        # Test programs in C stand among the macros, and have calls and upper-case words too.
        rest = text[end : end + 200].partition("\n")[0].rstrip()
        is_call = rest.startswith("(") and not rest.endswith(";") and call.name.isupper()
        return stands_alone and (is_call or call.name.startswith("AX_"))


def _template(argument: str) -> str:
    if not re.fullmatch(r"[\w$.+-]*", argument):
        return "*"
    text = re.sub(r"\$([1-9])", lambda found: parameter(int(found[1]) - 1), argument)
    return "*" if "$" in text else text
