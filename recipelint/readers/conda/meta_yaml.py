"""Renders a meta.yaml as conda-build does: selectors, then Jinja, then YAML."""

import re
from collections.abc import Mapping
from datetime import datetime

from jinja2 import FunctionLoader, Template

from recipelint.knowledge.conda import Conda
from recipelint.model.conda import Selector
from recipelint.model.text import symbol
from recipelint.readers.conda.environment import builder_variables
from recipelint.readers.conda.folder import RecipeFolder
from recipelint.readers.conda.nodes import Node
from recipelint.readers.conda.sandbox import TEMPLATE_ERRORS, Sandbox
from recipelint.readers.conda.selectors import SelectedText, namespace
from recipelint.readers.conda.templates import LineMarks, recipe_functions, render, template_failure
from recipelint.readers.files import join

_TAG = re.compile(r"\{\{.*?(?:\}\}|\Z)|\{%.*?(?:%\}|\Z)|\{#.*?(?:#\}|\Z)", re.DOTALL)
_SELF_CONTAINED = re.compile(r"\{\{[^-\n].*[^-]\}\}|\{% *set [\w, ]+=.*[^-]%\}")
_PATHS = ("PREFIX", "BUILD_PREFIX", "SRC_DIR", "RECIPE_DIR", "SP_DIR", "PYTHON", "CPU_COUNT")


class MetaYaml:
    def __init__(self, folder: RecipeFolder, text: str, conda: Conda) -> None:
        self._folder = folder
        self._conda = conda
        self._selected = SelectedText(folder.main, text)
        self._sandbox = Sandbox({}, extensions=[LineMarks], cache_size=0)
        self._templates: dict[tuple[bool, ...], Template] = {}
        self._structural = self._structural_rows()

    @property
    def selectors(self) -> list[Selector]:
        return self._selected.selectors

    def _structural_rows(self) -> list[int]:
        """The rows whose selector changes the template's syntax, so that it is compiled anew.

        Any other selector becomes a test inside one template, which all variants then share.
        """
        lines = self._selected.lines
        text = "\n".join(line.content for line in lines)
        rows: set[int] = set()
        row = position = 0
        for tag in _TAG.finditer(text):
            row += text.count("\n", position, tag.start())
            position = tag.start()
            if not _SELF_CONTAINED.fullmatch(tag[0]):
                rows.update(range(row, row + tag[0].count("\n") + 1))
        verbatim = re.search(r"\{%-? *raw", text)
        return [i for i, line in enumerate(lines) if line.selector and (verbatim or i in rows)]

    def _template(self, kept: list[bool]) -> Template:
        key = tuple(kept[row] for row in self._structural)
        if key not in self._templates:
            fixed = dict(zip(self._structural, key, strict=True))
            source = []
            for row, (content, selector) in enumerate(self._selected.lines):
                if row in fixed:
                    content = content if fixed[row] else ""
                elif selector:
                    # The indent stays outside, where a neighbour's `-%}` can still strip it.
                    body = content.lstrip()
                    indent = content[: len(content) - len(body)]
                    content = f"{indent}{{% if _kept[{row}] %}}{body} {{% endif %}}"
                source.append(content)
            self._templates[key] = self._sandbox.from_string("\n".join(source))
        return self._templates[key]

    def render(self, values: Mapping[str, str]) -> Node:
        folder = self._folder
        selector_names = namespace(values, self._conda)
        outcomes = self._selected.outcomes(selector_names)
        kept = [outcomes[line.selector] for line in self._selected.lines]
        environ = {
            **{name: symbol(f"${name}") for name in _PATHS},
            **builder_variables(values, self._conda),
            **values,
        }
        names = {
            **selector_names,
            **environ,
            **recipe_functions(values),
            "environ": environ,
            "os": {"environ": environ, "getenv": environ.get, "sep": "/"},
            # Dates can be parsed, but the clock is not read.
            "datetime": {"datetime": {"strptime": datetime.strptime}},
            "_kept": kept,
        }
        self._sandbox.loader = FunctionLoader(lambda name: self._included(name, selector_names))
        try:
            text, origins = render(self._template(kept), names)
        except TEMPLATE_ERRORS as error:
            raise template_failure(folder.main, error, lambda line: line) from None
        return folder.documents.read(folder.main, text, origins)

    def _included(self, name: str, selector_names: Mapping[str, object]) -> str | None:
        path = join(self._folder.path, name)
        text = self._folder.text(path)
        return text and SelectedText(path, text).text(selector_names)
