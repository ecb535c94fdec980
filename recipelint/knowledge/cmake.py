"""rules/ecosystems/cmake.toml: CMake's own variables and the values they take."""

from __future__ import annotations

import re
from collections.abc import Mapping

from msgspec import Struct

from recipelint.knowledge.tables import Table


class Values(Struct, frozen=True):
    pattern: re.Pattern[str]
    expected: str


class CMake(Struct, frozen=True, eq=False):
    variables: frozenset[str]
    projects_own: frozenset[str]
    switches: frozenset[str]
    first_words: tuple[str, ...]
    build_types: tuple[str, ...]
    values: Mapping[str, Values]

    @classmethod
    def load(cls, table: Table) -> CMake:
        def names(key: str) -> frozenset[str]:
            languages = table.texts("languages")
            return frozenset(n.replace("*", each) for n in table.texts(key) for each in languages)

        values = {name: table.table("values").table(name) for name in table.table("values")}
        return cls(
            names("variables"),
            names("projects_own"),
            names("switches"),
            table.texts("first_words"),
            table.texts("build_types"),
            {n: Values(t.pattern("pattern"), t.text("expected")) for n, t in values.items()},
        )
