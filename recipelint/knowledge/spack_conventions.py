"""rules/ecosystems/spack_conventions.toml: what a Spack recipe has to declare for what it uses."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct

from recipelint.knowledge.tables import Table

if TYPE_CHECKING:
    from recipelint.knowledge import Knowledge


class Language(Struct, frozen=True):
    """The data file explains each field."""

    name: str
    title: str
    globals: tuple[str, ...]
    attributes: tuple[str, ...]
    variables: tuple[str, ...]
    variants: tuple[str, ...]


class SpackConventions:
    def __init__(self, data: Table, knowledge: Knowledge) -> None:
        lists = ("virtuals", "compiling_systems", "probing_systems", "autoreconf", "build_tools")
        tables = ("compiles", "globals", "languages", "modules", "python_platforms")
        data.allow(
            *lists,
            "other_compilers",
            "compiler_words",
            "compiler_features",
            "used_to_build",
            "written_in_c",
            "linking_systems",
            "binding_systems",
            "no_archives",
            "interchangeable",
            "elsewhere",
            "never_bundled",
            "older_globals",
            "oldest_globals",
            "older_hooks",
            "own_copy",
            "without_code",
            "on_most_machines",
            "keywords",
            "parameters",
            *tables,
        )
        self._knowledge = knowledge
        self._compiles = _lists(data.table("compiles"))
        self.virtuals = frozenset(data.texts("virtuals"))
        self.compiling_systems = frozenset(data.texts("compiling_systems"))
        self.probing_systems = data.texts("probing_systems")
        self.linking_systems = data.texts("linking_systems")
        self.binding_systems = data.texts("binding_systems")
        self.no_archives = data.pattern("no_archives")
        self.autoreconf = data.texts("autoreconf")
        self.build_tools = frozenset(data.texts("build_tools"))
        self.other_compilers = data.texts("other_compilers")
        self.compiler_words = frozenset(data.texts("compiler_words"))
        self.compiler_features = data.texts("compiler_features")
        self.used_to_build = data.pattern("used_to_build")
        self.written_in_c = data.pattern("written_in_c")
        self.interchangeable = _words(data.table("interchangeable"))
        self.elsewhere = _words(data.table("elsewhere"))
        self.never_bundled = data.texts("never_bundled")
        self.modules = _words(data.table("modules"))
        self.python_platforms = _words(data.table("python_platforms"))
        self.globals = _lists(data.table("globals"))
        self.older_globals = data.texts("older_globals")
        self.oldest_globals = data.texts("oldest_globals")
        self.older_hooks = _lists(data.table("older_hooks"))
        self._data = data
        self.on_most_machines = data.texts("on_most_machines")
        self.keywords = _lists(data.table("keywords"))
        self.parameters = _lists(data.table("parameters"))
        languages = data.table("languages")
        self.languages = {name: _language(name, languages.table(name)) for name in languages}
        everyone = self.languages.values()
        self.language_of_global = {name: each for each in everyone for name in each.globals}
        self.language_of_attribute = {name: each for each in everyone for name in each.attributes}
        self.language_of_variable = {name: each for each in everyone for name in each.variables}
        self.language_of_variant = {name: each for each in everyone for name in each.variants}

    @cached_property
    def own_copy(self) -> re.Pattern[str]:
        return self._data.pattern("own_copy")

    @cached_property
    def without_code(self) -> re.Pattern[str]:
        return self._data.pattern("without_code")

    @cached_property
    def compiles(self) -> Mapping[str, tuple[str, ...]]:
        """Packages of which a build needs one of some languages."""
        found = dict(self._compiles)
        for supplier in self._knowledge.programs.suppliers.values():
            needed = (each for name in supplier.compiles for each in found.get(name, (name,)))
            if languages := tuple(each for each in needed if each in self.languages):
                found |= dict.fromkeys(supplier.spack, languages)
        return found

    @cached_property
    def backends(self) -> tuple[str, ...]:
        """The packages that pip can build with, the one to suggest first."""
        suppliers = self._knowledge.programs.suppliers.values()
        return tuple(name for each in suppliers if each.use == "backend" for name in each.spack)


def _words(data: Table) -> dict[str, str]:
    return {name: data.text(name) for name in data}


def _lists(data: Table) -> dict[str, tuple[str, ...]]:
    return {name: data.texts(name) for name in data}


def _language(name: str, data: Table) -> Language:
    data.allow(*Language.__struct_fields__[1:])
    return Language(name, data.text("title"), *map(data.texts, Language.__struct_fields__[2:]))
