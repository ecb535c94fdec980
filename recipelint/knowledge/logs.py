"""`rules/ecosystems/logs.toml`."""

from __future__ import annotations

import re

from msgspec import Struct

from recipelint.knowledge.tables import Table


class LogWords(Struct, frozen=True):
    table: Table

    def is_of_the_system(self, path: str) -> bool:
        return any(each.search(path) for each in self.table.patterns("system_paths"))

    def commands_for(self, tool: str) -> list[re.Pattern[str]]:
        """The likeliest first."""
        commands = self.table.table("commands")
        return commands.patterns(tool) + commands.patterns("any")

    def language_of(self, compiler: str) -> str:
        """Empty if the name is not known."""
        languages = self.table.table("languages")
        name = compiler.rpartition("/")[2].rpartition("-gnu-")[2].lower().removesuffix(".exe")
        return next((each for each in languages if name in languages.texts(each)), "")
