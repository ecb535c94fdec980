"""Renders a recipe.yaml as rattler-build does: YAML, then `context`, `if` and `${{ }}`."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from recipelint.knowledge.conda import Conda
from recipelint.model.conda import Selector
from recipelint.model.places import Place
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.minijinja import FUNCTIONS, MiniJinja
from recipelint.readers.conda.nodes import Node, Scalar, child, items, scalars
from recipelint.readers.conda.sandbox import TEMPLATE_ERRORS
from recipelint.readers.conda.templates import PATHS, recipe_functions, render, template_failure

# Nothing in these bears on how the package is built.
_UNREAD = ("tests", "about", "extra", "context", "string", "run_exports", "ignore_run_exports")
_WHOLE = re.compile(r"\$\{\{((?:(?!\}\}).)*)\}\}", re.DOTALL)
_NAME = re.compile(r"[A-Za-z_]\w*")


def _used(source: str, names: Mapping[str, object]) -> dict[str, object]:
    return {name: names[name] for name in _NAME.findall(source) if name in names}


def _typed(scalar: Scalar) -> object:
    if scalar.plain and re.fullmatch(r"-?(0|[1-9]\d{0,17})", scalar.text):
        return int(scalar.text)
    booleans = {"true": True, "false": False} if scalar.plain else {}
    return booleans.get(scalar.text.lower(), scalar.text)


class RecipeYaml:
    def __init__(self, folder: RecipeFolder, text: str, conda: Conda) -> None:
        self._folder = folder
        self._conda = conda
        self._lines = text.split("\n")
        self._document = folder.documents.read(folder.main, text)
        self._sandbox = MiniJinja()
        self._compiled: dict[tuple[bool, str], Any] = {}
        self._mentioned: dict[int, tuple[Node, tuple[str, ...]]] = {}
        self._resolved: dict[tuple[int, str], Node] = {}
        self._errors: dict[str, str] = {}

    @property
    def selectors(self) -> list[Selector]:
        found = []
        for test in _tests_in(self._document):
            column = self._lines[test.line - 1].find(test.text) + 1
            at = Place(self._folder.main, test.line, column or None, len(test.text))
            found.append(Selector(test.text, at, False, self._errors.get(test.text, "")))
        return found

    def render(self, values: Mapping[str, str]) -> Node:
        names = self._names(values)
        context = child(self._document, "context")
        for key, node in context.items() if isinstance(context, dict) else ():
            names[key] = self._context_value(node, names)
        return self._resolve(self._folder.main, self._document, names)

    def resolve(self, path: str, node: Node, values: Mapping[str, str]) -> Node:
        return self._resolve(path, node, self._names(values))

    def _names(self, values: Mapping[str, str]) -> dict[str, object]:
        platform = self._conda.platform(values["target_platform"])
        truth = {"true": True, "false": False}
        return {
            **PATHS,
            **{key: truth.get(value.lower(), value) for key, value in values.items()},
            **self._conda.selectors(platform.name),
            **recipe_functions(values),
            "host_platform": platform.name,
            "SHLIB_EXT": platform.system.library_suffix,
            **FUNCTIONS,
        }

    def _context_value(self, node: Node, names: dict[str, object]) -> object:
        if not isinstance(node, Scalar):
            resolved = items(self._resolve(self._folder.main, node, names))
            return [_typed(item) for item in resolved if isinstance(item, Scalar)]
        whole = _WHOLE.fullmatch(node.text.strip())
        if whole is None:
            return _typed(next(_scalars_in(self._resolve(self._folder.main, node, names))))
        try:
            return self._expression(whole[1], names)
        except TEMPLATE_ERRORS as error:
            raise template_failure(self._folder.main, error, lambda _: node.line) from None

    def _expression(self, source: str, names: Mapping[str, object]) -> object:
        source = source.strip()
        if source in names:
            return names[source]
        if (True, source) not in self._compiled:
            self._compiled[True, source] = self._sandbox.expression(source)
        return self._compiled[True, source](_used(source, names))

    def _holds(self, test: Scalar, names: Mapping[str, object]) -> bool:
        whole = _WHOLE.fullmatch(test.text.strip())
        try:
            return bool(self._expression(whole[1] if whole else test.text, names))
        except TEMPLATE_ERRORS as error:
            self._errors.setdefault(test.text, str(error))
            return False

    def _text(self, path: str, scalar: Scalar, names: Mapping[str, object]) -> Scalar:
        text, lines = scalar.text, scalar.lines
        if "${{" not in text and "{%" not in text:
            return scalar

        def line_of(row: int) -> int:
            return lines[min(row, len(lines)) - 1]

        try:
            if (False, text) not in self._compiled:
                self._compiled[False, text] = self._sandbox.from_string(text)
            text, rows = render(self._compiled[False, text], _used(text, names))
        except TEMPLATE_ERRORS as error:
            raise template_failure(path, error, line_of) from None
        return Scalar(text, tuple(map(line_of, rows)), scalar.plain)

    def _resolve(self, path: str, node: Node, names: Mapping[str, object]) -> Node:
        """Variants that agree on the names in a node share the very same result."""
        key = (id(node), repr([names.get(name) for name in self._names_in(node)]))
        if key not in self._resolved:
            self._resolved[key] = self._resolve_anew(path, node, names)
        return self._resolved[key]

    def _names_in(self, node: Node) -> tuple[str, ...]:
        if id(node) not in self._mentioned:
            if isinstance(node, Scalar):
                words = _NAME.findall(node.text) if "{" in node.text else []
            elif isinstance(node, list):
                words = [name for item in node for name in self._names_in(item)]
            else:
                read = (value for key, value in node.items() if key not in _UNREAD)
                words = [name for value in read for name in self._names_in(value)]
                tests = (test for key in ("if", "skip") for test in _scalars_in(node.get(key, [])))
                words += [name for test in tests for name in _NAME.findall(test.text)]
            # The node is kept, so that its id is not given to another.
            self._mentioned[id(node)] = (node, tuple(dict.fromkeys(words)))
        return self._mentioned[id(node)][1]

    def _resolve_anew(self, path: str, node: Node, names: Mapping[str, object]) -> Node:
        if isinstance(node, Scalar):
            return self._text(path, node, names)
        if isinstance(node, list):
            resolved: list[Node] = []
            for item in node:
                found = self._resolve(path, item, names)
                spliced = isinstance(item, dict) and "if" in item and isinstance(found, list)
                resolved += found if isinstance(found, list) and spliced else [found]
            return resolved
        if isinstance(test := node.get("if"), Scalar):
            holds = self._holds(test, names)
            rest: Node = {key: value for key, value in node.items() if key != "if"}
            step = rest if holds and "then" not in node else []
            return self._resolve(path, node.get("then" if holds else "else", step), names)
        return {
            key: self._skip(value, names) if key == "skip" else self._resolve(path, value, names)
            for key, value in node.items()
            if key not in _UNREAD
        }

    def _skip(self, node: Node, names: Mapping[str, object]) -> Scalar:
        tests = [
            test
            for item in items(node)
            for test in scalars(
                item if isinstance(item, Scalar) else self._resolve(self._folder.main, item, names)
            )
        ]
        return Scalar(str(any(self._holds(test, names) for test in tests)), (1,))


def _scalars_in(node: Node) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
    else:
        for inner in node.values() if isinstance(node, dict) else node:
            yield from _scalars_in(inner)


def _tests_in(node: Node) -> Iterator[Scalar]:
    if isinstance(node, list):
        for item in node:
            yield from _tests_in(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            yield from scalars(value) if key in ("if", "skip") else ()
            yield from _tests_in(value)
