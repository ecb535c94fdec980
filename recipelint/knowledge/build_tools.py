"""rules/ecosystems/build-tools.toml: how tools are told what to compile, and where to put it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from recipelint.knowledge.tables import Table
from recipelint.model.installs import Installer


@dataclass(frozen=True)
class BuildTools:
    text_tools: tuple[str, ...]
    copiers: tuple[str, ...]
    copy_targets: tuple[str, ...]
    with_plugins: tuple[str, ...]
    native_flags: re.Pattern[str]
    native_switches: re.Pattern[str]
    native_choices: re.Pattern[str]
    #: The variables and options that name a compiler.
    compiler_settings: tuple[str, ...]
    installers: Mapping[str, Installer]

    @classmethod
    def load(cls, table: Table) -> BuildTools:
        native, installers = table.table("native"), table.table("installers")
        return cls(
            table.texts("text_tools"),
            table.texts("copiers"),
            table.texts("copy_targets"),
            table.texts("with_plugins"),
            native.pattern("flags"),
            native.pattern("switches"),
            native.pattern("choices"),
            table.texts("compiler_settings"),
            {name: _installer(installers.table(name)) for name in installers},
        )


def _installer(table: Table) -> Installer:
    table.allow("library", *Installer._fields)
    return Installer(
        table.texts("verbs"),
        table.texts("prefix"),
        table.texts("variables"),
        table.text("default", ""),
        table.texts("libdir"),
        table.get("library", bool, False),
        table.get("names_folder", bool, False),
        table.text("records", ""),
        table.text("no_records", ""),
    )
