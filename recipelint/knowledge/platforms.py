"""rules/ecosystems/platforms.toml: what cannot work on a system."""

import re

from msgspec import Struct

from recipelint.knowledge.tables import Table


class Lack(Struct, frozen=True):
    """The keys are described in the data file."""

    systems: tuple[str, ...]
    words: re.Pattern[str] | None
    command: re.Pattern[str] | None
    handles: re.Pattern[str] | None
    variables: tuple[str, ...]
    unless: str
    beside: str
    reason: str
    fix: str


class Platforms(Struct, frozen=True):
    telling_paths: re.Pattern[str]
    lacks: tuple[Lack, ...]

    @classmethod
    def load(cls, table: Table) -> "Platforms":
        table.allow(*cls.__struct_fields__)
        return cls(table.pattern("telling_paths"), tuple(map(_lack, table.tables("lacks"))))


def _lack(table: Table) -> Lack:
    table.allow(*Lack.__struct_fields__)
    return Lack(
        table.texts("systems"),
        table.pattern("words") if "words" in table else None,
        table.pattern("command") if "command" in table else None,
        table.pattern("handles") if "handles" in table else None,
        table.texts("variables"),
        table.text("unless", ""),
        table.text("beside", ""),
        table.text("reason"),
        table.text("fix", ""),
    )
