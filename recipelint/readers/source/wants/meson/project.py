"""The functions with which a Meson project declares options and asks for something."""

import re

from msgspec import structs

from recipelint.model.conditions import ALWAYS, NEVER, Condition
from recipelint.model.places import Place
from recipelint.model.wants import Sought, Want, Wants
from recipelint.readers.source.tree import Tree
from recipelint.readers.source.wants.budget import Budget
from recipelint.readers.source.wants.meson.values import (
    Choice,
    Dependency,
    Feature,
    Value,
    feature,
    switch,
)
from recipelint.readers.source.wants.searches import Searches

_LANGUAGES = {"c": "c", "cpp": "cxx", "fortran": "fortran", "cuda": "cuda"}
_SUBPROJECT = re.compile(r"subprojects/([^/]+?)(?:\.wrap|/meson\.build)")
_OVERRIDE = re.compile(r"override_dependency\s*\(\s*'([^']+)'")
_TRUTH: dict[str, Condition] = {"true": ALWAYS, "false": NEVER}

Keywords = dict[str, Value]


class Project:
    def __init__(self, tree: Tree, found: Wants, budget: Budget) -> None:
        self._found = found
        self._budget = budget
        self._searches = Searches()
        #: Each option's type and default.
        self._options: dict[str, tuple[Value, Value]] = {}
        self._overridden: Keywords = {}
        self._are_defaults_known = True
        self._own = _provided(tree)

    def call(
        self, name: str, given: list[Value], keywords: Keywords, at: Place, when: Condition
    ) -> Value:
        match name, given:
            case "option", [str(option)]:
                kind = keywords.get("type")
                usual: Value = (
                    ALWAYS if kind == "boolean" else "auto" if kind == "feature" else None
                )
                self._options[option] = kind, keywords.get("value", usual)
            case "get_option", [str(option)]:
                return self._option(option)
            case "project", [_, *languages]:
                self._override(keywords.get("default_options", []))
                self._languages(languages, at, when)
                if oldest := _oldest(keywords.get("meson_version")):
                    self._found.wants.append(Want(Sought.PROGRAM, "meson", at, oldest=oldest))
            case "add_languages", _:
                self._languages(given, at, when & self._required(keywords))
            case "dependency", [str(module)] if module:
                return self._dependency(module, keywords, at, when)
            case "error", _:
                self._found.wants += self._searches.required_by_error(when)
            case "assert", [Condition() as test, *_]:
                self._found.wants += self._searches.required_by_error(when & ~test)
        return None

    def _override(self, defaults: Value) -> None:
        if isinstance(defaults, dict):
            self._overridden |= defaults
            return
        for each in defaults if isinstance(defaults, list) else [defaults]:
            if isinstance(each, str):
                name, _, value = each.partition("=")
                self._overridden[name.strip()] = value.strip()
            else:
                self._are_defaults_known = False

    def _option(self, name: str) -> Value:
        kind, default = self._options.get(name, (None, None))
        default = self._overridden.get(name, default) if self._are_defaults_known else None
        word = default if isinstance(default, str) else None
        if kind == "boolean":
            if isinstance(known := _TRUTH.get(word) if word else default, Condition):
                self._found.defaults[f"-D{name}"] = known
            return switch(name)
        if kind == "feature" and word:
            return feature(name, word, str(self._overridden.get("auto_features")))
        return Choice(f"-D{name}", word) if kind in ("combo", "string") else None

    def _required(self, keywords: Keywords) -> Condition:
        required = None if "kwargs" in keywords else keywords.get("required", ALWAYS)
        if isinstance(required, Feature):
            return required.enabled
        return required if isinstance(required, Condition) else self._budget.unknown()

    def _languages(self, given: list[Value], at: Place, when: Condition) -> None:
        for each in given:
            for word in each if isinstance(each, list) else [each]:
                if isinstance(word, str) and word in _LANGUAGES:
                    self._found.wants.append(Want(Sought.LANGUAGE, _LANGUAGES[word], at, when))

    def _dependency(self, name: str, keywords: Keywords, at: Place, when: Condition) -> Value:
        if "fallback" in keywords or name.lower() in self._own:
            return None
        required = self._required(keywords)
        want = Want(Sought.PKG_CONFIG, name, at, when, False, _oldest(keywords.get("version")))
        is_optional = required is NEVER
        self._found.wants.append(
            want if is_optional else structs.replace(want, when=when & required, is_required=True)
        )
        # A feature that is disabled is not even looked for.
        if keywords.get("required") is not NEVER:
            return Dependency(self._budget.unknown())
        return Dependency(self._searches.found(name, [want]))


def _oldest(versions: Value) -> str:
    texts = versions if isinstance(versions, list) else [versions]
    found = re.search(r">= ?([\d.]+)", " ".join(t for t in texts if isinstance(t, str)))
    return found[1] if found else ""


def _provided(tree: Tree) -> set[str]:
    """The names for which Meson falls back on a subproject, or takes the project's own."""
    names = set()
    for path, text in tree.texts.items():
        if found := _SUBPROJECT.fullmatch(path):
            names.add(found[1])
        if found and path.endswith(".wrap"):
            names.update(re.findall(r"[\w.+-]+", text.partition("[provide]")[2]))
        elif path.endswith("meson.build"):
            names.update(_OVERRIDE.findall(text))
    return {name.lower() for name in names}
